"""Pick a dataset, a model and hyper-parameters, and watch it learn."""

from ui.player import show_player

show_player()
