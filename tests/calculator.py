"""A student's calculator: it knows only what a page shows, and works each line out again."""

import math
import re
from decimal import Decimal
from typing import NamedTuple
from xml.etree import ElementTree

KEYS = {
    **{name: getattr(math, name) for name in ("tanh", "sin", "cos", "floor", "sqrt", "exp")},
    "ln": math.log,
    "abs": abs,
    "max": max,
    "step": lambda z: int(z > 0),
    "sign": lambda z: (z > 0) - (z < 0),
    "clip": lambda value, low, high: sorted([value, low, high])[1],
}


class Line(NamedTuple):
    name: str
    terms: str
    result: str
    exact: bool


def _typed(element):
    inside = (element.text or "") + "".join(_typed(e) + (e.tail or "") for e in element)
    return f"**({inside})" if element.tag == "sup" else inside


def _keys(text):
    text = re.sub(r"×10\*\*\((.?\d+)\)", r"e\1", text).replace("−", "-").replace("×", "*")
    return re.sub(r"\|([^|]+)\|", r"abs(\1)", text).replace("√", "sqrt")


def lines(html):
    found = []
    for line in ElementTree.fromstring(f"<div>{html}</div>").iterfind(".//*[@data-line]"):
        terms, outcome = line.find("*[@class='dl-figures']")
        result = _keys(_typed(outcome[0]))
        found.append(
            Line(line.get("data-line"), _keys(_typed(terms)), result, outcome.text == "= ")
        )
    return found


def picks(html):
    return re.findall(r'data-pick="([^"]+)"', html)


def check(line, rounding=0.0):
    """It is right to its last digit. Only a line with ≈ may be off, by `rounding` at most."""
    got, shown = eval(line.terms, {"__builtins__": {}, **KEYS}), Decimal(line.result)
    # Zeros at the end are not written, so 0.5 stands for 0.5000 wherever the digits allow.
    place = min(shown.as_tuple().exponent, shown.adjusted() - 3) if not rounding else None
    place = shown.normalize().as_tuple().exponent if place is None else place
    allowed = 0.500001 * 10.0**place if shown else 0
    assert abs(got - float(shown)) <= allowed + rounding * (not line.exact), (line, got)
    assert line.exact or rounding, line
