"""The controls that move a visitor through a run, on the Step by step page."""

from functools import partial

import streamlit as st

from descentlab.analysis.one_update import Stepper, Update
from descentlab.figures.stepping.stages import move, stage_names
from descentlab.live.screens.stepping import Place, SteppingScreen
from ui import state
from ui.mirrored import mirrored


def place() -> Place:
    with state.lab() as lab:
        screen = lab.screens["step-by-step"]
        assert isinstance(screen, SteppingScreen)
        return screen.place


def replay_to(place: Place, stepper: Stepper) -> Update | None:
    """The update at `place`, with a progress bar if it is far away."""
    update = state.wait_for(stepper.update(place.number), f"Training up to update {place.number:,}")
    if update and update.number != place.number:  # the run has turned out to diverge earlier
        place.number = update.number
        st.rerun()
    return update


def controls(place: Place, stepper: Stepper) -> None:
    names, last = stage_names(place.experiment), max(1, stepper.last)
    place.number = min(place.number, last)

    def go(by: int) -> None:
        place.number, place.stage = move(place.number, place.stage, by, len(names), last)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = partial(st.number_input, f"Update, of {last:,}", 1, last, place.number, width=150)
        mirrored("update_number", place.number, number, partial(setattr, place, "number"))
        buttons = st.container(horizontal=True, width="content")
        stage = partial(
            st.segmented_control,
            "Stage",
            range(len(names)),
            default=place.stage,
            format_func=names.__getitem__,
            required=True,
            size="large",
            label_visibility="collapsed",
            wrap=True,
        )
        mirrored("update_stage", place.stage, stage, partial(setattr, place, "stage"))
    at_start = (place.number, place.stage) == (1, 0)
    at_end = (place.number, place.stage) == (last, len(names) - 1)
    buttons.button("Back", on_click=go, args=(-1,), shortcut="Left", disabled=at_start)
    buttons.button(
        "Next", on_click=go, args=(1,), shortcut="Right", disabled=at_end, type="primary"
    )
