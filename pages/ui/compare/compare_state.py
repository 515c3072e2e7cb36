"""A visitor's comparison: where it is kept, how it follows the Playground, and its link."""

from dataclasses import replace
from typing import NoReturn

import streamlit as st

from descentlab.compare.comparison import Comparison
from descentlab.compare.race import MAX_RACERS
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.sharing import comparison_links
from ui import state
from ui.text import show_error


def current() -> Comparison:
    if "comparison" not in st.session_state:
        set_current(Comparison())
    comparison: Comparison = st.session_state["comparison"]
    return comparison


def set_current(comparison: Comparison) -> None:
    st.session_state["comparison"] = comparison


def sync_link() -> Comparison:
    """Take the comparison from a new address, or write the current one into the address.

    Without a link, its base becomes the Playground's experiment whenever that has changed.
    """
    query = {k: v for k, v in st.query_params.items() if k not in (*state.PLAYER_KEYS, "present")}
    try:
        if state.link_changed() and query:
            set_current(comparison_links.from_query(query, current()))
        elif state.current() != st.session_state.get("compare-followed"):
            set_current(current().moved(state.current(), current().mode))
    except InputError as error:
        state.refuse_link(error)
    st.session_state["compare-followed"] = state.current()
    state.write_link(comparison_links.to_query(current()))
    return current()


def sync_link_with_pins() -> Experiment:
    """The Playground's experiment. Its address also holds the pins, so that a reload keeps them."""
    experiment = state.read_link(["runs"])
    try:
        if state.link_changed() and "runs" in st.query_params:
            linked = comparison_links.read_pins(st.query_params["runs"], experiment)
            set_current(replace(current(), pins=linked))
    except InputError as error:
        state.refuse_link(error)
    return state.sync_link({"runs": comparison_links.write_pins(current().pins, experiment)})


def refuse(error: InputError) -> None:
    """Say why a comparison cannot run. The sidebar stays, for it to be mended."""

    def start_afresh() -> None:
        st.query_params.clear()
        set_current(Comparison(pins=current().pins))

    show_error(f"This comparison cannot run: {error}")
    st.button("Start afresh", on_click=start_afresh)


def open_in_playground(experiment: Experiment) -> NoReturn:
    """Looking at one of its runs leaves the comparison as it is."""
    st.session_state["compare-followed"] = experiment
    state.open_in_playground(experiment)


def pin_button(experiment: Experiment, label: str = "Pin to compare") -> None:
    """Pins an experiment, or unpins it."""
    pins = current().pins
    if experiment in pins:
        label, change = f"Unpin ({len(pins)} pinned)", Comparison.unpinned
    else:
        label, change = label + f" ({len(pins)} pinned)" * bool(pins), Comparison.pinned
    st.button(
        label,
        key="pin",
        icon=":material/keep:",
        help=f"Up to {MAX_RACERS} pinned runs race each other on the Compare page.",
        disabled=len(pins) == MAX_RACERS and experiment not in pins,
        on_click=lambda: set_current(change(current(), experiment)),
        type="tertiary",
    )
