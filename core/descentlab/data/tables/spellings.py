"""Labels that were typed in more than one letter case: Oslo and oslo, Yes and YES."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from descentlab.data.tables.column import Column
from descentlab.data.tables.grid import quoted

# One or two letters that are no answer, letters in pairs, or a few with a digit.
_CODE = re.compile(r"(?!(?:no|ja|s[ií]|ok)$)..?|(?:(.)\1++)+|[a-z]{1,3}\d+")


def one_spelling(column: Column) -> Column:
    """The column with each label in its commonest spelling."""
    labels = column.labels
    if len(set(map(str.lower, labels))) == len(labels):
        return column
    uses = np.bincount(column.values[column.present].astype(int), minlength=len(labels))
    spellings = defaultdict(list)  # the commonest first
    for position in np.argsort(-uses, kind="stable"):
        spellings[labels[position].lower()].append(labels[position])
    clashes = [alike for alike in spellings.values() if len(alike) > 1]
    # Case can carry meaning, as in the genotypes Aa and AABB, or the chords CM7 and Cm7.
    if doubtful := [alike for alike in clashes if not all(map(_is_word, alike))]:
        first, second = map(quoted, doubtful[0][:2])
        problem = (
            f"The column {quoted(column.name)} has both {first} and {second}."
            " Write them alike, or set the option cleanup to none to keep them apart."
        )
        return replace(column, problem=problem)
    kept = sorted(alike[0] for alike in spellings.values())
    place = {label.lower(): position for position, label in enumerate(kept)}
    codes = np.array([*(place[label.lower()] for label in labels), np.nan])
    values = codes[np.nan_to_num(column.values, nan=len(labels)).astype(int)]
    note = f"ignores letter case: {quoted(clashes[0][1])} is {quoted(clashes[0][0])}"
    return replace(column, values=values, labels=tuple(kept), note=note)


def _is_word(label: str) -> bool:
    usual = (label.lower(), label.upper(), label.capitalize(), label.title())
    return label in usual and not _CODE.fullmatch(label.lower())
