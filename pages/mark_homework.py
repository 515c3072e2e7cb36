"""For a teacher: drop the class's result files, and get a table of marks."""

import streamlit as st

from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.marking import NO_ANSWERS
from descentlab.lessons.pile import Pile
from ui import marks, state
from ui.lesson_opener import lesson_opener
from ui.text import literal

pile = state.kept("homework", None, Pile, lasting=True)
results, choice = st.columns(2, gap="medium")
with results:
    st.subheader("1. The results", anchor=False)
    marks.drop_box(pile)
with choice:
    st.subheader("2. The lesson", anchor=False)
    if lesson := pile.lesson_among(load_catalogue().lessons):
        goals = "; ".join(goal.wording for goal in lesson.goal)
        st.markdown(f"**{literal(lesson.title)}**  \n{literal(goals)}")
    elif pile.title:
        st.info(f"These results are for **{literal(pile.title)}**. Give its file or link.")
    else:
        st.markdown("Results for one of the Lessons find it by themselves.")
    about = "For a marked lesson, give your own file, which has the answers."
    lesson_opener("Choose another lesson" if lesson else "Choose the lesson", about, pile.choose)
    if lesson and lesson.lacks_answers:
        st.warning(NO_ANSWERS)

if lesson and pile.submissions:
    with st.container():
        if pile.rows is None or pile.marking is None or pile.marking.lesson != lesson:
            state.wait_for(pile.mark(lesson), f"Marking {len(pile.submissions):,} files")
    assert pile.marking and pile.rows
    marks.table(lesson, pile.rows)
    marks.one_student(pile.marking, pile.rows)
