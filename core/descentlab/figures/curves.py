"""Curves over the epochs: losses, and published values beside ours."""

from collections.abc import Sequence
from typing import Any

from descentlab.experiment.presets import Preset, matching_preset
from descentlab.figures import theme
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.theme import INK, MUTED, TEST, Spec

_DASHES = ("solid", "dash", "dot")


def _series(name: str, lane: int, column: int, color: str, dash: str = "solid") -> dict[str, Any]:
    return {"name": name, "lane": lane, "column": column, "color": color, "dash": dash}


def _panel(title: str, y: str, epochs: int, series: list[dict[str, Any]], **more: Any) -> Spec:
    """The readout above the chart is its legend, with each curve's value on screen."""
    figure = theme.figure(
        more.pop("traces", []),
        theme.axis("epoch", [0, epochs]),
        theme.axis(y, [0, 1]),
        {"t": 8, "l": 62},
        showlegend=False,
    )
    return {"kind": "curves", "title": title, "figure": figure, "series": series, **more}


def _loss_label(lane: FrameEncoder) -> str:
    scaled = lane.dataset.scale_target and not lane.dataset.class_names
    return lane.run.loss.label.lower() + (" loss, scaled target" if scaled else " loss")


def _score(lane: FrameEncoder, part: str) -> dict[str, Any]:
    label, form = ("accuracy", "percent") if lane.dataset.class_names else ("R²", "fixed")
    return {"score": {"column": lane.columns[f"{part}_score"], "label": label, "form": form}}


def noise_floor(lane: FrameEncoder) -> float | None:
    """σ²/2: the squared loss of the truth itself."""
    truth, settings = lane.dataset.truth, lane.settings
    if truth is None or not truth.noise or settings.loss != "squared" or settings.outliers:
        return None
    return truth.noise**2 / 2


def loss_panel(lane: FrameEncoder) -> Spec:
    at, run = lane.columns, lane.run
    series = [_series("training", 0, at["train_loss"], INK) | _score(lane, "train")]
    if lane.dataset.rows > lane.dataset.train_rows:
        part = lane.dataset.held_out_name
        series.append(_series(part, 0, at[f"{part}_loss"], TEST, "dash") | _score(lane, part))
    if any(settings.l1 or settings.l2 for _, settings in run.plan.phases):
        series.append(_series("objective = loss + penalty", 0, at["objective"], MUTED, "dot"))
    floor = noise_floor(lane)
    return _panel(
        _loss_label(lane).capitalize(),
        "loss",
        run.plan.epochs,
        series,
        log=run.experiment.model == "linear" and floor is not None,
        floor=floor,
        marks=[run.plan.epoch_at(change.step) for change in run.experiment.changes if change.step],
        # The previous run stays as a ghost if it had the same value here.
        ghost=f"{run.experiment.dataset} {run.experiment.target} {run.experiment.loss}",
        note=f"Measured on a sample of {len(lane.rows):,} rows." if lane.sampled else "",
    )


def race_panel(lanes: Sequence[FrameEncoder], test: bool) -> Spec:
    held_out = {lane.dataset.held_out_name for lane in lanes}
    tested = len(held_out) == 1 and all(
        lane.dataset.rows > lane.dataset.train_rows for lane in lanes
    )
    name = held_out.pop().capitalize()
    part = name.lower() if test and tested else "train"
    series = [
        _series(lane.name, i, lane.columns[f"{part}_loss"], theme.color(i), _DASHES[i % 3])
        | _score(lane, part)
        for i, lane in enumerate(lanes)
    ]
    labels = {_loss_label(lane) for lane in lanes}
    return _panel(
        "Training loss" if part == "train" else f"{name} loss",
        labels.pop() if len(labels) == 1 else "each run's own loss",
        max(lane.run.plan.epochs for lane in lanes),
        series,
        log=True,
        controls=[{"option": "test", "label": f"{name} rows", "value": test}] * tested,
        note="Measured on a sample of the rows." if any(lane.sampled for lane in lanes) else "",
    )


def published_panel(lane: FrameEncoder) -> Spec | None:
    known: Preset | None = matching_preset(lane.run.experiment)
    if known is None:
        return None
    epochs = list(next(iter(known.published.values())))
    return {
        "kind": "published",
        "title": f"Published {known.measure.replace('train_', 'training ')}, and ours",
        "note": known.note,
        "column": lane.columns[known.measure],
        "sources": list(known.published),
        "rows": [
            [epoch, *(values[epoch] for values in known.published.values())] for epoch in epochs
        ],
    }
