"""The lesson that a teacher is writing. The address bar holds it, so a reload loses nothing."""

from typing import Any

import streamlit as st

from descentlab.errors import InputError
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.drafts import Draft
from descentlab.lessons.visits import Source, begin
from ui import state

LINK_KEY = "draft"


def current() -> Draft:
    draft: Draft = st.session_state.get("draft") or Draft()
    return draft


def change(**fields: Any) -> None:
    st.session_state["draft"] = current().changed(**fields)


def start_from(source: Source) -> None:
    lesson = begin(source, load_catalogue().lessons).lesson
    st.session_state["draft"] = Draft.of(lesson)
    state.set_current(lesson.experiment)


def sync_link() -> Draft:
    """Take the draft from a new address, or write the current one into the address."""
    if state.link_changed() and LINK_KEY in st.query_params:
        try:
            st.session_state["draft"] = Draft.unpacked(st.query_params[LINK_KEY])
        except InputError as error:
            state.refuse_link(error)
    draft = current()
    state.sync_link({LINK_KEY: "" if draft == Draft() else draft.packed()})
    return draft
