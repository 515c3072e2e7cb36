"""Outbox: a Lab's replies, each without what the player has already."""

from collections.abc import Mapping, Sequence
from typing import Any

from descentlab.live import wire
from descentlab.live.nodes import Node

Address = tuple[str, dict[str, str]]  # a page's name and its query


class Outbox:
    """One serves one connection, since a new connection may have missed earlier replies."""

    def __init__(self, stored: Mapping[str, str] | None = None) -> None:
        self._replies: list[bytes] = []
        self._parts: set[str] = set()
        self._nodes: dict[str, dict[str, Any]] = {}
        self._stored = dict(stored or {})
        self._header: dict[str, Any] = {}
        self._address: Address | None = None
        self._history: list[dict[str, Any]] = []

    def take(self) -> list[bytes]:
        replies, self._replies = self._replies, []
        return replies

    def batch(self, batch: wire.Batch) -> None:
        self._replies.append(batch.encode(self._parts))
        self._parts = {part.key for part in batch.parts}

    def download(self, name: str, text: str) -> None:
        self._replies.append(wire.encode({"type": "download", "name": name, "text": text}))

    def address(self, address: Address, new_entry: bool) -> None:
        """Note an address for the next state, as a new entry in the history or in place."""
        if address != self._address:
            self._address = page, query = address
            self._history.append({"page": page, "query": query, "push": new_entry})

    def address_is(self, address: Address) -> None:
        """The browser has moved by itself, so addresses that were not sent yet are out of date."""
        self._address, self._history = address, []

    def stored_is(self, stored: Mapping[str, str]) -> None:
        self._stored |= stored

    def state(self, screen: Node, stored: Mapping[str, str], **header: Any) -> None:
        """Send what has changed of the screen, the address and the browser's storage."""
        sent, self._nodes = self._nodes, {}
        tree = self._changes(screen.describe(), sent)
        items = {key: text for key, text in stored.items() if self._stored.get(key, "") != text}
        if len(tree) > 1 or items or self._history or header != self._header:
            changes = {"screen": tree, "history": self._history, "stored": items}
            self._replies.append(wire.encode({"type": "state", **header, **changes}))
            self._header, self._history = header, []
        self._stored = dict(stored)

    def _changes(self, node: dict[str, Any], sent: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
        """The node, or its key alone if it is as it was last sent."""
        self._nodes[node["key"]] = node
        children: Sequence[dict[str, Any]] = node["children"]
        changed = [self._changes(child, sent) for child in children]
        return (
            {"key": node["key"]} if sent.get(node["key"]) == node else node | {"children": changed}
        )
