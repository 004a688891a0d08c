"""Random edits of programs, Paddle's verdict on each, and the comparison with proglint."""
