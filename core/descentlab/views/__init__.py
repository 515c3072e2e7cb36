"""Plotly figures, frames for the player, and the player itself."""
