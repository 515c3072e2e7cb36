"""The parts of the page Make a lesson."""
