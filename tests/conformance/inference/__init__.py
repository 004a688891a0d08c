"""Small programs whose shapes Paddle computes by running them."""
