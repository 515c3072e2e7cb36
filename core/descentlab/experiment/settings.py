"""How a setting is declared, read from text and described when it is wrong."""

import csv
import io
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BeforeValidator


@dataclass(frozen=True)
class Setting:
    """What the widgets, links and flags need to know of a field, beyond its type and bounds."""

    label: str
    help: str
    section: str = ""  # where the sidebar shows it; "" for nowhere
    stops: Sequence[float | str] = ()  # a slider's positions
    choices: Mapping[str, Any] | None = None  # name -> something with a `label`
    expects: str = ""  # finishes "must be ..." where bounds and choices do not say it
    applies: Callable[[Any], bool] = lambda experiment: True


def ladder(low: float, high: float, rungs: Sequence[float] = (1, 2, 5)) -> tuple[float, ...]:
    """Round numbers, evenly spread on a log scale."""
    values = (float(f"{rung}e{power}") for power in range(-8, 7) for rung in rungs)
    return tuple(value for value in values if low <= value <= high)


def _split(value: Any) -> Any:
    if isinstance(value, str):
        try:
            items = next(csv.reader([value], skipinitialspace=True), [])
        except csv.Error as error:
            raise ValueError from error
        return [item.strip() for item in items]
    return [value] if isinstance(value, int | float) else value


def _from_json(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except RecursionError as error:
        raise ValueError from error


Listed = BeforeValidator(_split)  # "8,8" -> (8, 8)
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
    text = repr(value) if isinstance(value, str) else " ".join(str(value).split())
    return text if len(text) <= 60 else text[:59] + "…"
