"""Numbers and their workings as HTML, in which every number is a button."""

from collections.abc import Callable, Sequence

from descentlab.figures.stepping.arithmetic import Number, Term, numeral, rounded, rounding, written
from descentlab.figures.stepping.tags import tag

MOST_CELLS = 96
_INEXACT = "Here the digits run out, on a calculator or in the computer, so the two sides differ."


def _button(number: Number, digits: str, look: str = "") -> str:
    return tag("button", f"number {look}", digits, type="button", data_pick=number.name)


def cell(number: Number) -> str:
    return _button(number, numeral(rounded(number.value, number.digits)))


def line(number: Number, working: Term) -> str:
    """symbol = formula = all of its terms = result"""

    def in_symbols(part: Number, _: str) -> str:
        if number.example is None and part.example is not None:
            return tag("span", "whole", part.symbol, tag("small", "", f"[{part.example + 1}]"))
        return tag("span", "whole", part.symbol)

    digits, result, exact = rounding(number, working)
    terms = tag("span", "terms", written(working, digits, _button))
    outcome = tag(
        "span", "whole", "= " if exact else "≈ ", _button(number, numeral(result), "result")
    )
    return tag(
        "div",
        "working",
        tag("span", "formula", number.symbol, " = ", written(working, None, in_symbols)),
        tag("span", "figures", " = ", terms, " ", outcome),
        "" if exact else note(_INEXACT),
        data_line=number.name,
    )


def lines(*numbers: Number) -> str:
    return "".join(line(number, number.workings()[0]) for number in numbers)


def explained(number: Number) -> str:
    """What a click on a number shows."""
    example = "" if number.example is None else f"Example {number.example + 1:,}. "
    shown = [line(number, working) for working in number.workings()]
    given = tag("div", "working", number.symbol, " = ", numeral(rounded(number.value, 8)))
    return paragraph(example + number.about) + ("".join(shown) or given)


def heading(text: str) -> str:
    return tag("h2", "", text)


def paragraph(markup: str) -> str:
    return tag("p", "", markup)


def note(markup: str) -> str:
    return tag("p", "note", markup)


def page_of(count: int, chosen: int, most: int = MOST_CELLS) -> range:
    """All positions, or a stretch of `most` that holds the chosen one."""
    start = min(chosen, count - 1) // most * most
    return range(start, min(start + most, count))


def rest(shown: range, count: int, things: str) -> str:
    if len(shown) == count:
        return ""
    ends = f"{shown[0] + 1:,} to {shown[-1] + 1:,}"
    return note(f"These are {things} {ends} of {count:,}. Choose another one to see the rest.")


def cells(numbers: Sequence[Number], label: Callable[[Number], str] = lambda n: n.symbol) -> str:
    return tag("div", "cells", *(tag("span", "", label(n), " = ", cell(n)) for n in numbers))


def table(label: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = tag("tr", "", *(tag("th", "", text) for text in headings))
    body = (tag("tr", "", *(tag("td", "", text) for text in row)) for row in rows)
    return tag("div", "table", tag("table", "", head, *body, aria_label=label))
