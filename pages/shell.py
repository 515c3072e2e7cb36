"""The frame around every page: navigation, style and presentation mode."""

from pathlib import Path

import streamlit as st

from ui import fragments, state

HERE = Path(__file__).parent
PAGES = {
    "playground.py": ("Playground", ""),
    "lessons.py": ("Lessons", "lessons"),
    "compare.py": ("Compare", "compare"),
    "step_by_step.py": ("Step by step", "step-by-step"),
    "your_data.py": ("Your data", "your-data"),
    "take_home.py": ("Take it home", "take-it-home"),
    "make_lesson.py": ("Make a lesson", "make-a-lesson"),
}

st.set_page_config("Descent Lab", HERE / "static" / "icon.svg", layout="wide")
pages = [
    st.Page(HERE / file, title=title, url_path=path or None, default=not path)
    for file, (title, path) in PAGES.items()
]
page = st.navigation(pages, position="top")
state.enter(page.url_path)
st.html(HERE / "static" / "page.css")
st.html(HERE / "static" / "contrast.css")
if state.presenting():
    st.html(HERE / "static" / "present.css")
    st.button(
        "Stop presenting", key="stop-presenting", on_click=state.set_presenting, args=(False,)
    )
try:
    page.run()
finally:
    fragments.note_state()
