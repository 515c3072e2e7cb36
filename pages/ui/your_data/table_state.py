"""Joins a visitor's Uploads to the Lab, and to the experiment that all pages share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from descentlab.experiment.experiment import Experiment
from ui import state
from ui.your_data.uploads import Uploads


def uploads() -> Uploads:
    return state.kept("uploads", None, Uploads, lasting=True)


def awaited() -> Experiment | None:
    """The experiment of a link or a saved file, while its table has not been given."""
    experiment = state.current()
    return experiment if experiment.table and state.needs_table(experiment) else None


def latest_on_a_table() -> Experiment:
    """A look at another dataset must not lose what was chosen for the visitor's own."""
    with state.lab() as lab:
        current = lab.state.experiment
        return current if current.table else lab.state.on_table or current


def act(action: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
    """Call a method of `uploads()`, and share the experiment if that gives a new one."""
    before = uploads().loaded
    action(*arguments, **keywords)
    after = uploads().loaded
    if after is not before and after and after.table and after.experiment:
        if after.table is not state.table():
            state.set_table(after.table)
        state.set_current(after.experiment)


def receive(name: str, data: bytes) -> None:
    if experiment := awaited():
        act(uploads().receive_for, experiment, name, data)
    else:
        act(uploads().receive, name, data)


def start_afresh(name: str, data: bytes) -> None:
    state.set_current(Experiment())
    receive(name, data)


def showing(key: str, value: Any, change: Callable[[Any], None]) -> dict[str, Any]:
    """The keywords for a widget that shows `value`, and hands a new one to `change`."""
    # Setting a value that it has already would undo what the visitor is doing to it meanwhile.
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: act(change, st.session_state[key])}
