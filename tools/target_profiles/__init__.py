"""Generates lib/targets/profiles by asking installed runtimes and converters what they accept."""
