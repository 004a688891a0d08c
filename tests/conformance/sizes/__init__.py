"""What the `memory` suite needs: inputs for published programs, and a running Paddle's sizes."""
