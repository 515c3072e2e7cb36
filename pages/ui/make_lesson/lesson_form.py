"""The form that makes a lesson: a widget for each part of the draft."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.figures.scene import VIEWS
from descentlab.lessons.budget import check_budget
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.drafts import Draft
from descentlab.lessons.files import read_lesson
from descentlab.lessons.goals import MEASURES, Goal, equal_to
from descentlab.lessons.lesson import CONTROLS, Lesson, playable
from descentlab.lessons.progress import begin, source_of_link
from descentlab.training.run import TrainingRun
from ui import state
from ui.mirrored import mirrored
from ui.text import literal, show_error

_SIDES = {"at_least": "at least", "at_most": "at most"}
_MARKDOWN = (
    "Markdown, with equations between dollar signs. No images. "
    r"Write `\*` and `\$` for a plain star and dollar sign."
)


def draft() -> Draft:
    with state.lab() as lab:
        return lab.state.draft


def finished_run(experiment: Experiment) -> TrainingRun:
    """Where the experiment ends as it stands, for the teacher to set a goal against."""

    def start() -> TrainingRun:
        state.dataset(playable(experiment))
        check_budget(experiment, None)
        return state.start_run(experiment)

    run = state.kept("draft run", experiment, start)
    if run.status == "running":
        state.wait_for(run.to_the_end(), "Training the experiment")
    return run


def _change(**fields: Any) -> None:
    with state.lab() as lab:
        lab.state.draft = lab.state.draft.changed(**fields)


def _field(name: str, widget: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    value = getattr(draft(), name)
    draw = partial(widget, *arguments, value=value, **options)
    mirrored(f"draft-{name}", value, draw, lambda new: _change(**{name: new}))


def opener() -> None:
    """A pop-up for choosing a lesson. It covers the page, so it closes once one is taken."""
    catalogue = load_catalogue().lessons

    def edit(key: str, read: Callable[[Any], Lesson]) -> None:
        if not (given := st.session_state[key]):
            return
        try:
            lesson = read(given)
        except InputError as error:
            st.session_state["lesson-unopened"] = f"{getattr(given, 'name', 'The link')}: {error}"
            return
        with state.lab() as lab:
            lab.state.draft, lab.state.experiment = Draft.of(lesson), lesson.experiment
        st.session_state.update({"lesson-opener": False, "lesson-pasted": ""})

    with st.popover(
        "Edit a lesson", size="small", type="tertiary", key="lesson-opener", on_change="rerun"
    ):
        st.caption("It takes the place of the form and of the Playground's experiment.")
        st.menu_button(
            "One of the Lessons",
            catalogue,
            key="draft-source",
            format_func=lambda name: literal(catalogue[name].title),
            on_click=partial(edit, "draft-source", catalogue.__getitem__),
        )
        from_file = partial(edit, "lesson-upload", lambda file: read_lesson(file.getvalue()))
        st.file_uploader(
            "A lesson file", max_upload_size=1, key="lesson-upload", on_change=from_file
        )
        from_link = partial(
            edit, "lesson-pasted", lambda url: begin(source_of_link(url), catalogue).lesson
        )
        st.text_input("Or a lesson's link", key="lesson-pasted", on_change=from_link)
        if refusal := st.session_state.pop("lesson-unopened", None):
            show_error(refusal)


def words() -> None:
    _field("title", st.text_input, "Title", max_chars=300)
    _field("text", st.text_area, "A few sentences", height=110, help=_MARKDOWN)
    _field("question", st.text_input, "A question to predict (optional)")
    _field("choices", st.text_area, "Its choices, one a line", height=96)
    _field("answer", st.number_input, "Which choice is right", 1, 6)
    _field("hint", st.text_input, "A hint (optional)")
    _field(
        "explanation", st.text_area, "The explanation, for afterwards", height=110, help=_MARKDOWN
    )


def rules(run: TrainingRun) -> None:
    experiment, now = run.experiment, draft()
    settings = [name for name in CONTROLS if name in SETTINGS and experiment.applies(name)]
    by_hand = ["weights", "points"] if experiment.applies("added") else ["weights"]
    free, locked = list(now.controls), list(now.locked)
    _several(
        "Students may change", CONTROLS, [*settings, *by_hand], free, lambda c: _change(controls=c)
    )
    _several("Shown, but locked", CONTROLS, settings, locked, lambda c: _change(locked=c))
    st.caption("Everything else is locked and hidden.")
    with st.container(horizontal=True):
        budget = partial(st.number_input, "Epoch budget (0 for none)", 0, 100_000, now.budget or 0)
        mirrored("draft-budget", now.budget or 0, budget, lambda most: _change(budget=most or None))
        view = partial(st.selectbox, "Opens on", VIEWS, list(VIEWS).index(now.view), VIEWS.get)
        mirrored("draft-view", now.view, view, lambda name: _change(view=name))
    _goals(run)
    if now.compare or now.timing:
        kept = "rival runs" if now.compare else "timing button"
        st.button(f"Leave out the {kept}", on_click=partial(_change, compare=(), timing=False))


def _several(
    label: str,
    labels: dict[str, str],
    offered: list[str],
    chosen: list[str],
    take: Callable[[list[str]], None],
) -> None:
    # A choice made for an earlier experiment stays until the teacher takes it out.
    options = [name for name in labels if name in offered or name in chosen]
    draw = partial(st.multiselect, label, options, chosen, labels.__getitem__, wrap=True)
    mirrored(f"draft-{label}", chosen, draw, take)


def _goals(run: TrainingRun) -> None:
    def choose(measures: list[str]) -> None:
        kept = [goal for goal in draft().goal if goal.measure in measures]
        known = {goal.measure for goal in kept}
        _change(goal=[*kept, *(equal_to(run, m) for m in measures if m not in known)])

    offered = [name for name, measure in MEASURES.items() if measure.of(run, None) is not None]
    labels = {name: measure.label for name, measure in MEASURES.items()}
    chosen = list(dict.fromkeys(goal.measure for goal in draft().goal))
    _several("The goal is about", labels, offered, chosen, choose)
    for position, goal in enumerate(draft().goal):
        _goal(position, goal)


def _goal(position: int, goal: Goal) -> None:
    measure, key = MEASURES[goal.measure], f"draft-goal-{position}-{goal.measure}"
    scale = 100 if measure.share else 1

    def change(side: str | None = None, value: float | None = None) -> None:
        goals = list(draft().goal)
        old = goals[position]
        bound = old.bound if value is None else float(f"{value / scale:.12g}")
        goals[position] = Goal(measure=old.measure, **{side or old.side: bound})
        _change(goal=goals)

    value = float(f"{goal.bound * scale:.12g}")
    label, low, high = ("Per cent", 0.0, 100.0) if measure.share else ("Value", None, None)
    with st.container(horizontal=True):
        side = partial(
            st.selectbox, measure.label, _SIDES, list(_SIDES).index(goal.side), _SIDES.get
        )
        mirrored(f"{key}-side", goal.side, side, change)
        number = partial(
            st.number_input, label, low, high, value, 1.0 if measure.share else None, "%g"
        )
        mirrored(f"{key}-bound", value, number, lambda new: change(value=new))
