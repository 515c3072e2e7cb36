"""Where a visitor stands in a run, on the Step by step page, and the controls that move them."""

import re
from dataclasses import dataclass
from time import monotonic

import streamlit as st

from descentlab.analysis.one_update import Stepper, Update
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown
from descentlab.figures.stepping.stages import move, stage_names
from ui import state

_PATIENCE = 0.2  # seconds before a progress bar appears, and between its changes
LINK_KEYS = ("update", "stage")


@dataclass
class Place:
    stepper: Stepper
    paused_at: int  # where the Playground stood when this began
    number: int  # of the update, from 1
    stage: int = 0


def place_in(experiment: Experiment) -> Place:
    """The visitor's place, until the experiment changes or the Playground is paused elsewhere."""
    place: Place | None = st.session_state.get("stepping")
    paused_at = state.paused_step()
    if place is None or place.stepper.run.experiment != experiment:
        place = Place(Stepper(experiment, state.dataset(experiment)), paused_at, paused_at + 1)
    elif place.paused_at != paused_at:
        place = Place(place.stepper, paused_at, paused_at + 1)
    if state.link_changed() and st.query_params.keys() - {"present"}:
        place.number, place.stage = _linked(experiment)
    st.session_state["stepping"] = place
    return place


def _slugs(experiment: Experiment) -> list[str]:
    return [name.lower().replace(" ", "-") for name in stage_names(experiment)]


def _linked(experiment: Experiment) -> tuple[int, int]:
    slugs = _slugs(experiment)
    number, slug = st.query_params.get("update", "1"), st.query_params.get("stage", slugs[0])
    if not re.fullmatch(r"[1-9][0-9]{0,11}", number):
        raise InputError(f"update must be a whole number from 1 (got {shown(number)})")
    if slug not in slugs:
        raise InputError(f"stage must be one of {', '.join(slugs)} (got {shown(slug)})")
    return int(number), slugs.index(slug)


def place_in_link(place: Place) -> dict[str, str]:
    return {"update": str(place.number), "stage": _slugs(place.stepper.run.experiment)[place.stage]}


def replay_to(place: Place) -> Update | None:
    """The update at `place`, with a progress bar if it is far away."""
    bar, due = st.empty(), monotonic() + _PATIENCE

    def progress(share: float) -> None:
        nonlocal due
        if monotonic() > due:
            bar.progress(share, f"Training up to update {place.number:,}")
            due = monotonic() + _PATIENCE

    update = place.stepper.update(place.number, progress)
    bar.empty()
    if update and update.number != place.number:  # the run has turned out to diverge earlier
        place.number = update.number
        st.rerun()
    return update


def controls(place: Place) -> None:
    names, last = stage_names(place.stepper.run.experiment), max(1, place.stepper.last)
    place.number = min(place.number, last)
    st.session_state.update(update_number=place.number, update_stage=place.stage)

    def follow() -> None:
        place.number, place.stage = st.session_state.update_number, st.session_state.update_stage

    def go(by: int) -> None:
        place.number, place.stage = move(place.number, place.stage, by, len(names), last)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            f"Update, of {last:,}", 1, last, key="update_number", on_change=follow, width=150
        )
        with st.container(horizontal=True, width="content"):
            at_start = (place.number, place.stage) == (1, 0)
            at_end = (place.number, place.stage) == (last, len(names) - 1)
            st.button("Back", on_click=go, args=(-1,), shortcut="Left", disabled=at_start)
            st.button(
                "Next", on_click=go, args=(1,), shortcut="Right", disabled=at_end, type="primary"
            )
        st.segmented_control(
            "Stage",
            range(len(names)),
            format_func=names.__getitem__,
            required=True,
            key="update_stage",
            on_change=follow,
            size="large",
            label_visibility="collapsed",
            wrap=True,
        )
