"""The arguments that name an experiment: a file, a preset, a table, and a flag a field."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from descentlab.data.tables.reference import Reading, parse_reading
from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment, expectation, parse
from descentlab.experiment.presets import PRESETS, preset
from descentlab.sharing.files import MAX_BYTES, experiment_fields
lazy from descentlab.data.tables.choice import choose, not_chosen
lazy from descentlab.data.tables.table import Table, read_table
lazy from descentlab.experiment.tables import table_experiment

_REPEATS = {"action": "extend", "nargs": "+"}
_SWITCH = {"nargs": "?", "const": "true"}
_SPECIAL: dict[str, dict[str, Any]] = {
    "features": _REPEATS,
    "standardize": _SWITCH,
    "shuffle": _SWITCH,
    "kinds": {"action": "append"},
}


def add_experiment_flags(parser: argparse.ArgumentParser) -> None:
    # argparse would take the -3.4,2 of `--true-weights -3.4,2` for a flag.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE.json", help="a saved experiment"
    )
    parser.add_argument("--preset", metavar="NAME", help=" or ".join(PRESETS))
    parser.add_argument("--data", type=Path, metavar="TABLE", help="a CSV, TSV, text or xlsx file")
    fields = parser.add_argument_group("settings (what is left out suits the dataset and model)")
    for name, setting in SETTINGS.items():
        if name != "table":
            about = f"{setting.help} Must be {expectation(name)}."
            _flag(fields, name, about, **_SPECIAL.get(name, {}))
    reading = parser.add_argument_group("reading a table (worked out from it unless given)")
    for name, field in Reading.model_fields.items():
        _flag(reading, name, field.description or "", **_SPECIAL.get(name, {}))


def _flag(group: Any, name: str, about: str, **more: Any) -> None:
    flag = "--" + name.replace("_", "-")
    group.add_argument(flag, metavar="X", help=about.replace("%", "%%"), **more)


def read_file(path: Path) -> bytes:
    """A small saved file. One byte past the limit is enough for its reader to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def experiment_from(options: argparse.Namespace) -> tuple[Experiment, Table | None]:
    """Flags win over the file or the preset."""
    given = {name: value for name, value in vars(options).items() if value is not None}
    if options.file and options.preset:
        raise InputError("give a saved experiment or --preset, not both")
    fields = _saved_fields(options.file) if options.file else {}
    if options.hidden:
        fields["model"] = "network"
    if options.kinds:
        given["kinds"] = ";".join(options.kinds)
    fields |= {name: given[name] for name in SETTINGS if name in given}
    reading = {name: given[name] for name in Reading.model_fields if name in given}
    if options.data:
        if options.preset or fields.get("dataset", "table") != "table":
            raise InputError("--data brings its own rows: leave out the preset or dataset")
        return _on_table(options.data, fields, reading)
    if reading or options.target or fields.get("dataset") == "table":
        raise InputError("a run on a table needs that table: give --data TABLE")
    if options.features:
        fields["features"] = ",".join(options.features)
    return preset(options.preset, **fields) if options.preset else parse(fields), None


def _saved_fields(path: Path) -> dict[str, Any]:
    data = read_file(path)
    try:
        return experiment_fields(data)
    except InputError:
        if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls"):
            raise InputError(
                f"{path} is not a saved experiment: give a table with --data"
            ) from None
        raise


def _on_table(
    path: Path, fields: dict[str, Any], reading: dict[str, Any]
) -> tuple[Experiment, Table]:
    saved = parse(fields) if fields.get("table") else None
    if saved and saved.table:
        # Flags for reading win too, as long as they leave the table's values as they were.
        options = parse_reading(saved.table.reading.model_dump() | reading)
        reference = saved.table.model_copy(update={"reading": options})
        return saved.replace(table=reference), read_table(path, options, reference.name, ask=False)
    table = read_table(path, parse_reading(reading))
    experiment = table_experiment(table, fields)
    if not fields.get("features"):
        passed_over = choose(table, experiment.target, task=experiment.task).passed_over
        table = replace(table, notes=(*table.notes, *[not_chosen(passed_over)] * bool(passed_over)))
    return experiment, table
