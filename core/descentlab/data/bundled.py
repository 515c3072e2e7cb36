"""The small real datasets: a CSV file each, whose last column is the target."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from descentlab.data.generators import Recipe, Rows

FOLDER = Path(__file__).with_name("bundled_sets")


@cache
def _load(name: str, regression: bool) -> Rows:
    header, *lines = (FOLDER / f"{name}.csv").read_text("utf-8").splitlines()
    *inputs, target = header.split(",")
    x = np.loadtxt(lines, delimiter=",", usecols=range(len(inputs)))
    labels = [line.rpartition(",")[2] for line in lines]
    # Classes are numbered in the order of their first rows.
    classes = () if regression else tuple(dict.fromkeys(labels))
    targets = np.array([classes.index(label) if classes else float(label) for label in labels])
    return Rows(x, targets, classes, input_names=tuple(inputs), target_name=target)


def bundled(name: str, regression: bool) -> Callable[[Recipe], Rows]:
    return lambda recipe: _load(name, regression)
