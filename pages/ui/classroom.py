"""For a teacher at a projector: presentation mode, and the link for a class to join."""

import os
from urllib.parse import urlencode

import segno
import streamlit as st

from descentlab.sharing.classroom import JOIN_VARIABLE
from ui import state, widgets


def presentation_switch() -> None:
    on = state.presenting()
    switch = widgets.bound("presentation-switch", on, state.set_presenting)
    st.toggle("Presentation mode", on, help="Large type, and no navigation.", **switch)


def join_button() -> None:
    """Shown when the app was started with --classroom."""
    if JOIN_VARIABLE in os.environ and st.button("Show the join link", icon=":material/qr_code:"):
        _join()


@st.dialog("Join this class")
def _join() -> None:
    address = os.environ[JOIN_VARIABLE]
    query = urlencode({k: v for k, v in state.link().items() if k != "present"})
    here = f"{address}/?{query}"
    # A longer link makes a code too fine to scan from the back of a room.
    to_this_page = len(here) < 600 and st.toggle("Open this very experiment")
    code = segno.make_qr(here if to_this_page else address, error="L")
    st.image(code.png_data_uri(scale=10), width="stretch", alt="QR code of the join link")
    st.code(address, language=None)
