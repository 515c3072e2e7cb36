"""The settings of a run, their defaults and presets, and edits to them."""
