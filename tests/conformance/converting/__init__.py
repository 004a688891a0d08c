"""Run a PIR program and its conversion side by side."""
