"""The form that makes a lesson. It gives the fields of a lesson file, not yet validated."""

from typing import Any

import streamlit as st

from descentlab.lessons.budget import check_budget
from descentlab.lessons.goals import MEASURES, equal_to
from descentlab.lessons.lesson import CONTROLS, playable
from descentlab.training import turns
from descentlab.training.experiment import SETTINGS, Experiment
from descentlab.training.run import Run
from descentlab.views.scene import VIEWS
from ui import state

_SIDES = {"at_least": "at least", "at_most": "at most"}


def _kept(name: str) -> dict[str, Any]:
    """A teacher goes back and forth to the Playground while writing."""
    key = f"draft-{name}"
    if state.unsettled() and key in st.session_state:
        st.session_state[key] = st.session_state[key]
    return {"key": key, "persist_state": "session"}


def finished_run(experiment: Experiment) -> Run:
    """Where the experiment ends as it stands, for the teacher to set a goal against."""
    run: Run | None = st.session_state.get("draft-run")
    if run is None or run.experiment != experiment:
        check_budget(playable(experiment), None)
        run = Run(experiment)
        with st.spinner("Training the experiment"):
            turns.finish(run)
        st.session_state["draft-run"] = run
    return run


def words() -> dict[str, Any]:
    markdown = "Markdown, with equations between dollar signs. No images."
    fields: dict[str, Any] = {
        "title": st.text_input("Title", max_chars=300, **_kept("title")),
        "text": st.text_area("A few sentences", height=110, help=markdown, **_kept("text")),
    }
    question = st.text_input("A question to predict (optional)", **_kept("question"))
    lines = st.text_area("Its choices, one a line", height=96, **_kept("choices")).splitlines()
    choices = [line for line in lines if line.strip()]
    answer = st.number_input("Which choice is right", 1, 6, **_kept("answer"))
    if question or choices:
        fields["question"] = {"text": question, "choices": choices, "answer": answer}
    fields["explanation"] = st.text_area(
        "The explanation, for afterwards", height=110, help=markdown, **_kept("explanation")
    )
    return fields


def rules(run: Run) -> dict[str, Any]:
    experiment = run.experiment
    settings = [name for name in CONTROLS if name in SETTINGS and experiment.applies(name)]
    by_hand = ["weights", "points"] if experiment.applies("added") else ["weights"]
    controls = _several("Students may change", "controls", [*settings, *by_hand], CONTROLS)
    locked = _several("Shown, but locked", "locked", settings, CONTROLS)
    st.caption("Everything else is locked and hidden.")
    with st.container(horizontal=True):
        budget = st.number_input(
            "Epoch budget", 1, 100_000, None, placeholder="None", **_kept("budget")
        )
        view = st.selectbox("Opens on", VIEWS, format_func=VIEWS.__getitem__, **_kept("view"))
    offered = [name for name, measure in MEASURES.items() if measure.of(run) is not None]
    labels = {name: measure.label for name, measure in MEASURES.items()}
    measures = _several("The goal is about", "measures", offered, labels)
    goals = [_goal(run, measure) for measure in measures]
    return {"controls": controls, "locked": locked, "budget": budget, "view": view, "goal": goals}


def _several(label: str, name: str, offered: list[str], labels: dict[str, str]) -> list[str]:
    # A choice made for an earlier experiment stays until the teacher takes it out.
    kept = _kept(name)
    options = [n for n in labels if n in offered or n in st.session_state.get(kept["key"], ())]
    return st.multiselect(label, options, format_func=labels.__getitem__, wrap=True, **kept)


def _goal(run: Run, measure: str) -> dict[str, Any]:
    side, bound, start = _kept(f"{measure}-side"), _kept(f"{measure}-bound"), equal_to(run, measure)
    st.session_state.setdefault(side["key"], "at_most" if start.at_least is None else "at_least")
    st.session_state.setdefault(bound["key"], start.bound)
    label = MEASURES[measure].label
    with st.container(horizontal=True):
        chosen = st.selectbox(label, _SIDES, format_func=_SIDES.__getitem__, **side)
        about = "Share, from 0 to 1" if MEASURES[measure].share else "Value"
        return {"measure": measure, chosen: st.number_input(about, format="%g", **bound)}
