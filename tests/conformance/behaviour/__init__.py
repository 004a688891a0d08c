"""What ops are seen to do in Paddle, for the `traits` suite."""
