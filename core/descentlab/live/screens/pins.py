"""The buttons that pin runs for a race, and unpin them."""

from functools import partial

from descentlab.compare import race
from descentlab.compare.comparison import (
    Comparison,
)
from descentlab.experiment.experiment import Experiment
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.state import LabState


def pin_button(state: LabState, experiment: Experiment, label: str) -> Node:
    """Pins an experiment, or unpins it."""
    pins, pinned = state.comparison.pins, experiment in state.comparison.pins
    change = Comparison.unpinned if pinned else Comparison.pinned
    return nodes.button(
        "pin",
        ("Unpin" if pinned else label) + f" ({len(pins)} pinned)" * bool(pins),
        lambda: setattr(state, "comparison", change(state.comparison, experiment)),
        help=f"Up to {race.MAX_RACERS} pinned runs race each other on the Compare page.",
        disabled=len(pins) == race.MAX_RACERS and not pinned,
    )


def pin_list(state: LabState) -> list[Node]:
    """A button to unpin each pinned run, and one to pin the Playground's."""

    def unpin(pin: Experiment) -> None:
        state.comparison = state.comparison.unpinned(pin)

    buttons = [
        nodes.button(
            f"unpin {name}", f"✕ {name}", partial(unpin, pin), look="choice", help="Unpin this run."
        )
        for name, pin in state.comparison.racers.items()
    ]
    if state.experiment not in state.comparison.pins:
        buttons.append(pin_button(state, state.experiment, "Pin the Playground's run"))
    return buttons
