"""One update, stage by stage: every number with the arithmetic that gives it, and a picture."""
