"""A lesson: read, predict, run, reach the goal, and then the explanation."""

from pathlib import Path

import streamlit as st

from descentlab.lessons.catalogue import load_catalogue
from ui.lessons import lesson_files, lesson_run, lesson_state, lesson_words

st.html(Path(__file__).parent / "static" / "lesson.css")
catalogue = load_catalogue()
visit = lesson_state.sync_link(catalogue.lessons)

with st.container(key="lesson"):
    words, stage, after = (st.container(key=f"lesson-{n}") for n in ("words", "stage", "after"))

with words:
    with st.container(horizontal=True, gap="xsmall"):
        lesson_state.navigation(visit, catalogue.lessons)
        with lesson_files.opener("Open"):
            lesson_files.file_or_link(lesson_state.go_to)
    lesson_words.mistakes(catalogue.mistakes)
    lesson_words.introduction(visit)

with stage:
    lesson_run.controls(visit)
    verdict = lesson_run.play(visit)

with words:
    lesson_words.goals(visit.lesson, verdict)

with after:
    lesson_words.explanation(visit, lesson_state.solved(visit, verdict))
    with st.container(horizontal=True, gap="xsmall"):
        lesson_run.ways_out(visit)
        lesson_files.hand_in(visit)  # last, so that Tab leads from it into its pop-up
