"""A teacher's new lesson: where it starts, and its link and file."""

import os
from functools import partial
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import streamlit as st

from descentlab.errors import InputError
from descentlab.experiment.defaults import MODELS
from descentlab.experiment.editing import start_over
from descentlab.lessons.drafts import LABELS, Draft
from descentlab.lessons.files import file_name, pack, write_lesson
from descentlab.lessons.goals import MEASURES, judge
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.review import continuation, view_mistake
from descentlab.live.screens.drafting import DraftScreen
from descentlab.live.screens.lesson_words import preview_html
from descentlab.live.screens.lessons import LessonScreen
from descentlab.sharing.links import JOIN_VARIABLE
from descentlab.training.metrics import TWO_CLASS_METRICS
from descentlab.training.run import TrainingRun
from ui import state
from ui.text import literal, show_error

_LONG_LINK = 8000  # characters; many web servers refuse more
_SHOW_HTML = Path(__file__).parents[2].joinpath("static", "show_html.js").read_text("utf-8")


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
        if continued := continuation(e, lambda _: run.dataset):
            st.warning(literal(continued))
            again = partial(state.set_current, start_over(e))
            st.button("Use its last settings from the start", on_click=again)
        st.page_link("playground.py", label="Change it in the Playground", icon=":material/tune:")


def share(lesson: Lesson, run: TrainingRun) -> None:
    if mistake := view_mistake(lesson):
        raise InputError(f"{LABELS['view']}: {mistake}")
    write_lesson(lesson)  # refuses one that is too large, before a button offers it
    packed, doubt = pack(lesson), _doubt(lesson, run)
    if doubt:
        st.warning(doubt)
    # A click here sends what is still being typed. A link or a download would miss those words.
    with st.container(horizontal=True):
        if st.button("Get the link and the file", type="primary"):
            _hand_out(lesson, f"{_lessons_page()}?shared={packed}", doubt)
        if st.button("Try it as a student"):
            _try(packed)
    st.caption("Your words, as students see them")
    with st.container(border=True):
        # Not st.html, whose filter drops MathML.
        st.components.v2.component("lesson_words", js=_SHOW_HTML, isolate_styles=False)(
            key="lesson-words", data=preview_html(lesson)
        )


def _doubt(lesson: Lesson, run: TrainingRun) -> str:
    if judge(lesson.goal, run).met:
        return "The goal is met before students change anything."
    return "" if lesson.controls else "Students can change nothing, so they cannot reach the goal."


def _try(packed: str) -> None:
    with state.lab() as lab:
        form, lessons = lab.screens["make-a-lesson"], lab.screens["lessons"]
        assert isinstance(form, DraftScreen) and isinstance(lessons, LessonScreen)
        form.tried = "shared", packed
        lessons.begin_anew(form.tried)
    st.switch_page("lessons.py")


@st.dialog("Share your lesson")
def _hand_out(lesson: Lesson, link: str, doubt: str) -> None:
    if doubt:
        st.warning(doubt)
    st.code(link, language=None)
    if urlsplit(link).hostname in ("127.0.0.1", "localhost"):
        st.info(
            "This link opens on this computer only. For students' own devices, start the app with "
            "`descentlab --classroom`, or give them the file."
        )
    if len(link) > _LONG_LINK:
        st.warning("Some servers refuse a link this long. The file will work.")
    if lesson.marked:
        _download("Download your file, with the answers", lesson, "teacher")
        _download("Download the students' file", lesson.student_copy())
        keep = "The link and the students' file hold no answers. Keep your own file"
    else:
        _download("Download the file", lesson)
        keep = "Keep the file or the link"
    st.caption(f"Nothing is kept on the server. {keep}: **Mark homework** needs it.")


def _download(label: str, lesson: Lesson, whose: str = "") -> None:
    name = file_name(whose, lesson.title, suffix=".toml")
    st.download_button(label, write_lesson(lesson), name, "application/toml", on_click="ignore")


def unfinished(draft: Draft, error: InputError) -> None:
    if draft.title.strip() and draft.goal:
        show_error(error)
    else:
        st.info("Give the lesson a title and a goal, and you can share it.")


def _lessons_page() -> str:
    """In a classroom the teacher's own address is loopback, which is no use to students."""
    here = st.context.url or ""
    if JOIN_VARIABLE in os.environ:
        here = urljoin(os.environ[JOIN_VARIABLE], urlsplit(here).path)
    return urljoin(here.rstrip("/"), "lessons")
