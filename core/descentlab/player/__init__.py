"""The JavaScript that draws what Python describes."""
