"""A Streamlit widget that shows a value from the Lab, and hands the visitor's changes back."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")


def mirrored(
    key: str, value: Value, draw: Callable[..., Any], take: Callable[[Value], object]
) -> None:
    """`draw(key=key)` makes the widget, with `value` as its default.

    A change is found by comparing, and not by a callback. After a restart Streamlit has no
    callbacks yet, so it would lose the first change.
    """
    shown: dict[str, Any] = st.session_state.setdefault("mirrored", {})
    if shown.get(key, value) != value:  # it was changed elsewhere, as by Back
        st.session_state[key] = shown[key] = value
    chosen = draw(key=key)
    if chosen != value:
        take(chosen)
    shown[key] = chosen
