"""The sum of two vectors, timed element by element and as one operation."""

from collections.abc import Callable
from timeit import repeat, timeit
from typing import NamedTuple

import numpy as np

from descentlab.arrays import Array

ELEMENTS = 10_000
_LEAST_SECONDS = 0.005  # for one try, as a browser's clock may tick only once a millisecond


class Timing(NamedTuple):
    """Seconds for one sum."""

    loop: float
    vector: float


def add_in_a_loop(a: Array, b: Array) -> Array:
    c = np.empty(len(a))
    for i in range(len(a)):
        c[i] = a[i] + b[i]
    return c


def time_both() -> Timing:
    """The best of several tries: other work on the machine only ever adds time."""
    a, b = np.random.RandomState(0).standard_normal((2, ELEMENTS))
    return Timing(_seconds(lambda: add_in_a_loop(a, b)), _seconds(lambda: a + b))


def _seconds(add: Callable[[], Array]) -> float:
    number = 1
    while timeit(add, number=number) < _LEAST_SECONDS:
        number *= 2
    return min(repeat(add, number=number, repeat=3)) / number
