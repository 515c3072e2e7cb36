"""What a lesson says: its text, its question, how the goal stands, and the explanation."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from descentlab.lessons.goals import Verdict
from descentlab.lessons.lesson import Lesson, Question
from descentlab.lessons.timing import ELEMENTS, time_both
from descentlab.lessons.visits import Visit
from descentlab.training import turns
from ui.lessons import lesson_state
from ui.text import literal, show_error


def mistakes(found: Sequence[str]) -> None:
    if found:
        with st.expander(f"Lesson files with a mistake: {len(found)}", icon=":material/warning:"):
            for mistake in found:
                show_error(mistake)


def introduction(visit: Visit) -> None:
    lesson = visit.lesson
    st.subheader(literal(lesson.title), anchor=False)
    st.markdown(lesson.text)
    if lesson.question:
        _question(visit, lesson.question)
    if lesson.timing:
        _timing()


def _question(visit: Visit, question: Question) -> None:
    if visit.prediction:
        st.markdown(f"{question.text}  \nYou said: **{question.choices[visit.prediction - 1]}**")
        return

    def predict(position: int) -> None:
        lesson_state.keep(replace(visit, prediction=position))
        st.session_state["just-predicted"] = True

    # Buttons, because an arrow key would choose a radio button on its way to another.
    with st.container(key="prediction", gap="xxsmall"):
        st.markdown(f"**Predict:** {question.text}")
        for position, choice in enumerate(question.choices, 1):
            label = f"{'ABCDEF'[position - 1]}) {choice}"
            key = f"prediction-{hash(visit.source)}-{position}"
            st.button(label, key, on_click=predict, args=(position,), width="stretch", size="small")


def _timing() -> None:
    if st.button(f"Time a sum of {ELEMENTS:,} numbers", icon=":material/timer:", size="small"):
        with turns.turn():
            st.session_state["lesson-timing"] = time_both()
    if timing := st.session_state.get("lesson-timing"):
        st.markdown(
            f"`c[i] = a[i] + b[i]` in a loop: {timing.loop * 1e6:,.0f} µs  \n"
            f"`c = a + b`: {timing.vector * 1e6:,.1f} µs, "
            f"**{timing.loop / timing.vector:,.0f} times as fast**"
        )


def goals(lesson: Lesson, verdict: Verdict | None) -> None:
    """Without a verdict the run has not ended yet."""
    standing = ":gray-badge[checked when the run ends]"
    if verdict and verdict.met:
        standing = ":green-badge[:material/check: Met]"
    elif verdict:
        standing = f":orange-badge[{'The run diverged' if verdict.diverged else 'Not yet'}]"
    budget = f", within {lesson.budget:,} epochs" if lesson.budget else ""
    lines = [f"**Goal**{budget} {standing}"]
    for goal in lesson.goal:
        if verdict is None or verdict.diverged:
            lines.append(f":gray[:material/radio_button_unchecked:] {goal.wording}")
            continue
        mark = ":orange[:material/close:]" if goal in verdict.missed else ":green[:material/check:]"
        lines.append(f"{mark} {goal.wording} (got **{goal.show(verdict.values[goal.measure])}**)")
    st.container(border=True, key="lesson-goal").markdown("  \n".join(lines))


def explanation(visit: Visit, solved: bool) -> None:
    """It opens when the goal is met. Someone who has predicted and is stuck may open it sooner."""
    lesson, question = visit.lesson, visit.lesson.question
    if not (visit.prediction or solved if question else lesson.explanation):
        return
    key = f"explanation-{hash(visit.source)}-{solved}"
    with st.expander("Explanation" if solved else "Stuck? See the explanation", solved, key=key):
        if question:
            opening = "You predicted it" if visit.prediction == question.answer else "The answer"
            st.markdown(f"**{opening}:** {question.choices[question.answer - 1]}")
        st.markdown(lesson.explanation)
