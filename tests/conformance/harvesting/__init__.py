"""Collect the programs that Paddle's own tests run, with what became of each."""
