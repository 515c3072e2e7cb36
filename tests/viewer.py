"""A visitor without a browser: speaks to a Lab's socket, and plays frames as the player does."""

import asyncio
import json
from collections import deque
from contextlib import suppress
from math import ceil, inf
from secrets import token_hex
from time import monotonic
from urllib.parse import parse_qsl

from websockets.asyncio.client import connect

from descentlab.live.wire import decode

LOW_SECONDS = 0.6  # as in the player's playback.js
PATIENCE = 120  # seconds


def new_token():
    return f"lab.{token_hex(16)}"


def open_socket(url, token, cookie=None, **options):
    """A connection to the Lab of `token`, on the server whose first page is at `url`."""
    return connect(
        url.replace("http", "ws", 1) + "/lab",
        subprotocols=[token] if token else None,
        additional_headers={"Cookie": cookie} if cookie else {},
        **{"max_size": None, "proxy": None, "open_timeout": 60, "ping_interval": None} | options,
    )


class Viewer:
    """Each visit after the first is a new connection to the same Lab."""

    def __init__(self, url, query="", cookie=None, page=""):
        self.url, self.cookie, self.token = url, cookie, new_token()
        self.address = {"page": page, "query": dict(parse_qsl(query))}
        self.run = self.ended = self.first_frame = None
        self.answers = []  # seconds from each move of the slider to the new run's first frame
        self.bytes = 0
        self.frames = self.ticks = 0  # shown so far, and how far they have moved the runs
        self.stalled = 0.0  # seconds with no frame to show
        self.tick = 0
        self._ahead, self._parts = deque(), {}
        self._number, self._slid_at, self._waiting = 0, None, True

    async def visit(self, seconds, slide_every=None, first_slide=0):
        """Watch for this long after the first frame."""
        opened = monotonic()
        async with open_socket(self.url, self.token, self.cookie) as self._socket:
            await self._send(kind="hello", **self.address, confirmed=self._number)
            async with asyncio.timeout(PATIENCE):
                while not self._hear(await self._socket.recv()):
                    pass
            self.first_frame, end = monotonic() - opened, monotonic() + seconds
            self._played_to, self._waiting = monotonic(), False
            next_slide = monotonic() + first_slide if slide_every else inf
            while (now := monotonic()) < end:
                self._play()
                if now >= next_slide and self._slid_at is None:
                    next_slide += slide_every
                    await self._slide()
                if (until_low := self._until_low()) <= 0:
                    await self._ask()
                    continue
                wake = min(now + until_low, end, next_slide if next_slide > now else inf)
                with suppress(TimeoutError):
                    async with asyncio.timeout(wake - now):
                        data = await self._socket.recv()
                    self._play()
                    self._hear(data)
            self._play()
        return self

    async def _send(self, **message):
        playhead = {"run": self.run or "", "tick": self.tick}
        await self._socket.send(json.dumps(message | {"playhead": playhead}))

    async def _slide(self):
        self._number, self._slid_at = self._number + 1, monotonic()
        rate = ("0.05", "0.02")[self._number % 2]
        await self._send(kind="control", key="learning_rate", value=rate, number=self._number)

    async def _ask(self):
        self._waiting = True
        start = (self._ahead[-1] if self._ahead else self.tick) + round(self._stride)
        await self._send(kind="frames", start=start, stride=self._stride, count=ceil(self._rate))

    def _until_low(self):
        """Seconds until the player would ask for more frames."""
        if self._waiting or self.ended or self._slid_at is not None:
            return inf
        ticks = self._ahead[-1] - self.tick if self._ahead else 0
        # Frames lie closer than the stride when training cannot keep up.
        strides_low = ticks <= LOW_SECONDS * self._rate * self._stride
        return 0 if strides_low and len(self._ahead) <= 1.2 * self._rate else 0.1

    def _hear(self, data):
        """Whether it was a batch of frames."""
        self.bytes += len(data)
        reply, _ = decode(data)
        if reply["type"] != "batch":
            return False
        self._parts = {key: text or self._parts[key] for key, text in reply["parts"].items()}
        if "start" in reply:
            if self._slid_at is not None:
                self.answers.append(monotonic() - self._slid_at)
            self._start(reply)
        self._waiting &= "answer" not in reply
        last = self._ahead[-1] if self._ahead else self.tick
        self._ahead.extend(tick for tick in reply["ticks"] if tick > last)
        self.ended = reply["end"]
        return True

    def _start(self, reply):
        show = json.loads(self._parts[reply["show"]])
        ticks, self._rate = show["knots"][-1][0], show["rate"]
        strides = 30 if reply["speed"] == "max" else show["seconds"] * self._rate
        self._stride = max(1, ticks / strides)
        self.run, self.tick, self._played_to = reply["run"], reply["start"]["tick"], monotonic()
        self._ahead, self._slid_at, self._waiting = deque(), None, False

    def _play(self):
        """Show the frames that have come due, one for each refresh."""
        now = monotonic()
        while self._ahead and self._played_to + 1 / self._rate <= now:
            # With enough in hand the player keeps to its speed, and skips frames to do so.
            in_hand = self._ahead[-1] - self.tick >= LOW_SECONDS / 2 * self._rate * self._stride
            tick = self._ahead.popleft()
            while in_hand and self._ahead and self._ahead[0] <= self.tick + self._stride:
                tick = self._ahead.popleft()
            self.frames, self.ticks, self.tick = (
                self.frames + 1,
                self.ticks + tick - self.tick,
                tick,
            )
            self._played_to += 1 / self._rate
        if not self._ahead:
            self.stalled += 0 if self.ended else now - self._played_to
            self._played_to = now
