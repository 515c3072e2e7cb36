"""Reading the list of values that a race or a sweep tries."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from descentlab.compare.variation import variable, variant
from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.settings import plain_minus, shown

_RANGE = re.compile(r"(\S+) to (\S+)(?: in (\d{1,9}))?")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def read_values(experiment: Experiment, name: str, values: Any, most: int) -> list[Any]:
    """Up to `most` distinct, valid values, from any iterable or from text.

    Text has commas, semicolons or spaces between its items. An item may be `1 to 8` (every whole
    number), `0.001 to 10 in 17` (evenly spread on a log scale), or `8-8` (two hidden layers).
    """
    if name not in (offered := variable(experiment)):
        raise Experiment.refusal(
            lambda say: (
                f"the setting to vary must be one of {', '.join(map(say, offered))} "
                f"(got {shown(say(name) if name in SETTINGS else name)})"
            )
        )
    given = values
    if isinstance(values, str):
        values = (value for item in _items(name, values) for value in _expand(name, item, most))
    items = list(islice(values, most + 1)) if isinstance(values, Iterable) else [values]
    if not 1 <= len(items) <= most:
        got = "more" if items else "none"
        raise Experiment.refusal(
            lambda say: f"{say(name)} needs a list of 1 to {most} values (got {got})"
        )
    plain = (item.item() if isinstance(item, np.generic) else item for item in items)
    read = [getattr(variant(experiment, {name: value}), name) for value in plain]
    distinct = list(dict.fromkeys(read))
    # Nobody races 8 against 8, so in `8,8` or `4, 8,8` a comma was meant to join two layers.
    joined = len(distinct) == 1 or (isinstance(given, str) and re.search(r"\d,\d", given))
    single = [layers for layers in read if len(layers) == 1] if name == "hidden" else []
    if joined and len(set(single)) < len(single):
        raise _ambiguous(name, given)
    return distinct


def _items(name: str, typed: str) -> list[str]:
    text = " ".join(plain_minus(typed).split()).strip(",; ")
    if name == "hidden":
        return _shapes(text)
    # Without a point, the commas of a dropout such as `0,1; 0,3` may be decimal marks.
    if ";" in text and (name == "activation" or (name == "dropout" and "." in text)):
        return [group.strip() for group in text.split(";") if group.strip()]
    items = _split("[,;]", text)
    if SETTINGS[name].choices:
        return items
    items = [word for item in items for word in ([item] if " to " in item else item.split())]
    groups = _split(";|,? ", text)
    decimal_comma = "." not in text and any(re.fullmatch(r"\d+,\d+", group) for group in groups)
    if (_fractional(name) and decimal_comma and len(groups) > 1) or re.search(r"\d[, ]0\d", text):
        raise _ambiguous(name, typed)
    return items


def _fractional(name: str) -> bool:
    return isinstance(Experiment.model_fields[name].default, float)


def _shapes(text: str) -> list[str]:
    """Commas separate networks, unless something stronger does: then they separate layers."""
    if _BRACKETED.search(text):
        return _split("[,;]", _BRACKETED.sub(_dashed, text).strip("()[]"))
    groups = _split(";", text) if ";" in text else _split(",? ", text)
    layered = [bool(re.fullmatch(r"\d+( ?, ?\d+)+", group)) for group in groups]
    if ";" in text or (len(groups) > 1 and all(layered)):
        pairs = zip(groups, layered, strict=True)
        return [
            item for group, whole in pairs for item in ([group] if whole else _split(",", group))
        ]
    # Spaces could separate either, unless commas and spaces together separate the networks.
    if re.search(r"\d \d", text) and ", " not in text:
        raise _ambiguous("hidden", text)
    return _split(",", text)


def _dashed(layers: re.Match[str]) -> str:
    return ("-".join(_split("[,; ]", layers[1])) or "0") + ","


def _split(separator: str, text: str) -> list[str]:
    return [item for part in re.split(separator, text) if (item := part.strip())]


def _ambiguous(name: str, given: Any) -> InputError:
    advice = "write a point for decimals and nothing between thousands, as in 0.1, 0.5, 1000"
    if name == "hidden":
        advice = "write 8, 16 for two networks of one layer, or 8-8, 16-16 for two of two layers"
    return Experiment.refusal(
        lambda say: f"{say(name)} can be read two ways: {advice} (got {shown(given)})"
    )


def _expand(name: str, item: str, most: int) -> Iterable[Any]:
    if not (match := _RANGE.fullmatch(item)):
        return [item]
    try:
        if match[3] is None:
            return range(int(match[1]), int(match[2]) + 1)
        low, high, count = float(match[1]), float(match[2]), min(int(match[3]), most + 1)
        if not 0 < low < high < 1e15:
            raise ValueError
    except ValueError:
        raise Experiment.refusal(
            lambda say: (
                f"a range of {say(name)} must be like 1 to 8, or like 0.001 to 10 in 17 with "
                f"rising ends above 0 (got {shown(item)})"
            )
        ) from None
    digits = 2 if high / low > 1.25**count else 3  # as few as keep the steps even
    steps = np.geomspace(low, high, count)
    if _fractional(name):
        return [float(f"{step:.{digits}g}") for step in steps]
    return dict.fromkeys(map(round, steps)) if count <= most else map(round, steps)
