"""Compares proglint with a running Paddle; see docs/conformance.md.

A suite runs in the caller's Python, which has neither Paddle nor NumPy. Modules that import them
are reached through `releases.call_under`.
"""
