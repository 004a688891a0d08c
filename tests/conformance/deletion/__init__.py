"""Programs for the `frees` suite, and what Paddle's eager deletion frees in them."""
