"""Sliders for the weight and the bias that a line starts from, in the view By hand."""

from collections.abc import Callable
from functools import partial
from math import ceil, floor

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import as_text, ladder
from descentlab.figures.surface import Surface
from descentlab.live import nodes
from descentlab.live.display import Display
from descentlab.live.nodes import Node

_STOPS = 150  # at most


def line_sliders(
    display: Display,
    experiment: Experiment,
    take: Callable[[Experiment], None],
    still: bool = False,
) -> list[Node]:
    """They reach as far as the contours do. `still` says that no training follows."""
    stream = display.stream
    in_view = stream and display.options.view == "hand" and "hand" in stream.scene.views
    if not (stream and in_view and stream.scene.permissions.weights):
        return []
    lane = stream.lanes[0]
    middle, reach = Surface(lane, [0, 1]).window([lane])
    step = next((rung for rung in ladder(1e-8, 1e6) if rung * _STOPS >= 2 * reach), 1e6)

    def move(source: int, value: str) -> None:
        try:
            weight = (0, 0, source, float(value))
        except ValueError:
            raise InputError("That is not a number") from None
        take(editing.start_from(experiment, [weight]))
        display.pause_next = True

    sliders, start = [], lane.run.trainer_near(0).parameters
    for source, name in enumerate(("weight", "bias")):
        ends = range(
            ceil((middle[source] - reach) / step), floor((middle[source] + reach) / step) + 1
        )
        now = float(f"{start[source]:.4g}")
        values = sorted({now, *(float(f"{count * step:.4g}") for count in ends)})
        stops = {as_text(value): as_text(value) for value in values}
        label = name.capitalize() if still else f"Starting {name}"
        sliders.append(
            nodes.slider(name, label, stops, as_text(now), partial(move, source), setting=name)
        )
    return sliders
