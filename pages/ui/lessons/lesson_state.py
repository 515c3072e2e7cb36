"""Which lesson a visitor is in, how far they are in each, and how the address bar mirrors it."""

from collections.abc import Mapping
from typing import NoReturn

import streamlit as st

from descentlab.errors import InputError
from descentlab.lessons.goals import Verdict
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.visits import Source, Visit, begin, source_in
from ui import state
from ui.text import literal, show_error


def _progress() -> dict[Source, Mapping[str, str]]:
    """Queries rather than visits, so that an edit to a lesson's file shows at once."""
    progress: dict[Source, Mapping[str, str]] = st.session_state.setdefault("lesson-progress", {})
    return progress


def go_to(source: Source) -> None:
    st.session_state["lesson-source"] = source


def keep(visit: Visit) -> None:
    _progress()[visit.source] = visit.to_query()


def sync_link(catalogue: Mapping[str, Lesson]) -> Visit:
    """Take the lesson and the student's settings from a new address, or write them into it."""
    query = st.query_params.to_dict()
    if state.link_changed() and (linked := source_in(query)):
        go_to(linked)
        _progress()[linked] = query
    source = st.session_state.get("lesson-source") or ("lesson", next(iter(catalogue)))
    try:
        visit = begin(source, catalogue)
    except InputError as error:
        show_error(f"This link cannot be opened: {error}")
        st.button("Go to the first lesson", on_click=_forget, args=(None,))
        st.stop()
    try:
        visit = visit.resumed(_progress().get(source, {}))
    except InputError as error:
        refuse_settings(error, source)
    # Each lesson opens on the view that it is about.
    state.write_link(
        visit.to_query(), state.PLAYER_KEYS if source == source_in(query) else ["speed"]
    )
    go_to(source)
    return visit


def refuse_settings(error: InputError, source: Source) -> NoReturn:
    show_error(f"The settings in this link cannot be used: {error}")
    st.button("Start this lesson afresh", on_click=_forget, args=(source,))
    st.stop()


def _forget(source: Source | None) -> None:
    st.query_params.clear()
    st.session_state["lesson-source"] = source
    if source:
        _progress().pop(source, None)


def solved(visit: Visit, verdict: Verdict | None) -> bool:
    """Whether the goal has been met in this session, now or earlier."""
    done: set[Source] = st.session_state.setdefault("lessons-solved", set())
    if verdict and verdict.met:
        done.add(visit.source)
    return visit.source in done


def navigation(visit: Visit, catalogue: Mapping[str, Lesson]) -> None:
    sources: list[Source] = [("lesson", name) for name in catalogue]
    here = sources.index(visit.source) if visit.source in sources else -1
    done = st.session_state.get("lessons-solved", ())

    def label(position: int) -> str:
        tick = " :material/check:" if sources[position] in done else ""
        return literal(f"{position + 1}. {catalogue[sources[position][1]].title}") + tick

    def step(name: str, position: int) -> None:
        st.button(
            name,
            size="small",
            disabled=not 0 <= position < len(sources),
            on_click=lambda: go_to(sources[position]),
        )

    step("Previous", here - 1)
    st.menu_button(
        f"{here + 1} of {len(sources)}" if here >= 0 else "All lessons",
        range(len(sources)),
        key="lesson-menu",
        size="small",
        format_func=label,
        on_click=lambda: go_to(sources[st.session_state["lesson-menu"]]),
    )
    step("Next", here + 1)
