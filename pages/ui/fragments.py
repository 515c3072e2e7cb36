"""A fragment that the browser reruns by itself, without swallowing the visitor's clicks.

Streamlit's page merges the requests of one instant. If a slider is let go just as the player asks
for frames, only the fragment runs, and the rest of the page never hears of the slider.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

P = ParamSpec("P")
_SEEN = "state-seen"
_PLAIN = (str, int, float, list, tuple)


def note_state() -> None:
    """Called at the end of every run."""
    st.session_state[_SEEN] = st.session_state.to_dict() | {_SEEN: None}


def _changed_since_noted(own_keys: tuple[str, ...]) -> bool:
    seen = st.session_state.get(_SEEN, {})
    for key, value in st.session_state.to_dict().items():
        # A button goes back to False by itself.
        if key in (_SEEN, *own_keys) or value is False or value is seen.get(key, value):
            continue
        if not isinstance(value, _PLAIN) or value != seen[key]:
            return True
    return False


def polled(*own_keys: str) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Like `st.fragment`, for a function that shows the component and widgets with these keys."""

    def decorate(show: Callable[P, None]) -> Callable[P, None]:
        @wraps(show)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
            context = get_script_run_ctx()
            alone = context is not None and bool(context.fragment_ids_this_run)
            if alone and _changed_since_noted(own_keys):
                st.rerun()
            show(*args, **kwargs)
            if alone:
                note_state()

        return st.fragment(guarded)

    return decorate
