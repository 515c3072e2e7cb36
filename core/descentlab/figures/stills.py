"""The player's figures with real traces in place of its moving marks, for notebooks."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from descentlab.figures import curves, field, plane, results, theme
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.surface import has_surface, surface_panel
from descentlab.figures.theme import Spec
from descentlab.figures.weights import sorted_weights_panel, weights_panel
from descentlab.training.class_measures import by_class, confusion
from descentlab.training.run import TrainingRun


def figures(run: TrainingRun) -> dict[str, go.Figure]:
    """`loss` and `predictions`, and where they apply `field`, `weights` and `surface`."""
    lane = FrameEncoder(run)
    made = {"loss": _loss(lane), "predictions": _predictions(lane)}
    if plane.fits_on_paper(run.dataset):
        made["field"] = _field(lane)
    if not run.experiment.hidden:
        made["weights"] = _weights(lane)
    if has_surface([lane]):
        made["surface"] = _surface(lane)
    return made


def _still(spec: Spec, marks: list[Any]) -> go.Figure:
    traces = [*marks, *spec.get("points", ()), *spec["figure"]["data"]]
    figure = go.Figure(traces, spec["figure"]["layout"])
    figure.update_layout(title=theme.plain(spec["title"], 80), margin_t=80, template="none")
    return figure


def _loss(lane: FrameEncoder) -> go.Figure:
    spec, records = curves.loss_panel(lane), lane.run.records()[:, 1:]
    lines = [
        go.Scatter(
            x=records[:, 0],
            y=records[:, series["column"]],
            name=series["name"],
            line={"color": series["color"], "dash": series["dash"]},
        )
        for series in spec["series"]
    ]
    figure = _still(spec, lines).update_layout(showlegend=True)
    if lane.run.experiment.patience:
        figure.add_vline(lane.run.best_epoch, line_width=1, annotation_text="best epoch")
    return figure.update_yaxes(range=None, autorange=True, type="log" if spec["log"] else "linear")


def _predictions(lane: FrameEncoder) -> go.Figure:
    dataset, spec = lane.dataset, results.results_panel(lane.dataset)
    if dataset.class_names:
        rows, _ = results.judged_rows(dataset)
        predicted = lane.run.classes(dataset.inputs[rows])
        counts = confusion(dataset.targets[rows], predicted, dataset.outputs)
        shades = [[0, "white"], [1, theme.LEARNED]]
        cells = go.Heatmap(z=counts, texttemplate="%{z}", colorscale=shades, showscale=False)
        ticks, last = list(range(dataset.outputs)), [dataset.outputs] * dataset.outputs
        shares = [f"{share:.0%}" for share in by_class(counts)[:, :2].T.ravel()]
        text = go.Scatter(
            x=ticks + last, y=last + ticks, text=shares, mode="text", showlegend=False
        )
        return _still(spec, [cells, text] if spec["margins"] else [cells])
    is_test = lane.rows >= dataset.train_rows
    marker = {
        "color": np.where(is_test, theme.TEST, theme.MUTED),
        "symbol": np.where(is_test, "circle-open", "circle"),
    }
    x, y = dataset.targets[lane.rows], lane.run.outputs(dataset.inputs[lane.rows])
    return _still(spec, [go.Scatter(x=x, y=y, mode="markers", marker=marker, showlegend=False)])


def _field(lane: FrameEncoder) -> go.Figure:
    dataset, spec = lane.dataset, field.field_panel(lane.dataset, truth=False, editable=False)
    ticks, points = plane.grid(dataset, 120)
    outputs = lane.run.outputs(points).reshape(len(points), -1)
    if len(ticks) == 1:
        lines = [
            go.Scatter(x=ticks[0], y=y, line_color=theme.color(k), showlegend=False)
            for k, y in enumerate(outputs.T)
            if not dataset.two_classes or k == dataset.positive
        ]
        return _still(spec, lines)

    def shade(z: Any, colors: list[str], low: float, high: float) -> go.Heatmap:
        look = {"zsmooth": "best", "showscale": False, "opacity": 0.45, "hoverinfo": "skip"}
        z = z.reshape(len(ticks[1]), -1)
        return go.Heatmap(
            x=ticks[0], y=ticks[1], z=z, colorscale=colors, zmin=low, zmax=high, **look
        )

    if not dataset.class_names:
        middle, reach = spec["values"]
        colors = [theme.NEGATIVE, "white", theme.POSITIVE]
        return _still(spec, [shade(outputs, colors, middle - reach, middle + reach)])
    if dataset.two_classes:  # scaled so that the two are level at the threshold
        positive, threshold = lane.run.meter.cut
        outputs = outputs * np.where(np.arange(2) == positive, 1 - threshold, threshold)
        outputs /= outputs.sum(axis=1, keepdims=True) + 1e-300
    best, chance = outputs.argmax(axis=1), 1 / dataset.outputs
    regions = [
        shade(np.where(best == k, outputs[:, k], np.nan), ["white", theme.color(k)], chance, 1)
        for k in np.unique(best).tolist()
    ]
    line = plane.boundary_lines(ticks, outputs)
    return _still(spec, [*regions, field.line_trace(line, "boundary", {"color": theme.INK})])


def _sorted_weights(lane: FrameEncoder) -> go.Figure:
    spec, positive = sorted_weights_panel(lane), lane.dataset.positive
    weights = lane.bars(lane.run.weights[0])[0, :-1]
    order = np.argsort(weights)
    colors = [theme.color(positive if weight > 0 else 1 - positive) for weight in weights[order]]
    names = [theme.plain(spec["labels"][index]) for index in order]
    x = theme.axis(theme.plain(" weight ".join(spec["sides"]), 60))
    y = theme.axis("", tickvals=list(range(len(names))), ticktext=names)
    figure = theme.figure([], x, y, {"l": 160}, height=200 + 16 * min(len(names), 100))
    bars = go.Bar(x=weights[order], orientation="h", marker_color=colors, showlegend=False)
    return _still(spec | {"figure": figure}, [bars])


def _weights(lane: FrameEncoder) -> go.Figure:
    if lane.settings.model == "logistic":
        return _sorted_weights(lane)
    spec = weights_panel(lane)
    heights = lane.bars(lane.run.weights[0]).ravel()[: len(spec["labels"])]
    colors = [theme.color(index // spec["perClass"]) for index in range(len(heights))]
    bars = go.Bar(y=heights, marker_color=colors, showlegend=False)
    return _still(spec, [bars]).update_yaxes(range=None, autorange=True)


def _surface(lane: FrameEncoder) -> go.Figure:
    spec, replay, path = surface_panel([lane], 0, 1), lane.run.trainer_near(0), []
    for step in np.unique(np.linspace(0, lane.run.step, 400).astype(int)):
        replay.advance(int(step))
        path.append(replay.parameters[spec["pair"]])
    return _still(spec, [field.line_trace(np.array(path), "path", {"color": theme.LEARNED})])
