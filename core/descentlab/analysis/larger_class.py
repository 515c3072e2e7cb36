"""When one class has most of the rows, accuracy can look good while the others go unfound."""

import numpy as np

from descentlab.analysis.evidence import NEAR, Evidence
from descentlab.experiment.experiment import SETTINGS
from descentlab.training.class_measures import by_class, confusion

_LARGER = 0.6  # a class with this share of the training rows makes guessing look good
_MOST_ROWS = 20_000  # on which a threshold is chosen


def flattering_accuracy(e: Evidence) -> str:
    """A sentence, if the accuracy is about that of always guessing the larger class."""
    data, cut = e.dataset, e.run.meter.cut
    if not data.class_names or e.status != "finished" or e.train.guess.score < _LARGER:
        return ""
    larger = int(np.bincount(data.y[data.train]).argmax())
    for name, rows in ((data.held_out_name, data.held_out), ("training", data.train)):
        if not (others := data.y[rows] != larger).any():
            continue
        right = e.run.classes(data.inputs[rows]) == data.y[rows]
        accuracy, guessed, found = right.mean(), 1 - others.mean(), int(right[others].sum())
        # Whoever has moved the threshold may be giving up accuracy on purpose, to find more.
        if 1 - accuracy < NEAR * (1 - guessed) or (found and cut.threshold != 0.5):
            continue
        verb = "only equals" if f"{accuracy:.1%}" == f"{guessed:.1%}" else "hardly beats"
        verb = "is below" if verb != "only equals" and accuracy < guessed else verb
        rest = data.class_names[1 - larger] if data.two_classes else "the other classes"
        return (
            f"The {name} accuracy of {accuracy:.1%} {verb} that of always guessing the larger "
            f"class, {data.class_names[larger]} ({guessed:.1%}). Of {rest}, the model finds "
            f"{found:,} in {others.sum():,}."
        )
    return ""


def better_threshold(e: Evidence) -> float | None:
    """The threshold with the smaller class's best F1 on the training rows, if it is another."""
    data, meter = e.dataset, e.run.meter
    if not data.two_classes:
        return None
    rows = slice(0, data.train_rows, -(-data.train_rows // _MOST_ROWS))
    output, y = meter.outputs(e.parameters[None], meter.x[rows])[0], data.y[rows]
    smaller = int(y.mean() < 0.5)

    def f1(threshold: float) -> float:
        predicted = meter.cut._replace(threshold=threshold).classes(output)
        return float(by_class(confusion(y, predicted, 2))[smaller, 2])

    best = max(map(float, SETTINGS["threshold"].stops[1:-1]), key=f1)
    return best if f1(best) > f1(meter.cut.threshold) else None
