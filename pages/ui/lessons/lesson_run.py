"""A lesson's controls and its live run."""

from dataclasses import replace

import streamlit as st

from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.figures.scene import Permissions
from descentlab.lessons.checker import replay
from descentlab.lessons.goals import Verdict
from descentlab.lessons.visits import Visit
from ui import state
from ui.controls import Controls
from ui.lessons import lesson_state
from ui.player import player
from ui.text import literal

_IN_A_ROW, _ROW_HEIGHT, _HEADER_HEIGHT = 4, 84, 80


def _shown(visit: Visit) -> list[str]:
    names = (*visit.lesson.controls, *visit.lesson.locked)
    return [name for name in names if name in SETTINGS and visit.experiment.applies(name)]


def controls(visit: Visit) -> None:
    lesson = visit.lesson
    widgets = Controls(
        visit.experiment,
        lambda edited: lesson_state.keep(visit.edited(edited)),
        key="setting-in-lesson",
        locked=lesson.locked,
        budget=lesson.budget,
    )
    with st.grid(_IN_A_ROW, min_column_width=150, gap=("xsmall", "medium")) as grid:
        for name in _shown(visit):
            with grid.cell(column_span=2 if name == "features" else 1):
                widgets.show([name])


def play(visit: Visit) -> Verdict | None:
    """Show the run, and give its verdict once the student has seen the end."""
    lesson, cells = visit.lesson, len(_shown(visit)) + ("features" in _shown(visit))

    def on_edit(edited: Experiment) -> None:
        try:
            lesson_state.keep(visit.edited(edited))
        except InputError as error:
            st.toast(literal(str(error)))

    rivals = lesson.rivals
    try:
        showing = player(
            [visit.experiment, *(experiment for _, experiment in rivals)],
            # A new key starts the player afresh, which is how a prediction sets it going.
            key=f"lesson-player-{hash(visit.source)}-{visit.prediction}",
            names=["Yours", *(label for label, _ in rivals)] if rivals else (),
            view=lesson.view,
            paused=visit.waiting or visit.by_hand,
            reveal=st.session_state.pop("just-predicted", False),
            permissions=Permissions(
                points="points" in lesson.controls,
                weights="weights" in lesson.controls,
                layers="hidden" in lesson.controls and visit.experiment.applies("hidden"),
            ),
            on_edit=on_edit,
            rerun_at_end=True,
            reserve=_HEADER_HEIGHT + _ROW_HEIGHT * -(-cells // _IN_A_ROW),
        )
    except InputError as error:
        lesson_state.refuse_settings(error, visit.source)
    if not (visit.by_hand or showing.ended):
        return None
    assessment = replay(lesson.goal, visit.experiment)
    if assessment.sentence:
        st.info(literal(assessment.sentence))
    return assessment.strict


def ways_out(visit: Visit) -> None:
    start = replace(visit, experiment=visit.lesson.experiment)
    st.button(
        "Reset", size="small", disabled=visit == start, on_click=lesson_state.keep, args=(start,)
    )
    if st.button("Open in Playground", size="small"):
        state.open_in_playground(visit.experiment)
