"""Programs for several devices, and what Paddle says about them."""
