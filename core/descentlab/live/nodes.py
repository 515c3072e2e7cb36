"""Nodes: a screen as a tree of words and controls, which the player lays out.

A control keeps the function that answers it. So a visitor can do only what the screen offers.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from descentlab.errors import InputError

Act = Callable[[str], object]


@dataclass
class Node:
    type: str
    key: str  # unique on its screen
    fields: dict[str, Any] = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)
    act: Act | None = None

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, key: str) -> Node | None:
        return next((node for node in self.walk() if node.key == key), None)

    def describe(self) -> dict[str, Any]:
        children = [child.describe() for child in self.children]
        return {"type": self.type, "key": self.key, **self.fields, "children": children}


Children = Node | Iterable[Node | None] | None


def _listed(children: Iterable[Children]) -> list[Node]:
    nested = ([child] if isinstance(child, Node | None) else child for child in children)
    return [node for nodes in nested for node in nodes if node is not None]


def group(key: str, *children: Children, look: str = "", **fields: Any) -> Node:
    """`look` names a class in the style sheet. Children that are None are left out."""
    return Node("group", key, {"look": look or key, **fields}, _listed(children))


def drawer(key: str, label: str, *children: Children, **fields: Any) -> Node:
    """A part of the screen that opens on a click."""
    return Node("drawer", key, {"label": label, **fields}, _listed(children))


class HasDialog(Protocol):
    dialog: str  # the key of the one that is open, if any


def dialog(owner: HasDialog, key: str, label: str, *children: Children) -> Node:
    """A button that shows its children over the screen."""
    shown = owner.dialog == key

    def show(value: str) -> None:
        owner.dialog = key if value == "true" else ""

    return Node("dialog", key, {"label": label, "value": shown}, _listed(children) * shown, show)


def words(key: str, text: str, look: str = "", **fields: Any) -> Node:
    return Node("words", key, {"text": text, "look": look, **fields})


def alert(key: str, text: str) -> Node:
    return words(key, sentence(text), "alert", role="alert")


def sentence(text: str) -> str:
    return text + ("" if text.endswith((".", "?")) else ".")


def markup(key: str, html: str, look: str = "") -> Node:
    """`html` must come from `lessons.markup`, which lets no author's own HTML through."""
    return Node("markup", key, {"html": html, "look": look})


def table(key: str, label: str, columns: Mapping[str, list[str]]) -> Node:
    return Node("table", key, {"label": label, "columns": list(columns.items())})


def stage() -> Node:
    """The place of the charts and their play bar."""
    return Node("stage", "stage")


def button(key: str, label: str, act: Callable[[], object], **fields: Any) -> Node:
    return Node("button", key, {"label": label, **fields}, act=lambda _: act())


def toggle(key: str, label: str, on: bool, act: Callable[[bool], object], **fields: Any) -> Node:
    described = {"label": label, "value": on, **fields}
    return Node("toggle", key, described, act=lambda value: act(value == "true"))


def text_box(key: str, label: str, text: str, act: Act, **fields: Any) -> Node:
    return Node("text", key, {"label": label, "value": text, **fields}, act=act)


def text_area(key: str, label: str, text: str, act: Act, **fields: Any) -> Node:
    return Node("textarea", key, {"label": label, "value": text, **fields}, act=act)


def file_box(key: str, label: str, most_bytes: int, act: Act, **fields: Any) -> Node:
    """`act` gets the file in base64, cut off after one byte more than `most_bytes`."""
    return Node("file", key, {"label": label, "most": most_bytes + 1, **fields}, act=act)


def slider(
    key: str, label: str, stops: Mapping[str, str], value: str, act: Act, **fields: Any
) -> Node:
    """`stops` maps values to labels. A stop that an earlier screen had is still accepted."""
    described = {"label": label, "value": value, "choices": list(stops.items()), **fields}
    return Node("slider", key, described, act=act)


def menu(
    key: str, label: str, choices: Mapping[str, str], value: str, act: Act, **fields: Any
) -> Node:
    def choose(chosen: str) -> None:
        if chosen not in choices:
            raise InputError(f"{label} does not offer that here")
        act(chosen)

    described = {"label": label, "value": value, "choices": list(choices.items()), **fields}
    return Node("menu", key, described, act=choose)


def tiles(
    key: str, label: str, choices: Mapping[str, str], value: str, act: Act, **fields: Any
) -> Node:
    """A menu whose choices are all in sight. `pictures` may give some of them a thumbnail."""
    node = menu(key, label, choices, value, act, **fields)
    node.type = "tiles"
    return node
