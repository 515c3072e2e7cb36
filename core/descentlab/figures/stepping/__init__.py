"""One update, stage by stage: equations with a run's numbers, a picture, and the source."""
