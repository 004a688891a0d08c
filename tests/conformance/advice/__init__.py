"""What the `advice` suite needs: training programs, and ways to follow advice on them."""
