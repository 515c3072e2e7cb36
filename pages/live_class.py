"""Students join a class, and their teacher sees what they predict and try."""

from ui.player import show_player

show_player()
