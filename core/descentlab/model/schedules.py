"""Learning-rate schedules: the share of the learning rate that an epoch uses."""

from collections.abc import Callable
from math import cos, pi
from typing import NamedTuple


class Schedule(NamedTuple):
    label: str
    share: Callable[[int, int], float]  # (epochs done, epochs in all)


SCHEDULES = {
    "constant": Schedule("Constant", lambda epoch, epochs: 1.0),
    # A tenth as much after each third of the run.
    "step": Schedule("Step", lambda epoch, epochs: 0.1 ** (3 * epoch // epochs)),
    "cosine": Schedule("Cosine", lambda epoch, epochs: 0.5 + 0.5 * cos(pi * epoch / epochs)),
}
