"""What the `fix` suite runs under Paddle."""
