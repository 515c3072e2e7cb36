"""For a teacher: turn the current experiment into a lesson, and share it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from descentlab.errors import InputError
from ui import state
from ui.make_lesson import lesson_form, lesson_sharing
from ui.text import show_error


def heading(text: str) -> DeltaGenerator:
    """A column's heading, in a row with room for a button."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.subheader(text, anchor=False)
    return row


experiment = state.current()
try:
    run = lesson_form.trial(experiment)
except InputError as error:
    show_error(f"This experiment cannot be a lesson: {error}")
    st.page_link("playground.py", label="Change it in the Playground", icon=":material/tune:")
    st.stop()

words, rules, sharing = st.columns(3, gap="medium")
with words:
    with heading("1. Your words"):
        lesson_form.opener()
    lesson_form.words()
with rules:
    with heading("2. The task"):  # in the column, a progress bar would have the form made anew
        if run.status == "running":
            state.wait_for(run.to_the_end(), "Training the experiment")
    lesson_form.rules(run)
with sharing:
    draft = lesson_form.draft()
    heading("3. Share it")
    lesson_sharing.starting_point(run)
    try:
        lesson_sharing.share(draft.lesson(experiment), run)
    except InputError as error:
        lesson_sharing.unfinished(draft, error)
