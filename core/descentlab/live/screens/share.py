"""Showing a page to others: presentation mode, and its link, QR code and iframe snippet."""

import os
from collections.abc import Mapping
from functools import lru_cache, partial
from xml.etree.ElementTree import Element, tostring

from descentlab.experiment import editing
from descentlab.figures.scene import ViewOptions
from descentlab.live import nodes
from descentlab.live.display import Display
from descentlab.live.messages import View
from descentlab.live.nodes import Node
from descentlab.live.screens.embed import CONTROLS
from descentlab.live.state import LabState
from descentlab.sharing.addresses import Addresses
from descentlab.sharing.links import JOIN_VARIABLE

_SCANNABLE = 800  # characters; a longer link makes a code too fine to scan across a room
_FRAME = {
    "title": "Descent Lab",
    "width": "800",
    "height": "450",
    "style": "max-width: 100%; border: 0",
    "loading": "lazy",
}
_LOCAL = (
    "These links work only on this computer. For a class, start the app with "
    "descentlab --classroom, or put a static site on the web."
)


def buttons(
    state: LabState, query: Mapping[str, str], embeddable: Display | None = None
) -> list[Node]:
    """Share and Present. `embeddable` is the display of a page that can go into a frame."""
    contents: list[Node | None] = []
    if state.dialog == "share":  # a QR code takes longer to make than a slider may wait
        addresses = state.addresses.for_others()
        contents = [
            _link(state, addresses, query),
            _embed(state, addresses, query, embeddable) if embeddable else None,
            nodes.words("share-local", _LOCAL, "note") if addresses.local else None,
        ]
    return [nodes.dialog(state, "share", "Share", contents), present_button(state)]


def present_button(state: LabState) -> Node:
    label = "Stop presenting" if state.presenting else "Present"
    switch = partial(setattr, state, "presenting", not state.presenting)
    return nodes.button("present", label, switch, help="Large type, and no navigation.")


def _link(state: LabState, addresses: Addresses, query: Mapping[str, str]) -> Node:
    link, first_page = addresses.link(state.page, query), addresses.link("", {})
    fits = len(link) <= _SCANNABLE
    code = {"label": "QR code of the link", "source": qr_code(link if fits else first_page)}
    too_long = "This link is too long for a QR code, so the code opens the first page."
    in_class = JOIN_VARIABLE in os.environ
    return nodes.group(
        "share-link",
        nodes.words("join-address", first_page.rstrip("/"), "address") if in_class else None,
        Node("image", "share-code", code),
        None if fits else nodes.words("share-too-long", too_long, "note"),
        _to_copy("link", "Link", link, rows=1),
    )


def _embed(
    state: LabState, addresses: Addresses, query: Mapping[str, str], display: Display
) -> Node:
    now = editing.latest(state.experiment)
    if now.dataset == "table" or display.stream is None:
        text = "A link does not carry the rows of your table, so this run cannot be embedded."
        return nodes.words("share-no-embed", text, "note")
    applies = {"points": now.applies("added"), "weights": True}
    offered = [
        name for name in CONTROLS if (applies[name] if name in applies else now.applies(name))
    ]
    chosen = [name for name in offered if name in state.embed_controls]

    def switch(name: str, on: bool) -> None:
        state.embed_controls = state.embed_controls - {name} | ({name} if on else set())

    def show(view: str) -> None:
        display.view(View(kind="view", options=ViewOptions(view=view)))

    chips = (
        nodes.toggle(
            f"share {name}", CONTROLS[name], name in chosen, partial(switch, name), look="chip"
        )
        for name in offered
    )
    views, view = display.stream.scene.views, display.options.view
    source = addresses.link("embed", {**query, "controls": ",".join(chosen)} if chosen else query)
    snippet = tostring(Element("iframe", src=source, attrib=_FRAME), "unicode", "html")
    return nodes.group(
        "share-embed",
        nodes.words("share-about", "Put the player in a slide or a course page", "strong"),
        nodes.menu("share-view", "View", views, view if view in views else "overview", show),
        nodes.group("share-controls", chips, look="chips", label="Controls to show"),
        _to_copy("snippet", "HTML", snippet, rows=4),
        _to_copy("embed-link", "Address alone", source, rows=1),
    )


def _to_copy(key: str, label: str, text: str, rows: int) -> Node:
    return Node("copy", f"share-{key}-text", {"label": label, "value": text, "rows": rows})


@lru_cache(16)
def qr_code(link: str) -> str:
    import segno

    return str(segno.make_qr(link, error="L").svg_data_uri(light="#fff", omitsize=True))
