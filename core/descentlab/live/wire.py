"""Replies as bytes: the length of a JSON header, the header, and then float32 numbers."""

import json
import struct
from collections.abc import Container
from typing import Any, NamedTuple

from descentlab.figures.scene import Part


class Batch(NamedTuple):
    """Frames and curve points of one run or race, and the panels that draw them."""

    header: dict[str, Any]
    parts: list[Part]
    numbers: bytes

    def encode(self, known: Container[str] = ()) -> bytes:
        """Parts whose keys the player has are named but not sent."""
        parts = {part.key: None if part.key in known else part.text for part in self.parts}
        return encode({"type": "batch", **self.header, "parts": parts}, self.numbers)


def encode(header: dict[str, Any], numbers: bytes = b"") -> bytes:
    text = json.dumps(header, separators=(",", ":")).encode()
    return struct.pack("<I", len(text)) + text + numbers


def decode(reply: bytes) -> tuple[dict[str, Any], bytes]:
    end = 4 + struct.unpack_from("<I", reply)[0]
    return json.loads(reply[4:end]), reply[end:]
