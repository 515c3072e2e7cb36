"""A visitor without a browser: speaks Streamlit's protocol and plays frames as the player does."""

import asyncio
import json
import struct
from contextlib import suppress
from time import monotonic

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

LOW_SECONDS = 0.6  # as in the player's playback.js


class Viewer:
    def __init__(self, url, query="", cookie=None):
        self.url, self.query, self.cookie = url, query, cookie
        self.page = self.slider = self.player = self.fragment = self.run = None
        self.rate, self.message, self.uses, self.parts = None, None, [], {}
        self.slid_at = self.first_frame = self.dry_at = self.ended = None
        self.answers = []  # seconds from each move of the slider to the new run's first frame
        self.bytes = self.requests = self.stalled = self.ticks = self.frames = self.tick = 0
        self._waiting = True

    async def visit(self, seconds, slide_every=None, first_slide=0):
        """Watch for this long after the first frame."""
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        headers = {"Cookie": self.cookie} if self.cookie else {}
        options = {"max_size": None, "proxy": None, "open_timeout": 60, "ping_interval": None}
        opened = monotonic()
        async with connect(
            address, subprotocols=["streamlit"], additional_headers=headers, **options
        ) as self._socket:
            await self._rerun()
            async with asyncio.timeout(120):
                while self.run is None:
                    self._hear(await self._socket.recv())
            self.first_frame, started = monotonic() - opened, monotonic()
            next_slide = started + first_slide if slide_every else float("inf")
            while (now := monotonic()) < started + seconds:
                if now >= next_slide and self.slid_at is None and self.slider:
                    next_slide += slide_every
                    await self._slide()
                ask_at = float("inf") if self._waiting or self.ended else self.dry_at - LOW_SECONDS
                if now >= ask_at:
                    await self._ask()
                    continue
                wake = min(
                    ask_at, started + seconds, next_slide if next_slide > now else now + 0.05
                )
                with suppress(TimeoutError):
                    self._hear(await asyncio.wait_for(self._socket.recv(), max(wake - now, 0.001)))
            self._note_stall()
        return self

    async def _slide(self):
        self.rate = "0.05" if self.rate != "0.05" else "0.02"
        self.slid_at, self._waiting = monotonic(), True
        await self._rerun()

    async def _ask(self):
        self.requests += 1
        self._waiting = True
        ticks = self.show["knots"][-1][0]
        stride = max(1, ticks / self.show["seconds"] / self.show["rate"])
        speed = "max" if "speed=max" in self.query else "auto"
        if speed == "max":
            stride = ticks / 30
        request = {
            "start": self.tick + round(stride),
            "stride": stride,
            "count": round(self.show["rate"]),
        }
        request |= {"id": str(self.requests), "has": self.uses, "records": [self.records]}
        self.message = {"run": self.run, "visit": self.link, "speed": speed, "request": request}
        await self._rerun(self.fragment)

    async def _rerun(self, fragment=""):
        back = BackMsg()
        state = back.rerun_script
        state.query_string, state.page_script_hash = self.query, self.page or ""
        state.fragment_id = fragment
        if self.rate:
            state.widget_states.widgets.add(id=self.slider).string_array_value.data.append(
                self.rate
            )
        if self.message:
            value = json.dumps({"message": self.message})
            state.widget_states.widgets.add(id=self.player, json_value=value)
        await self._socket.send(back.SerializeToString())

    def _hear(self, data):
        self.bytes += len(data)
        message = ForwardMsg.FromString(data)
        match message.WhichOneof("type"):
            case "navigation":
                self.page = message.navigation.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "delta":
                element = message.delta.new_element
                assert not element.HasField("exception"), element.exception.message
                if element.slider.label == "Learning rate":
                    self.slider = element.slider.id
                if element.HasField("bidi_component"):
                    self.player, self.fragment = (
                        element.bidi_component.id,
                        message.delta.fragment_id,
                    )
                    self._play(element.bidi_component.bytes)

    def _play(self, data):
        batch = json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]])
        self.parts |= batch["parts"]
        self.link = batch["visit"]
        self.show, self.uses = json.loads(self.parts[batch["show"]]), batch["uses"]
        self._note_stall()
        if batch["run"] != self.run:
            if self.slid_at is not None:
                self.answers.append(monotonic() - self.slid_at)
            self.run, self.slid_at, self.tick, self.dry_at = batch["run"], None, 0, monotonic()
        self._waiting = self.slid_at is not None
        fresh = [tick for tick in batch["ticks"] if tick > self.tick]
        self.frames += len(fresh)
        self.ticks += max(fresh, default=self.tick) - self.tick
        self.tick = max(fresh, default=self.tick)
        self.dry_at += len(fresh) / self.show["rate"]
        self.records, self.ended = sum(batch["records"][0]), batch["end"]

    def _note_stall(self):
        """Time with no frame to show."""
        now = monotonic()
        if self.dry_at is not None and now > self.dry_at:
            self.stalled += 0 if self.ended else now - self.dry_at
            self.dry_at = now
