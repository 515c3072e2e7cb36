"""The ways people and programs write that a value is missing."""

import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

# These count only as they are spelt here, since Na and Nan are also names.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV"}
)
# These count in any letter case. A spreadsheet writes its errors in its user's language.
_MARKERS = r"|\?+|:(?: [a-z]+)?|null|n/a|<na>|\\n|err:[0-9]+|#{3,}|#\S+[!?]|#\S/\S|#nv"
MARKER = re.compile(_MARKERS, re.IGNORECASE)
# Among labels, "None" and "-" are answers like any other. Among numbers they cannot be.
_NO_NUMBER = rf"(?i)^(?:{_MARKERS}|n[./]?[ad]\.?|-?nan|nat|none|nil|missing|unknown|[-–—.…]+)$"


def is_missing(cell: str) -> bool:
    """For a cell among numbers or dates."""
    return bool(re.match(_NO_NUMBER, cell))


def without_missing(text: pa.Array) -> pa.Array:
    with suppress(pa.ArrowInvalid):  # most columns are all numbers, which is quicker to find out
        if not any(pc.is_nan(some.cast(pa.float64())).true_count for some in (text[:50], text)):
            return text
    missing = pc.match_substring_regex(text, _NO_NUMBER)
    return pc.if_else(missing, None, text) if missing.true_count else text
