"""A Streamlit widget that shows a value from the Lab, and hands the visitor's changes back."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def mirrored[Value](
    key: str, value: Value, draw: Callable[..., Any], take: Callable[[Value], object]
) -> None:
    """`draw(key=, on_change=)` makes the widget, with `value` as its default.

    A change is found in two ways. Only the callback hears of one made just before a turn to
    another page. Only comparing finds the first after a restart, when there are no callbacks yet.
    """
    shown: dict[str, Any] = st.session_state.setdefault("mirrored", {})

    def changed() -> None:
        shown[key] = st.session_state[key]
        take(shown[key])

    if shown.get(key, value) != value:  # it was changed elsewhere, as by Back
        st.session_state[key] = shown[key] = value
    chosen = draw(key=key, on_change=changed)
    if chosen != value:
        take(chosen)
    shown[key] = chosen
