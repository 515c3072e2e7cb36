"""Race a few runs side by side, or sweep one or two settings over many."""

from ui.player import show_player

show_player()
