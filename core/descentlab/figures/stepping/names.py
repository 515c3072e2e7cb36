"""Finds one of an update's numbers by its name in a link, such as `z-2-1-3`."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping import backward, descent, forward
from descentlab.figures.stepping.arithmetic import Number, numbers_in

# A kind, its positions from 1, and then the way into its working, for a number that is only there.
NAME = re.compile(r"[a-z12]{1,12}(-[1-9][0-9]{0,6}){0,12}(_[1-9][0-9]{0,2}){0,4}")

_KINDS: dict[str, Callable[..., Number]] = {
    "x": forward.x,
    "y": forward.y,
    "w": forward.weight,
    "z": forward.z,
    "h": forward.h,
    "m": forward.mask,
    "a": forward.a,
    "p": forward.p,
    "loss": forward.loss,
    "batch": forward.mean_loss,
    "l1": partial(forward.weight_sizes, power=1),
    "l2": partial(forward.weight_sizes, power=2),
    "objective": forward.objective,
    "slope": backward.slope,
    "delta": backward.delta,
    "g": backward.gradient,
    "path": backward.path,
    "share": backward.share,
    "nudged": backward.nudged,
    "rate": descent.rate,
}


def _among(numbers: Iterable[Number], name: str) -> Number:
    return {number.name: number for number in numbers}[name]


def find(update: Update, name: str) -> Number | None:
    """None if this update has no such number."""
    if not NAME.fullmatch(name):
        return None
    whole, _, _ = name.rpartition("_")
    kind, *places = name.split("-")
    try:
        if whole:
            outer = find(update, whole)
            workings = outer.workings() if outer else ()
            return _among((number for term in workings for number in numbers_in(term)), name)
        positions = [int(place) - 1 for place in places]
        if kind in _KINDS:
            return _KINDS[kind](update, *positions)
        return _among(descent.Step(update, *positions).lines, name)
    except LookupError, TypeError:  # positions that are out of range, too many or too few
        return None
