"""What Paddle's CPU predictor holds in memory."""
