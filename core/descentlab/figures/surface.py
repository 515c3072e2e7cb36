"""Linear regression's objective over two of its parameters, under the path of descent."""

from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from descentlab.analysis.baselines import largest_stable_rate, optimum
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.figures import theme
from descentlab.figures.curves import noise_floor
from descentlab.figures.field import line_trace
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.plane import contour_lines
from descentlab.figures.theme import INK, MUTED, Spec, plain
from descentlab.figures.weights import weight_names
from descentlab.model.penalties import penalty
from descentlab.training.trainer import Trainer

MOST_PARAMETERS = 200
_THIN = {"color": MUTED, "width": 1}
_LATEST: WeakKeyDictionary[Dataset, tuple[object, list[Spec]]] = WeakKeyDictionary()


def has_surface(lanes: Sequence[FrameEncoder]) -> bool:
    """Whether these runs all descend one linear objective."""
    objectives = {(id(n.dataset), n.settings.loss, n.settings.l1, n.settings.l2) for n in lanes}
    linear = all(not n.settings.hidden and not n.dataset.class_names for n in lanes)
    return linear and len(objectives) == 1 and lanes[0].run.network.size <= MOST_PARAMETERS


class Surface:
    """The objective as two parameters move and the others stay at the optimum."""

    def __init__(self, lane: FrameEncoder, pair: list[int]) -> None:
        self.lane, self.pair, settings = lane, pair, lane.settings
        rows = lane.rows[lane.rows < lane.dataset.train_rows]
        self.x, self.y = lane.dataset.x[rows], lane.dataset.y[rows]
        if settings.loss == "squared" and not settings.l1 and lane.exact is not None:
            self.best = lane.exact.weights[0]
        else:
            self.best = optimum(self.x, self.y, lane.run.loss, settings.l1, settings.l2)

    def height(self, places: Array) -> Array:
        """(places, 2) -> (places,)"""
        run, settings = self.lane.run, self.lane.settings
        parameters = np.tile(self.best, (len(places), 1))
        parameters[:, self.pair] = places
        moves = places - self.best[self.pair]
        output = moves @ self.x[:, self.pair].T + self.x @ self.best
        losses: Array = run.loss.value(output[:, None], self.y[None]).mean(axis=1)
        return losses + penalty(parameters * run.network.is_weight, settings.l1, settings.l2)

    def window(self, lanes: Sequence[FrameEncoder]) -> tuple[Array, float]:
        """The middle and the half-width of a square around the optimum and the runs' starts.

        A start that is set by hand counts only if it lies outside, so dragging it moves no axis.
        """
        best = self.best[self.pair]

        def around(starts: list[Array]) -> tuple[Array, float]:
            ends = np.array([best, *starts])
            reach = max(0.85 * np.ptp(ends, axis=0).max(), 0.1 * np.abs(best).max(), 1e-3)
            return (ends.min(axis=0) + ends.max(axis=0)) / 2, float(reach)

        seeded = [Trainer(n.run.experiment.replace(changes=()), n.dataset) for n in lanes]
        middle, reach = around([trainer.parameters[self.pair] for trainer in seeded])
        starts = [n.run.trainer_near(0).parameters[self.pair] for n in lanes]
        return (middle, reach) if np.abs(starts - middle).max() < 1.01 * reach else around(starts)

    def traces(self, reach: float) -> list[Spec]:
        """The contours as Plotly's lines. The latest are kept, for while the start is dragged."""
        settings, dataset = self.lane.settings, self.lane.dataset
        key = (settings.loss, settings.l1, settings.l2, *self.pair, reach)
        if _LATEST.get(dataset, (None,))[0] != key:
            look = partial(line_trace, line=_THIN, showlegend=False, hoverinfo="name")
            lines = [look(line, f"objective {z:.3g}") for z, line in self.contours(1.6 * reach)]
            _LATEST[dataset] = key, lines
        return _LATEST[dataset][1]

    def contours(self, reach: float) -> list[tuple[float, Array]]:
        """(height, line) out to `reach` from the optimum along each axis."""
        # Rings stretched along the valley resolve it however narrow it is.
        columns = self.x[:, self.pair]
        steepness, directions = np.linalg.eigh(columns.T @ columns / len(columns))
        widths = np.sqrt((steepness[-1] or 1) / np.maximum(steepness, 1e-9 * (steepness[-1] or 1)))
        angles = np.linspace(0, 2 * np.pi, 73)
        ring = (np.column_stack([np.cos(angles), np.sin(angles)]) * widths) @ directions.T
        radii = reach * np.geomspace(0.01, 2.0, 28)
        places = self.best[self.pair] + radii[:, None, None] * ring
        heights = np.array([self.height(circle) for circle in places])
        lowest = self.height(self.best[None, self.pair])[0]
        levels = lowest + (heights[-1].min() - lowest) * np.linspace(0.03, 1, 14) ** 2.5
        x, y = places[..., 0], places[..., 1]
        return [(level, contour_lines(x, y, heights, level)) for level in levels]


def surface_panel(
    lanes: Sequence[FrameEncoder], across: int, up: int, movable: bool = False
) -> Spec:
    lane, names = lanes[0], weight_names(lanes[0])
    across, up = across % len(names), up % len(names)
    pair = [across, up if up != across else (up + 1) % len(names)]
    surface = Surface(lane, pair)
    best = surface.best[pair]
    middle, reach = surface.window(lanes)
    traces = list(surface.traces(reach))
    star = theme.key("optimum", marker={"symbol": "star", "size": 14, "color": INK})
    traces.append(star | {"x": [best[0]], "y": [best[1]]})
    stable = largest_stable_rate(lane.dataset, lane.settings.l2)
    notes = [f"Full-batch SGD is stable below learning rate {stable:.3g}."]
    notes *= lane.settings.loss == "squared"
    if (floor := noise_floor(lane)) is not None:
        notes.append(f"The noise floor σ²/2 is {floor:.3g}.")
    if len(names) > 2:
        notes.append("The other parameters are held at the optimum.")
    if len(surface.x) < lane.dataset.train_rows:
        notes.append(f"Contours are from a sample of {len(surface.x):,} rows.")

    notes = ["Drag to choose the start."] * movable + notes

    scaled = ", standardised" * lane.dataset.scale_inputs
    titles = [*(f"weight of {plain(n)}{scaled}" for n in theme.distinct(names[:-1], 24)), "bias"]
    x, y = (
        theme.axis(titles[index], [centre - reach, centre + reach], showgrid=False)
        for index, centre in zip(pair, middle.tolist(), strict=True)
    )
    choices = theme.distinct(names, 16)
    return {
        "kind": "path",
        "title": "Descent",
        "note": " ".join(notes),
        "figure": theme.figure(traces, x, y, hoverlabel={"namelength": -1}),
        "pair": pair,
        "movable": movable,
        "controls": [
            {"option": option, "label": option.capitalize(), "value": index, "choices": choices}
            for option, index in zip(("across", "up"), pair, strict=True)
            if len(names) > 2
        ],
    }


def hand_surface_panel(lane: FrameEncoder, movable: bool) -> Spec:
    """The same for a line's weight and bias, in a beginner's words."""
    note = "The dot is the line. On each ring the loss is the same, and the arrow points downhill."
    title = "The loss of every line"
    return surface_panel([lane], 0, 1, movable) | {"title": title, "note": note}
