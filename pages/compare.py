"""Race a few runs side by side, or sweep one or two settings over many."""

import streamlit as st

from descentlab.errors import InputError
from ui.compare import compare_controls, compare_state
from ui.compare.compare_race import show_race
from ui.compare.compare_sweep import show_sweep

comparison = compare_state.sync_link()

with st.sidebar:
    compare_controls.sidebar(comparison)

try:
    if comparison.mode == "sweep":
        show_sweep(comparison)
    else:
        show_race(comparison)
except InputError as error:
    compare_state.refuse(error)
