"""A visitor's upload, from its bytes to an experiment. All of it lives in the session."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from descentlab.data.tables.apart import read_table_apart
from descentlab.data.tables.choice import Choice, choose, guess_target, guess_task
from descentlab.data.tables.reference import Reading, TableReference, parse_reading
from descentlab.data.tables.table import Table, read_saved_table, read_table
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.tables import table_experiment
from descentlab.training import turns
from ui import state

# These options decide what the columns are, so what was said about the old columns lapses.
_RESHAPING = {"delimiter", "header", "sheet", "encoding"}
_LARGE_BYTES = 2_000_000
_CARRIED = ("test_share", "data_seed", "seed", "l1", "l2")


@dataclass(frozen=True, eq=False)
class Upload:
    """As far as a file has got: a table, a choice and an experiment, or else an error."""

    name: str
    data: bytes
    reading: Reading = field(default_factory=Reading)
    table: Table | None = None
    choice: Choice | None = None
    experiment: Experiment | None = None
    error: str = ""


def latest() -> Upload | None:
    """What the visitor last gave or changed, usable or not."""
    upload: Upload | None = st.session_state.get("upload")
    return upload


def loaded() -> Upload | None:
    """The last upload that could be trained on. A bad one never replaces it."""
    upload: Upload | None = st.session_state.get("loaded upload")
    return upload


def awaited() -> Experiment | None:
    """The experiment of a link or a saved file, while its table has not been given."""
    experiment = state.current()
    return experiment if experiment.table and state.needs_table(experiment) else None


def receive(name: str, data: bytes) -> None:
    if experiment := awaited():
        _keep(_matched(Upload(name, data), experiment))
    else:
        start_afresh(name, data)


def start_afresh(name: str, data: bytes) -> None:
    if awaited():
        state.set_current(Experiment())
    _keep(_chosen(_read(Upload(name, data))))


def go_back() -> None:
    st.session_state["upload"] = loaded()


def set_options(**options: Any) -> None:
    if not (upload := latest()):
        return
    reshaped = bool(_RESHAPING & set(options))
    try:
        kept = upload.reading.model_dump(exclude={"kinds"} if reshaped else None)
        reading = parse_reading(kept | options)
    except InputError as error:
        st.session_state["upload"] = replace(upload, experiment=None, error=str(error))
        return
    fresh, choice = _read(Upload(upload.name, upload.data, reading)), upload.choice
    if upload.table and choice and not reshaped:
        # Guesses are made again, since a column of another kind may now deserve another.
        features = None if choice.features == _guessed_features(upload) else choice.features
        task = "" if choice.task == guess_task(upload.table.column(choice.target)) else choice.task
        _keep(_chosen(fresh, choice.target, features, task))
    else:
        _keep(_chosen(fresh))


def set_columns(upload: Upload, target: str, features: tuple[str, ...] | None, task: str) -> None:
    """With no `features` or `task`, they are guessed."""
    _keep(_chosen(upload, target, features, task))


def set_target(upload: Upload, target: str) -> None:
    """Features that the visitor chose stay, and guessed ones are guessed again."""
    features = upload.choice.features if upload.choice else ()
    kept = tuple(name for name in features if name != target)
    set_columns(
        upload, target, kept if kept and features != _guessed_features(upload) else None, ""
    )


def follow_experiment() -> None:
    """Take over what other pages, or the address bar, have made of the experiment."""
    upload, experiment = loaded(), state.current()
    if not upload or not upload.table or not experiment.table or upload.experiment == experiment:
        return
    if experiment.table == upload.table.reference:
        _keep(_adopted(upload, experiment))
    elif experiment.table.fingerprint == upload.table.reference.fingerprint:
        _keep(_matched(upload, experiment))


def _keep(upload: Upload) -> None:
    st.session_state["upload"] = upload
    if upload.table and upload.experiment:
        st.session_state["loaded upload"] = upload
        if upload.table is not state.table():
            state.set_table(upload.table)
        state.set_current(upload.experiment)


def _read(upload: Upload, saved: TableReference | None = None) -> Upload:
    # Another process takes most of a second to start, which only pays if others would wait.
    in_the_way = len(upload.data) > _LARGE_BYTES and turns.viewers(id(upload)) > 2
    read = read_table_apart if in_the_way else read_table
    try:
        if saved:
            return replace(upload, table=read_saved_table(upload.data, saved, read))
        return replace(upload, table=read(upload.data, upload.reading, upload.name))
    except InputError as error:
        return replace(upload, error=str(error))


def _chosen(
    upload: Upload, target: str = "", features: tuple[str, ...] | None = None, task: str = ""
) -> Upload:
    if not (table := upload.table):
        return upload
    goal = table.column(target) if target in table.names else guess_target(table)
    # What the widgets show if no better choice can be made.
    choice = Choice(goal.name, features or (), guess_task(goal))
    try:
        if features == ():
            raise InputError("Choose at least one feature.")
        choice = choose(table, goal.name, features or (), task)
        fields = {"target": choice.target, "features": choice.features, "task": choice.task}
        fields |= _carried_over(upload)
        return replace(upload, choice=choice, experiment=table_experiment(table, fields), error="")
    except InputError as error:
        return replace(upload, choice=choice, experiment=None, error=str(error))


def _carried_over(upload: Upload) -> dict[str, Any]:
    """The model and split that the visitor set up for this file outlast a change of columns."""
    before = loaded()
    if not before or before.data is not upload.data or not before.experiment:
        return {}
    fields = before.experiment.to_fields()
    network = ("model", "hidden", "activation") if fields["model"] == "network" else ()
    return {name: fields[name] for name in (*_CARRIED, *network) if name in fields}


def _guessed_features(upload: Upload) -> tuple[str, ...]:
    assert upload.table and upload.choice
    try:
        return choose(upload.table, upload.choice.target).features
    except InputError:
        return ()


def _matched(upload: Upload, experiment: Experiment) -> Upload:
    """Read the file as the experiment did, and check that it gives the same table."""
    wanted = experiment.table
    assert wanted
    same = _read(Upload(wanted.name, upload.data, wanted.reading), wanted)
    if same.table and same.table.reference.fingerprint == wanted.fingerprint:
        return _adopted(same, experiment)
    error = f"Its contents differ from those of {wanted.name}, which the experiment was made with."
    return Upload(upload.name, upload.data, error=error)


def _adopted(upload: Upload, experiment: Experiment) -> Upload:
    assert upload.table
    e = experiment
    try:
        choice = choose(upload.table, e.target, e.features, e.task)
    except InputError as error:
        return replace(upload, experiment=None, error=str(error))
    if choice == upload.choice:
        choice = upload.choice  # which knows why columns were passed over
    return replace(upload, choice=choice, experiment=experiment, error="")
