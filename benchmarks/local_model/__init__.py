"""A real model behind a real server: `python -m benchmarks.local_model --help`."""
