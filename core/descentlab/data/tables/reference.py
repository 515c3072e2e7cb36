"""What an experiment records of a table: enough to ask for it again and read it the same way."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer, field_validator

from descentlab.validation import validated

DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": " "}

_KIND = re.compile(r"\s*(.+?)=\s*(number|category|date)\s*(?:[;,]|$)")


class Reading(BaseModel):
    """How to read a table. Whatever is left at its default is worked out from the table."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    delimiter: Literal["auto", "comma", "semicolon", "tab", "bar", "spaces"] = Field(
        default="auto", description="What stands between the values of a line."
    )
    decimal: Literal["auto", "point", "comma"] = Field(
        default="auto", description="The decimal mark, for values such as 1,234 that fit either."
    )
    header: str = Field(
        default="auto",
        max_length=7,
        description="The number of the line that holds the column names, or none.",
    )
    missing: Literal["label", "drop", "fill"] = Field(
        default="label",
        description="With label, a gap among labels is a label. With drop, rows with any gap are "
        "left out. With fill, a gap among numbers also gets the median of the training rows.",
    )
    footer: Literal["auto", "none"] = Field(
        default="auto",
        description="With none, totals and footnotes at the end are read as rows of data.",
    )
    cleanup: Literal["auto", "none"] = Field(
        default="auto",
        description="With none, subtotals are data, letter case counts, and rare units are text.",
    )
    sheet: str = Field(
        default="", max_length=100, description="A workbook's sheet, by name or position from 1."
    )
    encoding: str = Field(
        default="auto", max_length=40, description="The text encoding, such as utf-8 or cp1251."
    )
    date_order: Literal["auto", "day-first", "month-first"] = Field(
        default="auto", description="How to read a date such as 01/02/2024."
    )
    kinds: str = Field(
        default="",
        max_length=20_000,
        description="Columns to read as number, category or date, such as zip=category;age=number.",
    )

    @field_validator("delimiter", "decimal", mode="before")
    @classmethod
    def _name_the_mark(cls, value: object) -> object:
        names = {mark: name for name, mark in DELIMITERS.items()} | {"\\t": "tab", ".": "point"}
        return names.get(value, value) if isinstance(value, str) else value

    @field_validator("header")
    @classmethod
    def _check_header(cls, value: str) -> str:
        if not re.fullmatch(r"auto|none|[1-9][0-9]*", value):
            raise ValueError("should be auto, none or a line number from 1")
        return value

    @field_validator("kinds")
    @classmethod
    def _check_kinds(cls, value: str) -> str:
        if value and not re.search(r".=\s*(number|category|date)\s*[;,]?$", value):
            raise ValueError("should be like zip=category;age=number;born=date")
        return value

    @property
    def cleans(self) -> bool:
        return self.cleanup == "auto"

    @property
    def column_kinds(self) -> dict[str, str]:
        """Column (a name or a position) -> the kind it is to be read as."""
        return dict(_KIND.findall(self.kinds))


def kinds_text(column_kinds: Mapping[str, str]) -> str:
    return ";".join(f"{column}={kind}" for column, kind in column_kinds.items())


def parse_reading(options: Mapping[str, Any]) -> Reading:
    """A Reading from values or their text. Bad input raises a one-line InputError."""
    return validated(Reading, options, "option")


class TableReference(BaseModel):
    """Names a table without saying where it is: `name` is only ever shown, never opened."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(max_length=255)
    fingerprint: str = Field(pattern=r"^[0-9a-f]{16,64}$")
    reading: Reading = Reading(missing="drop")

    @field_validator("reading", mode="before")
    @classmethod
    def _migrate(cls, value: object) -> object:
        """A link or file that does not name `missing` was saved when every gap cost its row."""
        return {"missing": "drop", **value} if isinstance(value, Mapping) else value

    @field_serializer("reading")
    def _keep_links_short(self, reading: Reading) -> dict[str, Any]:
        return reading.model_dump(exclude_defaults=True) | {"missing": reading.missing}
