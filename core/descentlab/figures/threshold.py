"""The Threshold view of two classes: their scores, and the curves that a moving cut traces.

The player only counts the rows on each side of a cut. What is made of the counts is stated here.
"""

from typing import NamedTuple

from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import SETTINGS
from descentlab.figures import theme
from descentlab.figures.frames import MEASURED, shown_rows
from descentlab.figures.results import judged_note, judged_rows, rows_for_player
from descentlab.figures.theme import MUTED, Spec, plain, short

MAX_COST = 1_000_000
SCORE_BINS, CALIBRATION_BINS = 25, 10


class Ratio(NamedTuple):
    """Two weighted sums of the counts: true negatives, false alarms, misses, true positives."""

    above: tuple[int, int, int, int]
    below: tuple[int, int, int, int]


RATIOS = {
    "precision": Ratio((0, 0, 0, 1), (0, 1, 0, 1)),
    "recall": Ratio((0, 0, 0, 1), (0, 0, 1, 1)),
    "F1": Ratio((0, 0, 0, 2), (0, 1, 1, 2)),
    "accuracy": Ratio((1, 0, 0, 1), (1, 1, 1, 1)),
    "false positive rate": Ratio((0, 1, 0, 0), (1, 1, 0, 0)),
}
_COUNTS = ("true negatives", "false alarms", "misses", "true positives")


def counted_rows(dataset: Dataset) -> Spec:
    """The training rows and the judged ones, each under the column of a frame that scores them."""
    shown, (judged, part) = shown_rows(dataset), judged_rows(dataset)
    column = MEASURED.index(f"{part.removesuffix('ing')}_score")
    parts = {MEASURED.index("train_score"): shown[shown < dataset.train_rows], column: judged}
    return {
        "judged": column,
        "parts": {at: rows_for_player(dataset, rows) for at, rows in parts.items()},
    }


def _positive_share(dataset: Dataset) -> float:
    return float((dataset.targets[judged_rows(dataset)[0]] == dataset.positive).mean())


def scores_panel(dataset: Dataset, movable: bool, alarm_cost: float, miss_cost: float) -> Spec:
    rows, part = judged_rows(dataset)
    names, share = dataset.class_names, _positive_share(dataset)
    negative, positive = names[1 - dataset.positive], names[dataset.positive]
    larger = short(positive if share > 0.5 else negative)
    note = f"Always guessing {larger} has an accuracy of {max(share, 1 - share):.1%}."
    if share in (0, 1):
        note = f"All of these rows are {larger}, so they cannot show how well the classes separate."
    title = f"probability of {plain(positive, 24)}"
    x = theme.axis(title, [0, 1], showgrid=False, fixedrange=True, dtick=0.2)
    y = theme.axis("√ share", [-1, 1], showticklabels=False, showgrid=False, fixedrange=True)
    return {
        "kind": "scores",
        "title": f"Scores of {len(rows):,} {part} rows",
        "note": f"{'Drag the cut. ' * movable}{note} {judged_note(dataset)}".strip(),
        "figure": theme.figure([], x, y, {"l": 26, "t": 22, "b": 42}, showlegend=False),
        "classes": [short(negative, 14), short(positive, 14)],
        "bins": SCORE_BINS,
        "stops": list(SETTINGS["threshold"].stops),
        "movable": movable,
        "counts": _COUNTS,
        "ratios": {name: RATIOS[name] for name in ("precision", "recall", "F1", "accuracy")},
        "costs": [
            {"option": "miss_cost", "label": "A miss costs", "count": 2, "value": miss_cost},
            {"option": "alarm_cost", "label": "A false alarm", "count": 1, "value": alarm_cost},
        ],
        "mostCost": MAX_COST,
    }


def _square(kind: str, title: str, across: str, up: str, guide: list[float], note: str) -> Spec:
    """Both axes run from 0 to 1. A dashed line joins the two heights of `guide`."""
    line = theme.key("", line={"color": MUTED, "width": 1, "dash": "dash"}, hoverinfo="skip")
    x, y = (theme.axis(name, [-0.04, 1.04], dtick=0.5) for name in (across, up))
    margin = {"l": 46, "r": 4, "t": 8, "b": 42}
    figure = theme.figure([line | {"x": [0, 1], "y": guide}], x, y, margin, showlegend=False)
    return {"kind": kind, "title": title, "note": note, "figure": figure}


def roc_panel(dataset: Dataset) -> Spec:
    axes = ("false positive rate", "recall")
    spec = _square("tradeoff", "ROC curve", *axes, [0, 1], "Dashed: guessing.")
    return spec | {"ratios": {name: RATIOS[name] for name in axes}, "area": "AUC"}


def precision_recall_panel(dataset: Dataset) -> Spec:
    axes, guide = ("recall", "precision"), [_positive_share(dataset)] * 2
    spec = _square("tradeoff", "Precision and recall", *axes, guide, "Dashed: guessing.")
    return spec | {"ratios": {name: RATIOS[name] for name in axes}, "stepped": True}


def calibration_panel(dataset: Dataset) -> Spec:
    axes = ("mean probability", "share positive")
    spec = _square("calibration", "Calibration", *axes, [0, 1], "Dashed: honest probabilities.")
    return spec | {"bins": CALIBRATION_BINS, "axes": axes}


CURVES = (roc_panel, precision_recall_panel, calibration_panel)
