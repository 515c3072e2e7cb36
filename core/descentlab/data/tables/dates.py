"""Dates as people write them -> days since 1 January 1970."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.arrays import Array

EPOCH = pd.Timestamp("1970-01-01", tz="UTC").as_unit("s")
_YEAR_2030, _CENTURY = 21_915, 36_525  # days

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d{4}-(?:0\d|1[012])|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:[T ]\d\d?:\d\d[\d:.]* ?(?:[AP]M|Z|UTC|[-+][\d:]+)?)?",
    re.IGNORECASE,
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_CLEAR = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y")
_ORDERS = {"day-first": ("%d %m %Y", "%d %m %y"), "month-first": ("%m %d %Y", "%m %d %y")}


def looks_like_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def days_since_epoch(moments: pd.Series[pd.Timestamp]) -> Array:
    days: Array = ((moments - EPOCH) / pd.Timedelta(days=1).as_unit("s")).to_numpy(float)
    return days


def read_dates(cells: pa.Array) -> dict[str, Array]:
    """Order -> days, NaN where a cell is no date. Only the orders that fit most cells are kept."""
    encoded = cells.dictionary_encode()
    texts = pd.Series(encoded.dictionary.to_pylist(), dtype="str")
    positions = encoded.indices.fill_null(len(texts)).to_numpy()
    texts = _with_first_days(texts)
    # A bare year would pass for an ISO date.
    iso = _parse(texts.where(texts.str.match(r"\d{4}-\d")), "ISO8601")
    spaced = texts.str.replace(r"[-/., ]+", " ", regex=True)
    clear = _fill(iso, spaced, _CLEAR)
    short = ~texts.str.contains(r"\d{4}").to_numpy()
    readings = {
        order: _with_centuries(_fill(clear, spaced, layouts), short)
        for order, layouts in _ORDERS.items()
    }
    fitted = {order: np.isfinite(days).sum() for order, days in readings.items()}
    return {
        order: np.append(days, np.nan)[positions]
        for order, days in readings.items()
        if fitted[order] == max(fitted.values())
    }


def _with_first_days(texts: pd.Series[str]) -> pd.Series[str]:
    """Excel writes a month as Jan-20. Many numbers to few months would be days, and are left."""
    parts = texts.str.extract(r"^([A-Za-z]{3})-(\d\d)$").dropna()
    months, numbers = parts.nunique()
    if numbers > months and parts[1].max() <= "31":
        return texts
    return texts.mask(texts.index.isin(parts.index), "1-" + texts)


def _with_centuries(days: Array, short: Array) -> Array:
    """A `short` year from 30 to 68 is of the 1900s, unless the 2000s keep the dates closer."""
    early = np.where(short & (days >= _YEAR_2030), days - _CENTURY, days)
    read = ~np.isnan(days)
    return days if read.any() and np.ptp(days[read]) < np.ptp(early[read]) else early


def in_nearest_century(days: Array, texts: pa.Array, known: Array) -> Array:
    """Dates with two-digit years, moved by whole centuries to where the `known` ones are."""
    short = ~pc.match_substring_regex(texts, r"\d{4}").to_numpy(zero_copy_only=False)
    moved: Array = days - short * _CENTURY * np.round((days - np.nanmedian(known)) / _CENTURY)
    return moved


def _fill(days: Array, texts: pd.Series[str], layouts: tuple[str, ...]) -> Array:
    """Try the layouts on the texts that have no date yet."""
    days = days.copy()
    for time, layout in product(_TIMES, layouts):
        unread = np.flatnonzero(np.isnan(days))
        if not len(unread):
            break
        # Trying every layout on every cell would take seconds on a long column.
        sample = unread[:: max(1, len(unread) // 50)]
        if np.isfinite(_parse(texts.iloc[sample], layout + time)).any():
            days[unread] = _parse(texts.iloc[unread], layout + time)
    return days


def _parse(texts: pd.Series[str], layout: str) -> Array:
    return days_since_epoch(pd.to_datetime(texts, format=layout, errors="coerce", utc=True))
