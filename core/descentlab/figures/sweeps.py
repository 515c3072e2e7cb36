"""A sweep's figure: a curve with its spread for one setting, or a heatmap for two.

Every mark that can be clicked carries its run as `customdata`: [*cell, seed].
"""

from math import isnan
from typing import Any

import numpy as np

from descentlab.compare.stack import Outcome
from descentlab.compare.sweep import Cell, Sweep, is_score
from descentlab.compare.variation import in_sentence, phrase, value_label
from descentlab.experiment.experiment import SETTINGS
from descentlab.figures import theme
from descentlab.figures.theme import INK, LEARNED, TEST, Figure
from descentlab.training.metrics import TWO_CLASS_METRICS

Trace = dict[str, Any]
Mark = tuple[Cell, int, Outcome]  # a cell, one of its seeds or folds, and how that ended

_CROSS = {"symbol": "x", "size": 11, "color": TEST}
_RING = {"symbol": "circle-open", "size": 22, "color": INK, "line": {"width": 2}}
# From good to bad, darkening all the way, yet light enough to carry dark numbers.
_SHADES = [[0, "#fff6bf"], [0.35, "#a5dcb4"], [0.7, "#55b3c9"], [1, "#6683dc"]]


def measure_label(sweep: Sweep, measure: str) -> str:
    if measure == "weight_error":
        return "largest error in the weights"
    if measure in TWO_CLASS_METRICS:
        return TWO_CLASS_METRICS[measure]
    score = "accuracy" if sweep.dataset.class_names else "R²"
    return measure.replace("train_", "training ").replace("_", " ").replace("score", score)


def cell_label(sweep: Sweep, cell: Cell) -> str:
    return ", ".join(phrase(name, value) for name, value in sweep.settings(cell).items())


def summary(sweep: Sweep, measure: str) -> str:
    """The figure in a sentence or two."""
    sentences, measure = [], sweep.deciding_measure(measure)
    if best := sweep.best_cells(measure):
        (cell, outcome), *ties = best.items()
        word = _best_word(sweep, measure) + ("" if sweep.finished else " so far")
        tied = f", tied with {len(ties):,} more" if ties else ""
        result = "mean " * bool(sweep.folds) + _result(sweep, outcome, measure)
        sentences.append(f"{word}: {cell_label(sweep, cell)}, {result}{tied}.")
    if lost := sum(bool(outcome.diverged_in) for outcome in sweep.outcomes.values()):
        sentences.append(f"{lost:,} of {len(sweep.outcomes):,} runs diverged.")
    return " ".join(sentences)


def sweep_figure(sweep: Sweep, measure: str) -> Figure:
    measure = sweep.nearest_measure(measure)
    return _curve(sweep, measure) if len(sweep.axes) == 1 else _heatmap(sweep, measure)


def _best_word(sweep: Sweep, measure: str) -> str:
    """On other rows, a better number need not be a better model."""
    return "Best" if sweep.same_data else "Highest" if is_score(measure) else "Lowest"


def _number(sweep: Sweep, value: float, measure: str, digits: int = 4) -> str:
    percent = is_score(measure) and sweep.dataset.class_names
    return f"{value:.1%}" if percent else f"{value:.{digits}g}"


def _result(sweep: Sweep, outcome: Outcome, measure: str) -> str:
    if outcome.diverged_in:
        return f"diverged in epoch {outcome.diverged_in:,}"
    return f"{measure_label(sweep, measure)} {_number(sweep, getattr(outcome, measure), measure)}"


def _hover(sweep: Sweep, cell: Cell, seed: int, outcome: Outcome, measure: str) -> str:
    lines = [cell_label(sweep, cell), _result(sweep, outcome, measure)]
    if sweep.folds:
        lines.append(
            f"fold {seed + 1}" if outcome is sweep.outcomes[cell, seed] else _middle(sweep)
        )
    elif sweep.seeds > 1:
        runs = sweep.ranked(cell, measure)
        lost = sum(bool(outcome.diverged_in) for _, outcome in runs)
        lines.append(", ".join(phrase(*pair) for pair in sweep.seeds_at(cell, seed).items()))
        lines[-1] += f"; {lost} of {len(runs)} seeds diverged" if lost else ""
    return "<br>".join(lines)


def _middle(sweep: Sweep) -> str:
    return f"mean of {sweep.folds} folds" if sweep.folds else f"median of {sweep.seeds} seeds"


def _ticks(name: str, values: list[Any], places: list[Any]) -> dict[str, Any]:
    """Up to about ten of the values, named at their places."""
    every = -(-len(values) // 10)
    labels = [theme.plain(value_label(name, value), 18) for value in values]
    return {"tickvals": places[::every], "ticktext": labels[::every], "fixedrange": True}


def _curve_axis(name: str, values: list[Any]) -> tuple[list[float], dict[str, Any]]:
    """Where each value stands: on a log scale, on a plain one, or evenly in the order given."""
    if all(type(value) in (int, float) for value in values):
        sizes = [value for value in values if value > 0] or [1]
        if max(sizes) < 20 * min(sizes):
            return values, theme.axis(in_sentence(name), theme.padded(np.array(values), 0.04))
        if min(values) > 0:
            span = theme.padded(np.log10(values), 0.04)
            return values, theme.axis(in_sentence(name), span, type="log", **_decades(span))
    places: list[float] = list(range(len(values)))
    span = [-0.5, len(values) - 0.5]
    return places, theme.axis(
        "hidden units" if name == "hidden" else in_sentence(name),
        span,
        **_ticks(name, values, places),
    )


def _decades(span: list[float]) -> dict[str, Any]:
    """Round ticks for a log axis, whose own would be bare digits between the powers of ten."""
    width = span[1] - span[0]
    if width < 0.8:
        return {}
    rungs = (1, 2, 5) if width < 2.2 else (1,)
    powers = range(int(np.floor(span[0])), int(np.ceil(span[1])) + 1, int(width // 8) + 1)
    ticks = [float(f"{rung}e{power}") for power in powers for rung in rungs]
    return {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}


def _curve(sweep: Sweep, measure: str) -> Figure:
    ((name, values),) = sweep.axes.items()
    places, x = _curve_axis(name, values)
    cells = sorted(sweep.cells, key=lambda cell: places[cell[0]])

    def height(run: Mark, of: str = measure) -> float | None:
        value: float = getattr(run[2], of)
        return None if isnan(value) else value

    def marks(label: str, runs: list[Mark], of: str = measure, **look: Any) -> Trace:
        return theme.key(label, **look) | {
            "x": [places[cell[0]] for cell, _, _ in runs],
            "y": [height(run, of) for run in runs],
            "customdata": [[*cell, seed] for cell, seed, _ in runs],
            "hovertext": [_hover(sweep, *run, of) for run in runs],
            "hoverinfo": "text",
        }

    def middles(of: str) -> list[Mark]:
        return [(cell, *run) for cell in cells if (run := sweep.middle(cell, of))]

    ranked = [[(cell, *run) for run in sweep.ranked(cell, measure)] for cell in cells]
    measured = [[run for run in runs if height(run) is not None] for runs in ranked]
    sound = [run for runs in measured for run in runs]
    lost = [run for runs in ranked for run in runs[-1:] if run[2].diverged_in]

    # Validation comes with training beside it: the gap between the two is the overfitting.
    paired, title = measure.startswith("validation"), measure_label(sweep, measure)
    color = TEST if paired else LEARNED
    line = {"color": color, "width": 0 if SETTINGS[name].choices else 2.5}  # names have no order
    label = "validation" if paired else _middle(sweep) if sweep.seeds > 1 else title
    middle = marks(label, middles(measure), marker={"color": color, "size": 10})
    traces = [middle | {"mode": "lines+markers", "line": line}]
    if paired:
        of = measure.replace("validation", "train")
        training = marks("training", middles(of), of, marker={"color": INK, "symbol": "square"})
        traces.insert(0, training | {"mode": "lines+markers", "line": line | {"color": INK}})
        title = title.removeprefix("validation ") + f", {_middle(sweep)}" * (sweep.seeds > 1)
    levels = [value for trace in traces for value in trace["y"] if value is not None]
    # One wild sample would flatten the two curves, which are what is being compared.
    heights = np.array(
        levels + [height(run) for run in sound if not (paired and levels and not sweep.folds)]
        or [0.1, 1]
    )
    if sweep.seeds > 1:
        ends = [[runs[at] for runs in measured if runs] for at in (0, -1)]
        band = marks("range", [*ends[0], *ends[1][::-1]] * bool(line["width"]), line={"width": 0})
        band |= {"fill": "toself", "fillcolor": color, "opacity": 0.18, "hoverinfo": "skip"}
        band["showlegend"] = False
        each = marks(
            "each fold" if sweep.folds else "each seed",
            sound,
            marker={"color": color, "size": 6, "opacity": 0.5},
        )
        traces = [band, each, *traces]
    # A diverged run has no height, so its cross stands in a strip above the others.
    traces.append(marks("diverged", lost, marker=_CROSS) | {"y": [0.97] * len(lost), "yaxis": "y2"})
    winners = sweep.best_cells(measure)
    best = [run for run in middles(measure) if run[0] in winners]
    traces.append(marks(_best_word(sweep, measure).lower(), best, marker=_RING))

    y = theme.axis(title, theme.padded(heights, 0.12))
    if not is_score(measure) and heights.min() > 0:
        span = theme.padded(np.log10(heights), 0.12)
        y |= {"type": "log", "range": span, **_decades(span)}
    elif is_score(measure) and sweep.dataset.class_names:
        y["tickformat"] = "~%"
    elif heights.min() < -1 < heights.max():  # one wild R² would flatten all the others
        y["range"] = [-1.1, 1.2]
    strip = {"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True}
    return theme.figure(traces, x, y, {"l": 66, "t": 48, "b": 52}, yaxis2=strip)


def _frames(label: str, cells: list[Cell]) -> Trace:
    """A line around each of these tiles."""
    corners = {"x": (-1, 1, 1, -1, -1, None), "y": (-1, -1, 1, 1, -1, None)}
    places = {
        axis: [side and cell[k] + 0.49 * side for cell in cells for side in sides]
        for k, (axis, sides) in enumerate(corners.items())
    }
    return theme.key(label, line={"color": INK, "width": 3}, hoverinfo="skip") | places


def _heatmap(sweep: Sweep, measure: str) -> Figure:
    columns, rows = sweep.axes.values()
    medians = {cell: run for cell in sweep.cells if (run := sweep.middle(cell, measure))}
    values = {cell: getattr(outcome, measure) for cell, (_, outcome) in medians.items()}
    values = {cell: value for cell, value in values.items() if not isnan(value)}
    lost = [cell for cell, (_, outcome) in medians.items() if outcome.diverged_in]
    some = [c for c in medians if c not in lost and sweep.ranked(c, measure)[-1][1].diverged_in]

    def grid(cells: dict[Cell, Any], blank: Any = None) -> list[list[Any]]:
        return [[cells.get((i, j), blank) for i in range(len(columns))] for j in range(len(rows))]

    def tiles(shades: dict[Cell, float], **look: Any) -> Trace:
        return {
            "type": "heatmap",
            "z": grid(shades),
            "customdata": grid({cell: [*cell, medians[cell][0]] for cell in shades}),
            "hovertext": grid({c: _hover(sweep, c, *medians[c], measure) for c in shades}, ""),
            "hoverinfo": "text",
            "hoverongaps": False,
            "xgap": 1,
            "ygap": 1,
            **look,
        }

    def crosses(label: str, cells: list[Cell], offset: float, marker: dict[str, Any]) -> Trace:
        places = {axis: [cell[k] + offset for cell in cells] for k, axis in enumerate("xy")}
        return theme.key(label, marker=marker, hoverinfo="skip") | places

    score = is_score(measure)
    shades = {c: max(v, -1) if score else float(np.log10(max(v, 1e-30))) for c, v in values.items()}
    low, high = min(shades.values(), default=0), max(shades.values(), default=0)
    # A loss on its way to diverging would leave one shade for all the others.
    ceiling = high if score else min(high, float(np.median([*shades.values()] or [0])) + 1)
    ticks = np.linspace(low, ceiling, 5 if ceiling > low else 1).tolist()
    labels = [_number(sweep, tick if score else 10**tick, measure, 2) for tick in ticks]
    labels[-1] = "≥ " * (ceiling < high) + labels[-1]
    bar = {
        "title": {"text": measure_label(sweep, measure), "side": "right"},
        "tickvals": ticks,
        "ticktext": labels,
        "thickness": 12,
        "outlinewidth": 0,
        "xpad": 2,
    }
    colored = tiles(shades, colorscale=_SHADES, reversescale=score, colorbar=bar)
    numbers = {cell: _number(sweep, value, measure, 3) for cell, value in values.items()}
    colored |= {"text": grid(numbers, ""), "texttemplate": "%{text}", "textfont": {"color": "#111"}}
    colored |= {"zmin": low, "zmax": ceiling}
    grey = [[0, "rgba(128,128,128,0.2)"], [1, "rgba(128,128,128,0.2)"]]
    outline = {"color": INK, "width": 1}
    traces = [
        colored,
        tiles(dict.fromkeys(lost, 0.0), colorscale=grey, showscale=False),
        crosses("diverged", lost, 0, _CROSS | {"size": 14}),
        crosses("some seeds diverged", some, 0.32, _CROSS | {"size": 9, "line": outline}),
        _frames(_best_word(sweep, measure).lower(), list(sweep.best_cells(measure))),
    ]
    x, y = (
        theme.axis(
            in_sentence(name),
            [-0.5, len(listed) - 0.5],
            showgrid=False,
            **_ticks(name, listed, list(range(len(listed)))),
        )
        for name, listed in sweep.axes.items()
    )
    left = 34 + 7 * max(map(len, y["ticktext"]))
    return theme.figure(traces, x, y, {"l": left, "r": 84, "t": 48, "b": 70})
