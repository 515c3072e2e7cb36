"""A visitor's tables, from bytes to an experiment. Nothing here knows Streamlit."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from descentlab.analysis.new_rows import NewRows, read_rows
from descentlab.data.tables.choice import Choice, choose, guess_target, guess_task
from descentlab.data.tables.encoding import TableDataset, chosen_columns
from descentlab.data.tables.labels import as_target
from descentlab.data.tables.reference import Reading, kinds_text, parse_reading
from descentlab.data.tables.subprocess_reader import read_in_subprocess
from descentlab.data.tables.table import Table, read_table
from descentlab.errors import InputError
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.tables import chosen_settings, table_experiment
from descentlab.live.visitors import VISITORS
from descentlab.training.run import TrainingRun

# These options decide what the columns are, so the kinds given for the old columns lapse.
_RESHAPING = {"delimiter", "header", "encoding"}
_LARGE_BYTES = 2_000_000


@dataclass(frozen=True)
class Choices:
    """What the visitor chose for a table. Whatever is left empty is guessed."""

    reading: Reading = field(default_factory=Reading)
    target: str = ""
    features: tuple[str, ...] | None = None
    task: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # the model, the rate and so on


@dataclass(frozen=True, eq=False)
class Upload:
    """As far as a file has got: a table, its columns and an experiment, or else an error."""

    name: str
    data: bytes
    choices: Choices = field(default_factory=Choices)
    other_sheets: dict[str, Choices] = field(default_factory=dict)
    table: Table | None = None
    columns: Choice | None = None
    experiment: Experiment | None = None
    error: str = ""

    @property
    def kinds(self) -> dict[str, str]:
        """The kinds that were stated, by column name."""
        assert self.table
        stated = self.choices.reading.column_kinds
        return {self.table.column(column).name: kind for column, kind in stated.items()}

    @property
    def with_strays(self) -> dict[str, str]:
        """The kind of each chosen column that has cells of another kind."""
        assert self.table and self.columns
        chosen = chosen_columns(self.table, self.columns)
        return {column.name: column.kind for column in chosen if column.strays}


@dataclass
class Uploads:
    """Holds all that one visitor has uploaded, and all that was made of it."""

    latest: Upload | None = None  # what was last given or changed, usable or not
    loaded: Upload | None = None  # the last that could be trained on; a bad one never replaces it
    refusal: str = ""  # why the last option was not taken
    rows_to_predict: bytes | None = None
    run: TrainingRun | None = None
    report: dict[str, Any] | None = None

    def receive(self, name: str, data: bytes) -> None:
        """An edited copy of a table keeps the choices that were made for it."""
        read = cache(lambda reading: _read(Upload(name, data, Choices(reading))))
        for before in (self.latest, self.loaded):
            if before and before.table and before.columns:
                again = read(before.choices.reading)
                if again.table and again.table.names == before.table.names:
                    sheets = before.other_sheets
                    self._keep(
                        _prepared(replace(again, choices=before.choices, other_sheets=sheets))
                    )
                    return
        fresh, before = read(Reading()), self.loaded
        if fresh.table and before and before.columns and before.columns.target in fresh.table.names:
            choices = Choices(target=before.columns.target, settings=before.choices.settings)
            fresh = replace(fresh, choices=choices)
        self._keep(_prepared(fresh))

    def receive_for(self, experiment: Experiment, name: str, data: bytes) -> None:
        """Read a file as a link or a saved experiment did, and check that it is the same table."""
        assert experiment.table
        if same := _matching(Upload(name, data), experiment):
            self._keep(same)
        else:
            other = _read(Upload(name, data))
            wanted = experiment.table.name
            differs = f"Its contents differ from those of {wanted}, which the experiment used."
            self._keep(replace(other, error=other.error or differs))

    def follow(self, experiment: Experiment) -> None:
        """Take over what other pages, or the address bar, have made of the experiment."""
        upload, wanted = self.loaded, experiment.table
        if not upload or not upload.table or not wanted or upload.experiment == experiment:
            return
        own = upload.table.reference
        if wanted == own:
            self._keep(_adopted(upload, experiment))
        elif wanted.fingerprint == own.fingerprint or (
            wanted.name == own.name and wanted.reading != own.reading  # as after Back
        ):
            self._keep(_matching(upload, experiment) or self.latest or upload)

    def go_back(self) -> None:
        self.latest = self.loaded

    def set_option(self, name: str, value: str) -> None:
        """A value that the option cannot take changes nothing, and leaves a `refusal`."""
        upload = self.latest
        assert upload
        choices, sheets = upload.choices, upload.other_sheets
        if name == "sheet":
            # The sheet that was left also goes by "" if it is the one that is found by itself.
            shown = upload.table.sheet if upload.table else choices.reading.sheet
            names = [key for key, kept in sheets.items() if kept is sheets.get(shown)]
            sheets = sheets | dict.fromkeys([*names, shown, choices.reading.sheet], choices)
            choices = sheets.get(value, Choices())
        kept = choices.reading.model_dump(exclude={"kinds"} if name in _RESHAPING else None)
        try:
            choices = replace(choices, reading=parse_reading(kept | {name: value}))
        except InputError as error:
            self.refusal = error.on_screen
        else:
            self._keep(_prepared(_read(Upload(upload.name, upload.data, choices, sheets))))

    def set_kinds(self, kinds: dict[str, str]) -> None:
        self.set_option("kinds", kinds_text(kinds))

    def set_target(self, target: str) -> None:
        """Features that the visitor chose stay, and guessed ones are guessed again."""
        assert self.latest
        kept = tuple(name for name in self.latest.choices.features or () if name != target)
        self.choose(target=target, features=kept or None, task="")

    def choose(self, **choices: Any) -> None:
        """Takes `target`, `features` and `task`."""
        assert self.latest and self.latest.columns
        wanted = replace(self.latest.choices, **{"target": self.latest.columns.target, **choices})
        self._keep(_prepared(replace(self.latest, choices=wanted)))

    def new_rows(self, dataset: TableDataset) -> NewRows | None:
        return None if self.rows_to_predict is None else read_rows(dataset, self.rows_to_predict)

    def _keep(self, upload: Upload) -> None:
        self.latest = upload
        if upload.experiment:
            if self.loaded and self.loaded.name != upload.name:
                self.rows_to_predict = None
            self.run = self.run if self.loaded and self.loaded.table is upload.table else None
            self.loaded = upload


def _read(upload: Upload, ask: bool = True) -> Upload:
    # Another process takes most of a second to start, which only pays if others would wait.
    in_the_way = len(upload.data) > _LARGE_BYTES and VISITORS.scheduler.crowd() > 2
    read = read_in_subprocess if in_the_way else read_table
    try:
        return replace(upload, table=read(upload.data, upload.choices.reading, upload.name, ask))
    except InputError as error:
        return replace(upload, error=str(error))


def _matching(upload: Upload, experiment: Experiment) -> Upload | None:
    wanted = experiment.table
    assert wanted
    same = Upload(wanted.name, upload.data, Choices(wanted.reading), upload.other_sheets)
    same = _read(same, ask=False)
    matches = same.table and same.table.reference.fingerprint == wanted.fingerprint
    return _adopted(same, experiment) if matches else None


def _prepared(upload: Upload) -> Upload:
    """The upload with its experiment. A choice of a column that the table lacks is set aside."""
    if not (table := upload.table):
        return upload
    wanted = upload.choices
    fits = not wanted.target or wanted.target in table.names
    goal = table.column(wanted.target) if fits and wanted.target else guess_target(table)
    features = [name for name in wanted.features or () if name in table.names and name != goal.name]
    # What the widgets show if no better choice can be made.
    columns = Choice(goal.name, tuple(features), guess_task(as_target(goal)))
    try:
        if fits and wanted.features == ():
            raise InputError("Choose at least one feature.")
        columns = choose(table, goal.name, features, wanted.task if fits else "")
        fields: dict[str, Any] = {"target": goal.name, "features": columns.features}
        fields["task"] = columns.task
        # Losses other than the usual one are for quantities alone.
        fields |= wanted.settings | ({} if columns.task == "regression" else {"loss": None})
        return replace(upload, columns=columns, experiment=_experiment(table, fields), error="")
    except InputError as error:
        return replace(upload, columns=columns, experiment=None, error=str(error))


def _experiment(table: Table, fields: dict[str, Any]) -> Experiment:
    """The positive class and its threshold lapse if the target no longer has that class."""
    try:
        return table_experiment(table, fields)
    except InputError as error:
        if error.setting != "positive":
            raise
    return table_experiment(table, fields | {"positive": None, "threshold": None})


def _adopted(upload: Upload, experiment: Experiment) -> Upload:
    assert upload.table
    e, choices = experiment, upload.choices
    try:
        columns = choose(upload.table, e.target, e.features, e.task)
        settings = chosen_settings(e, make_dataset(e, upload.table))
    except InputError as error:
        return replace(upload, experiment=None, error=str(error))
    if upload.columns and columns == upload.columns:
        columns = upload.columns  # which knows why columns were passed over
    else:
        task = "" if e.task == guess_task(as_target(upload.table.column(e.target))) else e.task
        choices = Choices(choices.reading, columns.target, columns.features, task)
    choices = replace(choices, settings=settings)
    return replace(upload, choices=choices, columns=columns, experiment=experiment, error="")
