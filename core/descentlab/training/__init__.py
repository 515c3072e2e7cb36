"""The training loop, and a run with its history and measures."""
