"""Experiments, the runs that they determine, and what can be said about a run."""
