"""Arithmetic that can be written down, and worked out again from the digits that were written."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from descentlab.arrays import Array
from descentlab.figures.stepping.tags import tag

DIGITS = 4  # significant ones, in a result
MOST_DIGITS = 12  # what a pocket calculator takes
MOST_TERMS = 200  # a longer sum is made of subtotals
_MOST_SYMBOLS = 5  # terms of a sum in a formula; its numbers are always written in full
_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly each binds


class Term:
    def __add__(self, other: Term | float) -> Term:
        return add(self, other)

    def __radd__(self, other: float) -> Term:
        return add(other, self)

    def __sub__(self, other: Term | float) -> Term:
        return _operation("{} − {}", operator.sub, _SUM, (_SUM, _PRODUCT), self, other)

    def __rsub__(self, other: float) -> Term:
        return Constant(other) - self

    def __mul__(self, other: Term | float) -> Term:
        return _operation("{} × {}", operator.mul, _PRODUCT, (_PRODUCT, _PRODUCT), self, other)

    def __rmul__(self, other: float) -> Term:
        return Constant(other) * self

    def __truediv__(self, other: Term | float) -> Term:
        return _operation("{} / {}", operator.truediv, _PRODUCT, (_PRODUCT, _POWER), self, other)

    def __rtruediv__(self, other: float) -> Term:
        return Constant(other) / self

    def __neg__(self) -> Term:
        return _operation("−{}", operator.neg, _SUM, (_PRODUCT,), self)

    def __pow__(self, other: Term | float) -> Term:
        return _operation("{}" + tag("sup", "", "{}"), math.pow, _POWER, (_ATOM, _SUM), self, other)


@dataclass(frozen=True)
class Constant(Term):
    """It is never rounded, and where it has a `symbol`, formulas show that."""

    value: float
    symbol: str = ""


@dataclass(frozen=True)
class Number(Term):
    """One of an update's numbers, as the trainer had it."""

    name: str  # in a link
    symbol: str
    value: float
    about: str  # markup
    # The ways to work it out, if any. They are made on demand, since they hold further numbers.
    workings: Callable[[], Sequence[Term]] = field(default=tuple, compare=False)
    example: int | None = None  # the row of the batch that it belongs to
    digits: int = DIGITS


@dataclass(frozen=True)
class Operation(Term):
    form: str  # with {} for each part
    compute: Callable[..., float]
    rank: int
    needs: tuple[int, ...]  # a part of a lower rank goes in brackets
    parts: tuple[Term, ...]


def _operation(
    form: str,
    compute: Callable[..., float],
    rank: int,
    needs: tuple[int, ...],
    *parts: Term | float,
) -> Operation:
    terms = tuple(part if isinstance(part, Term) else Constant(part) for part in parts)
    return Operation(form, compute, rank, needs, terms)


def add(*terms: Term | float) -> Term:
    form, needs = " + ".join(["{}"] * len(terms)), (_SUM,) * len(terms)
    return _operation(form, lambda *values: math.fsum(values), _SUM, needs, *terms)


def call(name: str, compute: Callable[..., float], *parts: Term | float) -> Term:
    form = f"{name}({', '.join(['{}'] * len(parts))})"
    return _operation(form, compute, _ATOM, (_SUM,) * len(parts), *parts)


def exp(power: Term) -> Term:
    return call("exp", math.exp, power)


def size(term: Term) -> Term:
    return _operation("|{}|", abs, _ATOM, (_SUM,), term)


def total(name: str, values: Array, term: Callable[[int], Term], first: int = 0) -> Term:
    """The sum of `term(i)`, whose values are `values`, in the working of the number `name`."""
    if len(values) <= MOST_TERMS:
        return add(*map(term, range(first, first + len(values))))
    each = 100 ** math.ceil(math.log(len(values) / MOST_TERMS, 100))

    def subtotal(start: int) -> Number:
        own, part = f"{name}_{start // each + 1}", values[start : start + each]
        ends = f"{first + start + 1:,} to {first + start + len(part):,}"
        return Number(
            own,
            "Σ" + tag("sub", "", ends),
            float(part.sum(dtype=float)),
            f"The terms {ends} of a long sum.",
            lambda: [total(own, part, term, first + start)],
        )

    return add(*map(subtotal, range(0, len(values), each)))


def numbers_in(term: Term) -> Iterator[Number]:
    if isinstance(term, Number):
        yield term
    elif isinstance(term, Operation):
        for part in term.parts:
            yield from numbers_in(part)


def rounded(value: float, digits: int) -> float:
    """A number that ends within two more digits, such as 0.15625, is left whole."""
    whole = float(f"{value:.{min(digits + 2, MOST_DIGITS)}g}")
    return whole if math.isclose(whole, value, rel_tol=1e-13) else float(f"{value:.{digits}g}")


def worked(term: Term, digits: int) -> float:
    """What a calculator gives when each number is typed in with so many digits."""
    if isinstance(term, Operation):
        try:
            return term.compute(*(worked(part, digits) for part in term.parts))
        except ArithmeticError, ValueError:
            return math.nan
    if isinstance(term, Number):
        return rounded(term.value, digits)
    assert isinstance(term, Constant)
    return term.value


class Rounding(NamedTuple):
    digits: int  # of the numbers in the working
    result: float
    exact: bool  # if not, the trainer's own rounding is larger than the result


def _rounds_to(value: float, result: float, digits: int) -> bool:
    """A value near halfway does not count, as people round it either way."""
    if math.isclose(value, result, rel_tol=1e-11):
        return True
    return all(float(f"{value * by:.{digits}g}") == result for by in (1 - 1e-11, 1 + 1e-11))


def rounding(number: Number, working: Term) -> Rounding:
    """The fewest digits with which the working gives the result, to the last digit shown."""
    with_digits = cache(lambda digits: worked(working, digits))
    for shown in range(number.digits, 0, -1):
        result = rounded(number.value, shown)
        for digits in range(number.digits, MOST_DIGITS + 1):
            if _rounds_to(with_digits(digits), result, shown):
                return Rounding(digits, result, True)
    return Rounding(MOST_DIGITS, rounded(number.value, number.digits), False)


def numeral(value: float) -> str:
    mantissa, _, power = f"{value + 0.0:.{MOST_DIGITS}g}".replace("-", "−").partition("e")
    if abs(value) >= 1e7 and not power:
        mantissa, _, power = f"{value:.{MOST_DIGITS - 1}e}".replace("-", "−").partition("e")
        mantissa = mantissa.rstrip("0").rstrip(".")
    power = power.replace("−0", "−").lstrip("+0")
    return f"{mantissa}×10{tag('sup', '', power)}" if power else mantissa


def written(term: Term, digits: int | None, write: Callable[[Number, str], str]) -> str:
    """With so many digits, or in symbols. `write` is given each number, and its digits if any."""

    def part(term: Term, needed: int, after_sign: bool) -> str:
        if isinstance(term, Operation):
            if term.form == "{}":  # a sum of one term
                return part(term.parts[0], needed, after_sign)
            loose = term.rank < needed
            # Whether the first part comes straight after a sign.
            opens = after_sign and not loose if term.form.startswith("{}") else term.rank == _SUM
            pieces = [
                part(inner, need, opens if place == 0 else term.rank <= _PRODUCT)
                for place, (inner, need) in enumerate(zip(term.parts, term.needs, strict=True))
            ]
            text = term.form.format(*pieces)
            if digits is None and len(pieces) > _MOST_SYMBOLS:
                text = " + ".join([*pieces[:2], "⋯", pieces[-1]])
            return f"({text})" if loose else text
        if isinstance(term, Number) and digits is None:
            return (
                f"({write(term, '')})"
                if needed == _ATOM and "<su" in term.symbol
                else write(term, "")
            )
        if isinstance(term, Constant) and digits is None and term.symbol:
            return term.symbol
        plain = numeral(worked(term, digits or DIGITS))
        text = write(term, plain) if isinstance(term, Number) else plain
        signed = plain.startswith("−") and (after_sign or needed > _PRODUCT)
        bracketed = signed or ("×" in plain and needed > _SUM)
        return tag("span", "whole", f"({text})") if bracketed else text

    return part(term, _SUM, False)
