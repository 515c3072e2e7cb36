"""The frame around every page: navigation, and the way between a page and the visitor's Lab."""

from pathlib import Path

import streamlit as st

from ui import state

HERE = Path(__file__).parent
# static/navigation.css puts the words Learn, Explore and Teach before these three groups.
PAGES = {
    "lessons.py": ("Lessons", "lessons"),
    "step_by_step.py": ("Step by step", "step-by-step"),
    "playground.py": ("Playground", ""),
    "compare.py": ("Compare", "compare"),
    "your_data.py": ("Your data", "your-data"),
    "take_home.py": ("Take it home", "take-it-home"),
    "live_class.py": ("Class", "class"),
    "make_lesson.py": ("Make a lesson", "make-a-lesson"),
    "mark_homework.py": ("Mark homework", "mark-homework"),
}
DRAWN_BY_THE_PLAYER = ("", "lessons", "compare", "step-by-step", "class")


def stop_presenting() -> None:
    with state.lab() as own:
        own.state.presenting = False


st.set_page_config("Descent Lab", HERE / "static" / "icon.svg", layout="wide")
pages = [
    st.Page(HERE / file, title=title, url_path=path or None, default=not path)
    for file, (title, path) in PAGES.items()
]
page = st.navigation(pages, position="top")
if page.url_path in DRAWN_BY_THE_PLAYER:
    # What was last typed on the page before may reach the Lab only after it has turned the page.
    if visitor := state.connected():
        with visitor.editing() as lab:
            lab.changed(new_entry=False)
    page.run()
    st.stop()

visitor = state.visitor()
with visitor.editing() as lab:
    link_error = lab.link_error if lab.state.page == page.url_path else ""
    presenting = lab.state.presenting
try:
    if presenting:
        st.button("Stop presenting", key="stop-presenting", on_click=stop_presenting)
    if link_error:
        state.refuse_link(link_error)
    page.run()
finally:
    with visitor.editing() as lab:
        lab.changed()
