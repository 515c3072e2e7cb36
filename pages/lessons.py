"""A lesson: read, predict, run, reach the goal, and then the explanation."""

from ui.player import show_player

show_player()
