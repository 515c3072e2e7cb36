"""The race on the Compare page: the player, and the table under it."""

import streamlit as st

from descentlab.compare import race
from descentlab.compare.comparison import Comparison
from ui import state
from ui.compare import compare_state
from ui.player import player
from ui.text import literal


def show_race(comparison: Comparison) -> None:
    racers = comparison.racers()
    if not racers:
        st.info(f"Pin up to {race.MAX_RACERS} runs in the Playground, and they race here.")
        st.page_link("playground.py", label="Go to the Playground", icon=":material/arrow_back:")
        return
    names, experiments = list(racers), list(racers.values())
    for experiment in experiments:
        state.ask_for_table(experiment)

    about = race.fairness(experiments) if len(racers) > 1 else "One run: add another to race it."
    if comparison.mode == "race":
        about = f"{comparison.subject} {about}"
    st.caption(literal(about))
    view = "surface" if len(racers) > 1 else "overview"  # where the runs share a surface
    showing = player(
        experiments, names=names, key="race", view=view, rerun_at_end=True, reserve=104
    )

    columns = race.table(names, showing.runs, showing.ended)
    if comparison.mode == "race" and len(racers) > 1:
        del columns["Run"]  # a name only repeats the varied setting
    st.table(
        {heading: list(map(literal, cells)) for heading, cells in columns.items()},
        border="horizontal",
        hide_index=True,
        alt="The settings that differ between the runs, and their results",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("Run", names, width=320)
        if st.button("Open in the Playground"):
            compare_state.open_in_playground(racers[chosen])
