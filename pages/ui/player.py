"""The place in a Streamlit page where the player draws the Lab's screen."""

from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).parents[1].joinpath("static", "place_player.js").read_text("utf-8")


def show_player() -> None:
    st.components.v2.component("player", js=_SCRIPT, isolate_styles=False)(key="player")
