"""Widgets that mirror a value held elsewhere.

Every request carries the browser's value of every widget, and the player's requests may be on
their way while a run changes those values. A late one must not pass for the visitor's choice.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound(name: str, value: Any, act: Callable[[Any], object]) -> dict[str, Any]:
    """The key and callback for a widget that is given `value` as its default."""
    key, showing = _key_showing(name, value), value

    def changed() -> None:
        nonlocal showing
        # A late request also wakes a widget that has left the page, with the value that it had.
        if st.session_state[key] != showing:
            showing = st.session_state[key]
            act(showing)

    return {"key": key, "on_change": changed}


def _key_showing(name: str, value: Any) -> str:
    """If the widget holds anything else, a new one takes its place."""
    editions: dict[str, int] = st.session_state.setdefault("editions", {})
    key = f"{name}~{editions[name]}" if name in editions else name
    held = st.session_state.get(key, value)
    if set(held) == set(value) if isinstance(value, list) else held == value:
        return key
    editions[name] = editions.get(name, 0) + 1
    return f"{name}~{editions[name]}"
