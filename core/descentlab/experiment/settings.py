"""How a setting is declared, read from text and described when it is wrong."""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import AfterValidator, BeforeValidator

MAX_DEPTH = 20  # of nested keys and lists; the product itself writes at most 8
_MINUS = str.maketrans("−–", "--")  # as word processors and textbooks write it
_BETWEEN_LAYERS = re.compile(r"(?<=\d)(?:-| - | ?[x×] ?)(?=\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    """What the widgets, links and flags need to know of a field, beyond its type and bounds."""

    label: str
    help: str
    section: str = ""  # the group of controls that shows it; "" for none
    stops: Sequence[float | str] = ()  # a slider's positions
    choices: Mapping[str, Any] | None = None  # name -> something with a `label`
    expects: str = ""  # finishes "must be ..." where bounds and choices do not say it
    applies: Callable[[Any], bool] = lambda experiment: True


@dataclass
class Wording:
    """Names settings and their choices in a sentence, for a page or for a link, file or flag."""

    settings: Mapping[str, Setting]
    on_screen: bool = False
    subject: str | None = None  # the first setting that was named

    def __call__(self, name: str, *choices: str, joined_by: str = ", ") -> str:
        """`say("model")` names the setting, and `say("model", "linear")` one of its choices."""
        self.subject = self.subject or name
        setting = self.settings[name]
        if not choices:
            return setting.label if self.on_screen else name
        known = (setting.choices or {}) if self.on_screen else {}
        return joined_by.join(known[c].label if c in known else c for c in choices)


def ladder(low: float, high: float, rungs: Sequence[float] = (1, 2, 5)) -> tuple[float, ...]:
    """Round numbers, evenly spread on a log scale."""
    values = (float(f"{rung}e{power}") for power in range(-8, 7) for rung in rungs)
    return tuple(value for value in values if low <= value <= high)


def split_names(value: Any) -> Any:
    if isinstance(value, str):
        try:
            items = next(csv.reader([value], skipinitialspace=True), [])
        except csv.Error as error:
            raise ValueError from error
        return [item.strip() for item in items]
    return [value] if isinstance(value, int | float) else value


def plain_minus(value: Any) -> Any:
    return value.translate(_MINUS) if isinstance(value, str) else value


def split_numbers(value: Any) -> Any:
    """The numbers of a typed list, which has commas, semicolons or spaces between them.

    A list keeps to one separator: the comma in `2,5; 3` could be a decimal mark. A number with a
    leading zero is refused for a like reason, since `1,000` and `2,05` are hardly lists.
    """
    if not isinstance(value, str):
        return split_names(value)
    text = plain_minus(value).strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1]
    separator = next((mark for mark in ";," if mark in text), None)
    items = [item.strip() for item in text.strip().rstrip(";,").split(separator)]
    if any(re.match(r"[-+]?0\d", item) for item in items[1:]):
        raise ValueError
    return items


def split_layers(value: Any) -> Any:
    """Units by layer: a list of numbers, `8-8` or `8x8`. `0` and `none` are no layers."""
    if isinstance(value, str):
        text = " ".join(plain_minus(value).split())
        value = _BETWEEN_LAYERS.sub(" ", text)
    items = split_numbers(value)
    alone = isinstance(items, list | tuple) and len(items) == 1
    return () if alone and str(items[0]).lower() in ("0", "none") else items


def one_or_each(value: Any) -> Any:
    """A number for all layers, or a list with one for each."""
    items = split_numbers(value)
    if not isinstance(items, list | tuple) or not items or any(isinstance(i, bool) for i in items):
        raise ValueError
    return items[0] if len(items) == 1 else items


def _one_if_alike(value: Any) -> Any:
    return value[0] if isinstance(value, tuple) and len(set(value)) == 1 else value


def too_deep(structure: Any) -> bool:
    """Whether lists and objects are nested so far that code which recurses into them may fail."""
    level = [structure]
    for _ in range(MAX_DEPTH):
        nests = (item for item in level if isinstance(item, dict | list))
        parts = (nest.values() if isinstance(nest, dict) else nest for nest in nests)
        if not (level := [item for part in parts for item in part]):
            return False
    return True


def _from_json(value: Any) -> Any:
    try:
        structure = json.loads(value) if isinstance(value, str) else value
    except RecursionError as error:
        raise ValueError from error
    if isinstance(value, str) and too_deep(structure):
        raise ValueError
    return structure


Names = BeforeValidator(split_names)  # "x1,x2" -> ("x1", "x2")
Numbers = BeforeValidator(split_numbers)  # "3 -1" -> (3, -1)
Layers = BeforeValidator(split_layers)  # "8-8" -> (8, 8)
OneOrEach = BeforeValidator(one_or_each)  # "0.2" -> 0.2, and "0,0.5" -> (0, 0.5)
OneIfAlike = AfterValidator(_one_if_alike)  # (0.2, 0.2) -> 0.2
Nested = BeforeValidator(_from_json)  # a structure, which links and flags give as JSON


def as_text(value: Any) -> str:
    """A field's JSON value as links and flags write it, to be read back exactly."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, list | tuple) and all(isinstance(v, str | int | float) for v in value):
        line = io.StringIO()
        csv.writer(line).writerow(map(as_text, value))
        return line.getvalue().removesuffix("\r\n")
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return str(value)


def shown(value: Any) -> str:
    """A user's value inside a one-line message."""
    try:
        text = repr(value) if isinstance(value, str) else " ".join(str(value).split())
    except ValueError:  # Python does not write out a number of thousands of digits
        text = "a number too long to show"
    return text if len(text) <= 60 else text[:59] + "…"
