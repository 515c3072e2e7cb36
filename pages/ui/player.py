"""The place in a Streamlit page where the player draws the Lab's screen."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SCRIPT = Path(__file__).parents[1].joinpath("static", "place_player.js").read_text("utf-8")


def show_player() -> None:
    """The place belongs to the shell, or Streamlit would make it anew at each change of page."""
    context = get_script_run_ctx()
    assert context is not None
    with context.run_with_active_hash(context.pages_manager.main_script_hash):
        st.components.v2.component("player", js=_SCRIPT, isolate_styles=False)(key="player")
