"""Follow one update with a calculator, a stage at a time."""

from ui.player import show_player

show_player()
