"""A column of labels: their spellings, and the gaps among them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.data.tables.column import Column
from descentlab.data.tables.grid import quoted, tidy
from descentlab.data.tables.missing import MARKER, MISSING

GAP = "(missing)"
# One or two letters that are no answer, letters in pairs, or a few with a digit.
_CODE = re.compile(r"(?!(?:no|ja|s[ií]|ok)$)..?|(?:(.)\1++)+|[a-z]{1,3}\d+")
_REGION = re.compile(r"(?!YES|TRUE)[A-Z]{2,5}")


def category_column(name: str, text: pa.Array) -> Column:
    encoded = text.dictionary_encode()
    # Cells that are plain ASCII with single spaces are tidy already, and they are most.
    untidy = pc.match_substring_regex(encoded.dictionary, r"[^ -~]|  ").to_pylist()
    spellings = [
        tidy(spelling) if needs_it else spelling
        for spelling, needs_it in zip(encoded.dictionary.to_pylist(), untidy, strict=True)
    ]
    labels = set(spellings) - MISSING
    if "NA" in spellings and _are_regions(list(labels)) and max(map(len, labels)) == 2:
        labels.add("NA")
    ordered = sorted(labels)
    if all(re.fullmatch(r"-?\d+(\.\d*)?", label) for label in ordered):
        ordered.sort(key=float)
    written = Column(name, "category", encoded.indices.to_numpy(), tuple(spellings), cells=text)
    return relabelled(written, ordered)


def relabelled(column: Column, labels: Sequence[str], alias: Mapping[str, str] = {}) -> Column:
    """The column with these labels, each old one under its `alias`. Any other is missing."""
    place = {label: position for position, label in enumerate(labels)}
    codes = np.array([*(place.get(alias.get(old, old), np.nan) for old in column.labels), np.nan])
    values = codes[np.nan_to_num(column.values, nan=len(column.labels)).astype(int)]
    return replace(column, values=values, labels=tuple(labels), gap_labels=0)


def with_gaps(column: Column, as_labels: bool) -> Column:
    """Settle the gaps among labels. As a label NA stays itself, since it is also a real answer."""
    if any(map(MARKER.fullmatch, column.labels)):
        column = relabelled(column, [text for text in column.labels if not MARKER.fullmatch(text)])
    if not as_labels or not column.labels or column.present.all():
        return column
    labels, values = list(column.labels), column.values.copy()
    for label, cells in (("NA", np.asarray(pc.equal(column.cells, "NA"))), (GAP, True)):
        if (gaps := np.isnan(values) & cells).any():
            labels += [label] * (label not in labels)
            values[gaps] = labels.index(label)
    added = labels[len(column.labels) :]
    count = len(added) - ("NA" in added and _are_regions(column.labels))
    return replace(column, values=values, labels=tuple(labels), gap_labels=count)


def as_target(column: Column) -> Column:
    """A gap in the target is an answer still to be found, and never a class."""
    return relabelled(column, column.labels[: -column.gap_labels]) if column.gap_labels else column


def _are_regions(labels: Sequence[str]) -> bool:
    """Beside such codes as EU and APAC, NA is North America or Namibia."""
    return len(labels) > 1 and all(map(_REGION.fullmatch, labels))


def one_spelling(column: Column) -> Column:
    """The column with each label in its commonest letter case."""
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
    alias = {label: spellings[label.lower()][0] for label in labels}
    note = f"ignores letter case: {quoted(clashes[0][1])} is {quoted(clashes[0][0])}"
    return replace(relabelled(column, sorted(set(alias.values())), alias), note=note)


def _is_word(label: str) -> bool:
    usual = (label.lower(), label.upper(), label.capitalize(), label.title())
    return bool(MARKER.fullmatch(label)) or (label in usual and not _CODE.fullmatch(label.lower()))
