"""One module a suite, each with `add_arguments(parser)` and `run(args) -> int`."""
