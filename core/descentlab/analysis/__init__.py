"""What can be said of a run: baselines, diagnosis, reports and single updates."""
