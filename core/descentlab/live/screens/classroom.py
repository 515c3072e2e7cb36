"""For a teacher at a projector: presentation mode, and the link for a class to join."""

import os
from collections.abc import Mapping
from functools import lru_cache, partial
from urllib.parse import urlencode

from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.state import LabState
from descentlab.sharing.links import JOIN_VARIABLE

_SCANNABLE = 600  # characters; a longer link makes a code too fine to scan across a room


def buttons(state: LabState, query: Mapping[str, str]) -> list[Node]:
    label = "Stop presenting" if state.presenting else "Present"
    switch = partial(setattr, state, "presenting", not state.presenting)
    present = nodes.button("present", label, switch, help="Large type, and no navigation.")
    return [_join(state, query), present] if JOIN_VARIABLE in os.environ else [present]


def _join(state: LabState, query: Mapping[str, str]) -> Node:
    """The code takes longer to make than a slider may wait, so it is made only while it shows."""
    address = os.environ[JOIN_VARIABLE]
    here = f"{address}/{state.page}?{urlencode(query)}"
    fits = len(here) < _SCANNABLE
    contents = []
    if state.dialog == "join":
        link = here if fits and state.join_here else address
        choose = partial(setattr, state, "join_here")
        contents = [
            nodes.words("join-address", address, "address"),
            Node(
                "image", "join-code", {"label": "QR code of the join link", "source": qr_code(link)}
            ),
            *[nodes.toggle("join-here", "Open this very page", state.join_here, choose)] * fits,
        ]
    return nodes.dialog(state, "join", "Join link", contents)


@lru_cache(16)
def qr_code(link: str) -> str:
    import segno

    return str(segno.make_qr(link, error="L").svg_data_uri(light="#fff", omitsize=True))
