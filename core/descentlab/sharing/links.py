"""An experiment as the query of a link."""

from collections.abc import Mapping
from typing import Literal

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment, parse
from descentlab.experiment.presets import preset
from descentlab.experiment.settings import as_text, plain_minus, shown
from descentlab.experiment.version_1 import with_its_model

VERSION = "1"
# The longest address that Chromium opens. Eight pins with every point edited, or a lesson, stay
# under 150 kB, but thousands of columns or of weights set by hand can take all of this.
MAX_LENGTH = 2 * 1024 * 1024
# `descentlab --classroom` tells the pages the join link through this environment variable.
JOIN_VARIABLE = "DESCENTLAB_JOIN"
MAX_SPEED = 100_000
# Empty unless someone fills them, in this release and every later one.
_OMITTED_WHEN_EMPTY = ("added", "removed", "features", "changes", "table", "positive")
# What course pages, mail and Streamlit's embedding add to a link.
_FOREIGN = ("utm_", "fbclid", "gclid", "embed", "authuser")


def to_query(experiment: Experiment) -> dict[str, str]:
    """Every field that applies, so that the link outlives a change of defaults."""
    query = {
        name: as_text(value)
        for name, value in experiment.to_fields().items()
        if value or name not in _OMITTED_WHEN_EMPTY
    }
    return {**query, "v": VERSION}


def from_query(query: Mapping[str, str]) -> Experiment:
    """Takes the fields, `preset` and `v`. Keys that are a page's own must be taken out first."""
    fields = {key: value for key, value in query.items() if not key.startswith(_FOREIGN)}
    if (version := fields.pop("v", VERSION)) != VERSION:
        raise InputError(
            f"v must be {VERSION}; a newer release made this link (got {shown(version)})"
        )
    name = fields.pop("preset", None)
    if "v" in query and name is None:
        fields = with_its_model(fields)
    return parse(fields) if name is None else preset(name, **fields)


def read_speed(text: str) -> float | Literal["max"]:
    """Epochs a second, or "max"."""
    if text.strip().lower() == "max":
        return "max"
    try:
        if 0.0001 <= (speed := float(plain_minus(text))) <= MAX_SPEED:
            return speed
    except ValueError:
        pass
    raise InputError(
        f"speed must be max, or epochs a second from 0.0001 to {MAX_SPEED:,} (got {shown(text)})"
    )
