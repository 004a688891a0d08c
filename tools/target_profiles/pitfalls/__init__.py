"""Patterns that a target has the ops for, and fails on or computes wrongly."""
