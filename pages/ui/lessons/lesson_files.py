"""A lesson coming in as a file or a link, and a result going out."""

import re
from collections.abc import Callable
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from descentlab.errors import InputError
from descentlab.lessons.files import pack, read_lesson
from descentlab.lessons.results import MAX_NAME, Result, write_result
from descentlab.lessons.visits import Source, Visit, source_of_link
from ui.text import show_error


def file_name(*words: str, suffix: str) -> str:
    return ("-".join(re.findall(r"\w+", " ".join(words).lower()))[:100] or "lesson") + suffix


def opener(label: str, kind: Literal["secondary", "tertiary"] = "secondary") -> DeltaGenerator:
    """A pop-up for choosing a lesson. It covers the page, so it closes once one is taken."""
    return st.popover(label, size="small", type=kind, key="lesson-opener", on_change="rerun")


def close_opener() -> None:
    st.session_state.update({"lesson-opener": False, "lesson-pasted": ""})


def file_or_link(take: Callable[[Source], None]) -> None:
    """`take` gets the lesson that is given, and may refuse it with InputError."""

    def opened(key: str, read: Callable[..., Source]) -> None:
        if given := st.session_state[key]:
            try:
                take(read(given))
                close_opener()
            except InputError as error:
                name = getattr(given, "name", "The link")
                st.session_state["lesson-unopened"] = f"{name}: {error}"

    st.file_uploader(
        "A lesson file",
        max_upload_size=1,
        key="lesson-upload",
        on_change=opened,
        args=("lesson-upload", lambda file: ("shared", pack(read_lesson(file.getvalue())))),
    )
    pasted = ("lesson-pasted", source_of_link)
    st.text_input("Or a lesson's link", key="lesson-pasted", on_change=opened, args=pasted)
    if refusal := st.session_state.pop("lesson-unopened", None):
        show_error(refusal)


def hand_in(visit: Visit) -> None:
    with st.popover("Hand in", size="small"):
        known = st.session_state.get("student", "")
        typed = st.text_input("Your name", known, MAX_NAME, key="student-name", live="50ms")
        student = st.session_state["student"] = typed.strip()
        title = visit.lesson.title
        result = Result(
            student=student, lesson=title, prediction=visit.prediction, experiment=visit.experiment
        )
        st.download_button(
            "Download your result",
            write_result(result),
            file_name(title, student, suffix=".json"),
            "application/json",
            icon=":material/download:",
            disabled=not student,
            on_click="ignore",
        )
        st.caption("It holds the settings on screen, for your teacher to replay.")
