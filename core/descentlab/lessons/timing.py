"""The sum of two vectors, timed element by element and as one operation."""

from timeit import repeat
from typing import NamedTuple

import numpy as np

from descentlab.arrays import Array

ELEMENTS = 10_000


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
    loop = min(repeat(lambda: add_in_a_loop(a, b), number=1, repeat=5))
    vector = min(repeat(lambda: a + b, number=100, repeat=5)) / 100
    return Timing(loop, vector)
