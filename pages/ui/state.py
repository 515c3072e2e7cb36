"""How a Streamlit page reaches its visitor's Lab, which owns all state."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager
from typing import NoReturn

import streamlit as st

from descentlab.data.dataset import Dataset
from descentlab.data.tables.table import Table
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.live.lab import Lab
from descentlab.live.visitors import TOKEN, VISITORS, Visitor
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work
from ui.text import literal, show_error

_GREETING_SECONDS = 20
_PATIENCE = 0.2  # seconds before a progress bar appears, and between its changes


def connected(patience: float = 0) -> Visitor | None:
    """The visitor, if the browser has given the Lab its state within so many seconds."""
    token = TOKEN.search(st.context.headers.get("sec-websocket-protocol", ""))
    found = VISITORS.get(token[1]) if token else None
    return found if found and found.greeted.wait(patience) else None


def visitor() -> Visitor:
    """After a restart, this waits until the browser has greeted the new Lab."""
    if not (found := connected(_GREETING_SECONDS)):
        show_error(
            "This page cannot reach the server, or the server is full. Reload it to try again"
        )
        st.stop()
    return found


def lab() -> AbstractContextManager[Lab]:
    """For a `with` block, which should be short: the player waits meanwhile."""
    return visitor().editing()


def current() -> Experiment:
    """The experiment that the Playground shows, and the other pages work on."""
    with lab() as own:
        return own.state.experiment


def set_current(experiment: Experiment) -> None:
    with lab() as own:
        own.state.experiment = experiment


def open_in_playground(experiment: Experiment) -> NoReturn:
    """Not for use in a callback."""
    set_current(experiment)
    st.switch_page("playground.py")


def table() -> Table | None:
    with lab() as own:
        return own.state.table


def set_table(loaded: Table) -> None:
    with lab() as own:
        own.state.set_table(loaded)


def needs_table(experiment: Experiment) -> bool:
    with lab() as own:
        return own.state.needs_table(experiment)


def ask_for_table(experiment: Experiment) -> None:
    """Stop the page, with a way to load the table, if the experiment needs one."""
    if needs_table(experiment):
        name = literal(experiment.table.name) if experiment.table else "a table"
        st.info(f"This experiment trains on **{name}**. A link does not carry the rows.")
        st.page_link("your_data.py", label="Load the table", icon=":material/upload_file:")
        st.stop()


def dataset(experiment: Experiment) -> Dataset:
    """The experiment's rows, or InputError if it cannot run here."""
    with lab() as own:
        return own.state.dataset(experiment)


def start_run(experiment: Experiment) -> TrainingRun:
    with lab() as own:
        return own.state.start_run(experiment)


def kept[T](name: str, purpose: object, make: Callable[[], T], lasting: bool = False) -> T:
    """What `make` gives, kept for as long as `purpose` and, unless `lasting`, the page stay."""
    own = visitor().lab.state
    things = own.lasting if lasting else own.kept
    if (entry := things.get(name)) is None or entry[0] != purpose:
        entry = None  # so that the old and the new are never in memory together
        things.pop(name, None)
        entry = things[name] = purpose, make()
    thing: T = entry[1]
    return thing


def wait_for[T](work: Work[T], label: str) -> T:
    """Do long work in turns with the other visitors. A click on the page, or leaving, ends it."""
    task, bar = visitor().submit(work), st.empty()
    try:
        while True:
            try:
                result = task.result(_PATIENCE)
            except TimeoutError:
                bar.progress(min(task.progress, 1.0), label)  # where Streamlit may stop the script
            else:
                bar.empty()
                return result
    except CancelledError:
        st.rerun()
    finally:
        task.cancel()


def on_demand[T](make: Callable[[], Work[T]]) -> Callable[[], T]:
    """For a download button, which calls the result from a thread that knows no visitor."""
    own = visitor()
    return lambda: own.download(make()).result()


def refuse_link(error: InputError | str) -> NoReturn:
    def start_afresh() -> None:
        with lab() as own:
            own.start_afresh()

    show_error(error if isinstance(error, str) else f"This link cannot be opened: {error}")
    st.button("Start afresh", on_click=start_afresh)
    st.stop()
