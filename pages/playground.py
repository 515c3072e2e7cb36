"""Pick a dataset, a model and hyper-parameters, and watch it learn."""

import streamlit as st

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.presets import PRESETS, preset
from ui import classroom, state
from ui.compare import compare_state
from ui.controls import Controls
from ui.player import ALL_PERMISSIONS, player

experiment = compare_state.sync_link_with_pins()
controls = Controls(experiment, state.set_current)
state.ask_for_table(experiment)

try:
    showing = player(
        experiment,
        key="playground",
        permissions=ALL_PERMISSIONS,
        on_edit=state.set_current,
        on_pause=state.set_paused_step,
    )
except InputError as error:
    state.refuse_link(error)

with st.sidebar:
    compare_state.pin_button(experiment)
    with st.container():
        controls.branch_note(showing.runs[0].plan.epoch_at(editing.branch_step(experiment)))
        if experiment.added or experiment.removed:
            restored = editing.adjust(experiment, added=(), removed=())
            st.button("Undo all point edits", on_click=state.set_current, args=(restored,))
    controls.sidebar()
    drawer = st.expander("Presets and presenting", key="extras", on_change="rerun")
    if drawer.open:
        with drawer:
            for name, known in PRESETS.items():
                st.button(known.label, on_click=state.set_current, args=(preset(name),))
            classroom.presentation_switch()
            classroom.join_button()
