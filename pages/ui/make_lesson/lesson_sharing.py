"""A teacher's new lesson: where it starts, and its link and file."""

import os
import re
from urllib.parse import urljoin, urlsplit

import streamlit as st

from descentlab.errors import InputError
from descentlab.experiment.defaults import MODELS
from descentlab.lessons.drafts import Draft
from descentlab.lessons.files import file_name, pack, write_lesson
from descentlab.lessons.goals import MEASURES, judge
from descentlab.lessons.lesson import Lesson
from descentlab.sharing.links import JOIN_VARIABLE
from descentlab.training.metrics import TWO_CLASS_METRICS
from descentlab.training.run import TrainingRun
from ui.text import show_error

_LONG_LINK = 8000  # characters; many web servers refuse more
# A mistake names a field of the lesson file, which the form calls something else.
_BOXES = {
    "text": "A few sentences",
    "explanation": "The explanation",
    "question.text": "The question",
    "question.choices": "The choices",
    "question.answer": "Which choice is right",
    "locked": "Shown, but locked",
    "goal.measure": "The goal",
    "experiment": "In the Playground",
}


def starting_point(run: TrainingRun) -> None:
    e, shape = run.experiment, "-".join(map(str, run.network.sizes))
    ends = [
        f"{measure.label.replace('T', 't', 1)} {value:{measure.style}}"
        for name, measure in MEASURES.items()
        if name.startswith(("train", "test"))
        and name not in TWO_CLASS_METRICS
        and (value := measure.of(run)) is not None
    ]
    ending = "it diverges" if run.diverged else f"it ends with {', '.join(ends)}"
    with st.container(border=True):
        st.markdown(
            f"Students start from the Playground's experiment: **{e.entry.label}**, "
            f"{MODELS[e.model].label.lower()} {shape}, {run.plan.epochs:,} epochs. "
            f"As it stands, {ending}."
        )
        st.page_link("playground.py", label="Change it in the Playground", icon=":material/tune:")


def share(lesson: Lesson, run: TrainingRun) -> None:
    link, text = f"{_lessons_page()}?shared={pack(lesson)}", write_lesson(lesson)
    if judge(lesson.goal, run).met:
        st.warning("The goal is met before students change anything.")
    elif not lesson.controls:
        st.warning("Students can change nothing, so they cannot reach the goal.")
    # A click here sends what is still being typed. A download button would miss those words.
    if st.button("Get the link and the file", type="primary"):
        _hand_out(lesson, link, text)
    if words := "\n\n".join(filter(None, (lesson.text, lesson.explanation))):
        st.caption("Your words, as students see them")
        st.container(border=True).markdown(words)


@st.dialog("Share your lesson")
def _hand_out(lesson: Lesson, link: str, text: str) -> None:
    st.code(link, language=None)
    if urlsplit(link).hostname in ("127.0.0.1", "localhost"):
        st.info(
            "This link opens on this computer only. For students' own devices, start the app with "
            "`descentlab --classroom`, or give them the file."
        )
    if len(link) > _LONG_LINK:
        st.warning("Some servers refuse a link this long. The file will work.")
    with st.container(horizontal=True):
        st.link_button("Try it as a student", link, type="primary")
        st.download_button(
            "Download the file",
            text,
            file_name(lesson.title, suffix=".toml"),
            "application/toml",
            on_click="ignore",
        )
    st.caption(
        "Nothing is kept on the server. Keep the file or the link, to mark homework with "
        "`descentlab check FILE FOLDER`."
    )


def unfinished(draft: Draft, error: InputError) -> None:
    if draft.title.strip() and draft.goal:
        place, _, complaint = str(error).partition(": ")
        box = _BOXES.get(re.sub(r"\.\d+", "", place))
        show_error(f"{box}: {complaint}" if box else error)
    else:
        st.info("Give the lesson a title and a goal, and you can share it.")


def _lessons_page() -> str:
    """In a classroom the teacher's own address is loopback, which is no use to students."""
    here = st.context.url or ""
    if JOIN_VARIABLE in os.environ:
        here = urljoin(os.environ[JOIN_VARIABLE], urlsplit(here).path)
    return urljoin(here.rstrip("/"), "lessons")
