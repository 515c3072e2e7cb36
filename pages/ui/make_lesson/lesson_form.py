"""The form that makes a lesson: a widget for each part of the draft."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.figures.scene import VIEWS
from descentlab.lessons.budget import check_budget
from descentlab.lessons.drafts import LABELS, Draft, DraftQuestion
from descentlab.lessons.goals import MEASURES, Goal, equal_to
from descentlab.lessons.lesson import CONTROLS, MAX_QUESTIONS, Lesson, playable
from descentlab.lessons.review import fitting_views
from descentlab.training.run import TrainingRun
from ui import state
from ui.lesson_opener import lesson_opener
from ui.mirrored import mirrored

_SIDES = {"at_least": "at least", "at_most": "at most"}
_MARKDOWN = (
    "Markdown, with equations between dollar signs. No images. "
    r"Write `\$` for a plain dollar sign."
)


def draft() -> Draft:
    with state.lab() as lab:
        return lab.state.draft


def trial(experiment: Experiment) -> TrainingRun:
    """The experiment's run as it stands, for the teacher to set a goal against its end."""

    def start() -> TrainingRun:
        state.dataset(playable(experiment))
        check_budget(experiment, None)
        return state.start_run(experiment)

    return state.kept("draft run", experiment, start)


def _change(**fields: Any) -> None:
    with state.lab() as lab:
        lab.state.draft = lab.state.draft.changed(**fields)


def _field(name: str, widget: Callable[..., Any], note: str = "", **options: Any) -> None:
    value = getattr(draft(), name)
    draw = partial(widget, LABELS[name] + note, value=value, **options)
    mirrored(f"draft-{name}", value, draw, lambda new: _change(**{name: new}))


def opener() -> None:
    def edit(lesson: Lesson) -> None:
        with state.lab() as lab:
            lab.state.draft, lab.state.experiment = Draft.of(lesson), lesson.experiment

    about = "It takes the place of the form and of the Playground's experiment."
    lesson_opener("Edit a lesson", about, edit, size="small", type="tertiary")


def words() -> None:
    _field("title", st.text_input, max_chars=300)
    _field("text", st.text_area, height=110, help=_MARKDOWN)
    questions = draft().questions
    for position in range(len(questions)):
        _question(position)
    more = partial(_change_questions, lambda now: [*now, DraftQuestion()][:MAX_QUESTIONS])
    st.button("Add a question", on_click=more, disabled=len(questions) == MAX_QUESTIONS)
    _field("written", st.text_input, " (optional)", max_chars=300)
    _field("hint", st.text_area, " (optional)", height=68)
    _field("explanation", st.text_area, height=110, help=_MARKDOWN)


def _change_questions(change: Callable[[list[DraftQuestion]], list[DraftQuestion]]) -> None:
    _change(questions=change(list(draft().questions)) or [DraftQuestion()])


def _question(position: int) -> None:
    questions = draft().questions
    asked, several = questions[position], len(questions) > 1

    def box(part: str, widget: Callable[..., Any], note: str = "", **options: Any) -> None:
        def take(new: object) -> None:
            _change_questions(
                lambda now: [
                    q.model_copy(update={part: new}) if i == position else q
                    for i, q in enumerate(now)
                ]
            )

        value, label = getattr(asked, part), LABELS[f"question.{part}"]
        label += f" (question {position + 1})" if several else note
        draw = partial(widget, label, value=value, **options)
        mirrored(f"draft-question-{position}-{part}", value, draw, take)

    with st.container(border=several):
        box("text", st.text_input, " (optional)", max_chars=300)
        box("choices", st.text_area, height="content")
        box("answer", st.number_input, min_value=1, max_value=6)
        if several:
            rest = partial(_change_questions, lambda now: now[:position] + now[position + 1 :])
            st.button(f"Remove question {position + 1}", size="small", on_click=rest)


def rules(run: TrainingRun) -> None:
    experiment, now = run.experiment, draft()
    settings = [name for name in CONTROLS if name in SETTINGS and experiment.applies(name)]
    by_hand = ["weights", "points"] if experiment.applies("added") else ["weights"]
    free, locked = list(now.controls), list(now.locked)
    _several(
        LABELS["controls"], CONTROLS, [*settings, *by_hand], free, lambda c: _change(controls=c)
    )
    _several(LABELS["locked"], CONTROLS, settings, locked, lambda c: _change(locked=c))
    st.caption(
        "Everything else is locked and hidden. Starting weights, learning rate and standardising "
        "follow a student's choices if they are hidden and at their defaults."
    )
    with st.container(horizontal=True):
        label = f"{LABELS['budget']} (0 for none)"
        budget = partial(st.number_input, label, 0, 100_000, now.budget or 0)
        mirrored("draft-budget", now.budget or 0, budget, lambda most: _change(budget=most or None))
        fitting = fitting_views(run)
        views = [name for name in VIEWS if name in fitting or name == now.view]
        view = partial(st.selectbox, LABELS["view"], views, views.index(now.view), VIEWS.get)
        mirrored("draft-view", now.view, view, lambda name: _change(view=name))
    _goals(run)
    _field("own_data", st.checkbox, help="The student's ID sets the rows and their split.")
    _field("marked", st.checkbox, help="You get one file to mark with, and students another.")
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
    _several(LABELS["goal"], labels, offered, chosen, choose)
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
