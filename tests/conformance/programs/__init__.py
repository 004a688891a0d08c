"""Small programs of our own, built by Paddle in the format that its release writes."""
