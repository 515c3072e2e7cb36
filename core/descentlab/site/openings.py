"""Openings: what a Lab answers to the usual links, recorded to play while Python loads."""

from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

from descentlab.lessons.catalogue import load_catalogue
from descentlab.live import wire
from descentlab.site.lab import SiteLab

# A longer run waits for Python where its recording ends.
_MOST_BYTES, _MOST_SECONDS = 1_500_000, 3.0


class Opening(NamedTuple):
    page: str
    queries: list[dict[str, str]]  # each asks for exactly this screen and run
    unless: list[str]  # keys of the browser's storage that would bring back a visitor's own run
    first: list[bytes]  # the screen and its first frames
    rest: list[bytes]


def record_all() -> Iterator[Opening]:
    yield record("", {})
    yield record("embed", {})
    for name in load_catalogue().lessons:
        yield record("", {"lesson": name})


def record(page: str, query: dict[str, str]) -> Opening:
    lab, deadline = SiteLab(), perf_counter() + _MOST_SECONDS
    first = [_drawing_only(r) for r in lab.handle({"kind": "hello", "page": page, "query": query})]
    stream = lab.screen.display.stream
    rest: list[bytes] = []
    while stream and stream.timeline.end is None:
        if sum(map(len, rest)) > _MOST_BYTES or perf_counter() > deadline:
            break
        # As the player asks at the speed "auto".
        stride = max(1, stream.timeline.ticks / stream.seconds / stream.rate)
        sent = (tick for reply in first + rest for tick in wire.decode(reply)[0].get("ticks", ()))
        last = max(sent, default=0)
        wanted = {"start": last + round(stride), "stride": stride, "count": round(stream.rate)}
        request = {"kind": "frames", "playhead": {"run": stream.id}, "flowing": False, **wanted}
        rest += map(_drawing_only, lab.handle(request))
    unless = [key for key in lab.screen.store() if key.startswith("attempt:")]
    return Opening(page, [query, lab.screen.link()], unless, first, rest)


def _drawing_only(reply: bytes) -> bytes:
    """A recording knows nothing of its visitor, so it must not write their address or storage."""
    header, numbers = wire.decode(reply)
    if header["type"] != "state":
        return reply
    return wire.encode(header | {"history": [], "stored": {}}, numbers)
