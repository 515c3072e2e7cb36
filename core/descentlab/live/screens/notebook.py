"""The Playground in a notebook: all of its controls, and none that leads to another page."""

from descentlab.live.nodes import Node
from descentlab.live.screens.playground import PlaygroundScreen


class NotebookScreen(PlaygroundScreen):
    def describe(self) -> Node:
        screen = super().describe()
        left_out = ["welcome", "pin", "share", "present"]
        if self.state.experiment.dataset == "table":
            left_out.append("features")
        for node in screen.walk():
            node.children = [child for child in node.children if child.key not in left_out]
        return screen
