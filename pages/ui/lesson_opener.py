"""A pop-up for choosing a lesson: one of the Lessons, a file or a link."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from descentlab.errors import InputError
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.files import read_lesson
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.progress import begin, source_of_link
from ui.text import literal, show_error


def lesson_opener(label: str, about: str, take: Callable[[Lesson], None], **look: Any) -> None:
    """It covers the page, so it closes once a lesson is taken."""
    catalogue = load_catalogue().lessons

    def chosen(key: str, read: Callable[[Any], Lesson]) -> None:
        if not (given := st.session_state[key]):
            return
        try:
            take(read(given))
        except InputError as error:
            st.session_state["lesson-unopened"] = f"{getattr(given, 'name', 'The link')}: {error}"
            return
        st.session_state.update({"lesson-opener": False, "lesson-pasted": ""})

    with st.popover(label, key="lesson-opener", on_change="rerun", **look):
        st.caption(about)
        st.menu_button(
            "One of the Lessons",
            catalogue,
            key="lesson-listed",
            format_func=lambda name: literal(catalogue[name].title),
            on_click=partial(chosen, "lesson-listed", catalogue.__getitem__),
        )
        from_file = partial(chosen, "lesson-upload", lambda file: read_lesson(file.getvalue()))
        st.file_uploader(
            "A lesson file", max_upload_size=1, key="lesson-upload", on_change=from_file
        )
        from_link = partial(
            chosen, "lesson-pasted", lambda url: begin(source_of_link(url), catalogue).lesson
        )
        st.text_input("Or a lesson's link", key="lesson-pasted", on_change=from_link)
        if refusal := st.session_state.pop("lesson-unopened", None):
            show_error(refusal)
