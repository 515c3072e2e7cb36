"""The form that makes a lesson: a widget for each part of the draft."""

from typing import Any

import streamlit as st

from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.figures.scene import VIEWS
from descentlab.lessons.budget import check_budget
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.drafts import Draft
from descentlab.lessons.goals import MEASURES, Goal, equal_to
from descentlab.lessons.lesson import CONTROLS, playable
from descentlab.training import turns
from descentlab.training.run import TrainingRun
from ui import widgets
from ui.lessons import lesson_files
from ui.make_lesson import lesson_draft
from ui.text import literal

_SIDES = {"at_least": "at least", "at_most": "at most"}
_MARKDOWN = (
    "Markdown, with equations between dollar signs. No images. "
    r"Write `\*` and `\$` for a plain star and dollar sign."
)


def finished_run(experiment: Experiment) -> TrainingRun:
    """Where the experiment ends as it stands, for the teacher to set a goal against."""
    run: TrainingRun | None = st.session_state.get("draft-run")
    if run is None or run.experiment != experiment:
        check_budget(playable(experiment), None)
        run = TrainingRun(experiment)
        with st.spinner("Training the experiment"):
            turns.finish(run)
        st.session_state["draft-run"] = run
    return run


def _bind(name: str, value: Any) -> dict[str, Any]:
    return widgets.bound(f"draft-{name}", value, lambda new: lesson_draft.change(**{name: new}))


def opener() -> None:
    def from_shelf() -> None:
        lesson_draft.start_from(("lesson", st.session_state["draft-source"]))
        lesson_files.close_opener()

    with lesson_files.opener("Edit a lesson", "tertiary"):
        st.caption("It takes the place of the form and of the Playground's experiment.")
        catalogue = load_catalogue().lessons
        st.menu_button(
            "One of the Lessons",
            catalogue,
            key="draft-source",
            format_func=lambda name: literal(catalogue[name].title),
            on_click=from_shelf,
        )
        lesson_files.file_or_link(lesson_draft.start_from)


def words(draft: Draft) -> None:
    def box(name: str) -> dict[str, Any]:
        return {"value": getattr(draft, name), **_bind(name, getattr(draft, name))}

    st.text_input("Title", max_chars=300, **box("title"))
    st.text_area("A few sentences", height=110, help=_MARKDOWN, **box("text"))
    st.text_input("A question to predict (optional)", **box("question"))
    st.text_area("Its choices, one a line", height=96, **box("choices"))
    st.number_input("Which choice is right", 1, 6, **box("answer"))
    st.text_area(
        "The explanation, for afterwards", height=110, help=_MARKDOWN, **box("explanation")
    )


def rules(draft: Draft, run: TrainingRun) -> None:
    experiment = run.experiment
    settings = [name for name in CONTROLS if name in SETTINGS and experiment.applies(name)]
    by_hand = ["weights", "points"] if experiment.applies("added") else ["weights"]
    for label, name, offered in (
        ("Students may change", "controls", [*settings, *by_hand]),
        ("Shown, but locked", "locked", settings),
    ):
        chosen = list(getattr(draft, name))
        _several(label, CONTROLS, offered, chosen, _bind(name, chosen))
    st.caption("Everything else is locked and hidden.")
    with st.container(horizontal=True):
        # A box that starts empty can be emptied again, so its value is set and not given.
        budget = _bind("budget", draft.budget)
        st.session_state.setdefault(budget["key"], draft.budget)
        st.number_input("Epoch budget", 1, 100_000, None, placeholder="None", **budget)
        position, view = list(VIEWS).index(draft.view), _bind("view", draft.view)
        st.selectbox("Opens on", VIEWS, position, VIEWS.__getitem__, **view)
    _goals(draft, run)
    if draft.compare or draft.timing:
        kept = "rival runs" if draft.compare else "timing button"
        leave_out = {"compare": (), "timing": False}
        st.button(f"Leave out the {kept}", on_click=lesson_draft.change, kwargs=leave_out)


def _several(
    label: str, labels: dict[str, str], offered: list[str], chosen: list[str], bound: Any
) -> None:
    # A choice made for an earlier experiment stays until the teacher takes it out.
    options = [name for name in labels if name in offered or name in chosen]
    st.multiselect(label, options, chosen, labels.__getitem__, wrap=True, **bound)


def _goals(draft: Draft, run: TrainingRun) -> None:
    def choose(measures: list[str]) -> None:
        kept = [goal for goal in lesson_draft.current().goal if goal.measure in measures]
        known = {goal.measure for goal in kept}
        lesson_draft.change(goal=[*kept, *(equal_to(run, m) for m in measures if m not in known)])

    offered = [name for name, measure in MEASURES.items() if measure.of(run) is not None]
    labels = {name: measure.label for name, measure in MEASURES.items()}
    chosen = list(dict.fromkeys(goal.measure for goal in draft.goal))
    bound = widgets.bound("draft-measures", chosen, choose)
    _several("The goal is about", labels, offered, chosen, bound)
    for position, goal in enumerate(draft.goal):
        _goal(position, goal)


def _goal(position: int, goal: Goal) -> None:
    measure, key = MEASURES[goal.measure], f"draft-goal-{position}-{goal.measure}"
    scale = 100 if measure.share else 1

    def change(side: str | None = None, value: float | None = None) -> None:
        goals = list(lesson_draft.current().goal)
        if position < len(goals) and (old := goals[position]).measure == goal.measure:
            bound = old.bound if value is None else float(f"{value / scale:.12g}")
            goals[position] = Goal(measure=old.measure, **{side or old.side: bound})
            lesson_draft.change(goal=goals)

    value = float(f"{goal.bound * scale:.12g}")
    with st.container(horizontal=True):
        side = widgets.bound(f"{key}-side", goal.side, change)
        st.selectbox(
            measure.label, _SIDES, list(_SIDES).index(goal.side), _SIDES.__getitem__, **side
        )
        label, low, high = ("Per cent", 0.0, 100.0) if measure.share else ("Value", None, None)
        number = widgets.bound(f"{key}-bound", value, lambda new: change(value=new))
        st.number_input(label, low, high, value, 1.0 if measure.share else None, "%g", **number)
