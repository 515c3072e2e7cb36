"""Stream: trains on demand and answers the player's requests with batches of frames.

A batch is bytes: the length of a JSON header, the header, then float32 frames and curve points.
"""

import json
import struct
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from math import inf
from time import perf_counter
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from descentlab.analysis.diagnosis import diagnose
from descentlab.analysis.remedies import advise
from descentlab.arrays import Array
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.scene import Part, Permissions, Scene, ViewOptions
from descentlab.live.timeline import Timeline
from descentlab.training import turns
from descentlab.training.run import TrainingRun
from descentlab.training.work import Pace, complete

Speed = float | Literal["auto", "max"]

_WATCH_SECONDS = (5.2, 7.0)  # at the speed "auto"; less for a run of few updates, to keep it smooth
_FRAME_RATE = 62  # a little over the screen's, so that every refresh has a new frame
_BYTES_A_SECOND = 1.5e6
_TURN, _OPENING_TURN, _AT_ONCE = 0.08, 0.004, 0.2  # seconds of work in one batch
_CROWD = 8  # viewers
_TRAINING_SHARE = 0.5  # of the time; the rest is for measuring, Streamlit and a local browser


class Request(BaseModel):
    """Frames at the ticks start, start + stride, ..., up to `until`."""

    id: str = Field("", max_length=40)
    start: int = Field(0, ge=0)
    stride: float = Field(1, ge=1, le=1e15)
    count: int = Field(0, ge=0, le=1000)
    until: int | None = Field(None, ge=0)
    flowing: bool = True  # frames may come closer together if training cannot keep up
    records: list[int] = []  # how many points of each run's history the browser has
    has: list[str] = []  # the keys of the parts that it has
    look: ViewOptions = ViewOptions()


class Stream:
    def __init__(
        self,
        runs: Sequence[TrainingRun],
        names: Sequence[str] = (),
        permissions: Permissions | None = None,
    ) -> None:
        self.runs, self.permissions = runs, permissions or Permissions()
        names = names or [""] * len(runs)
        self.lanes = [FrameEncoder(r, n, len(runs) == 1) for r, n in zip(runs, names, strict=True)]
        self.timeline, self.scene = Timeline(runs), Scene(self.lanes, self.permissions)
        self.id = Part.of({"runs": [run.experiment.to_fields() for run in runs], "": names}).key
        self.abandoned = False  # set from another thread, to cut a turn short
        self.heavy = any(map(turns.is_heavy, runs))
        self._pace, self._measuring = Pace(), Pace()
        self._findings: list[dict[str, Any]] = []

        self.width = sum(lane.width for lane in self.lanes)
        self._slowest_frame = sum(lane.seconds_a_frame for lane in self.lanes)
        affordable = min(_BYTES_A_SECOND / (4 * self.width), 0.25 / self._slowest_frame)
        self.rate = float(np.clip(affordable, 2, _FRAME_RATE))
        self.seconds = float(np.clip(self.timeline.ticks / _FRAME_RATE, *_WATCH_SECONDS))
        self._show = Part.of(
            self.scene.describe()
            | {"knots": self.timeline.knots, "rate": self.rate, "seconds": self.seconds}
            | {"powers": asdict(self.permissions)}
        )

    @property
    def _frame_seconds(self) -> float:
        """To measure a frame. Too high a guess makes small batches, and each costs the browser."""
        return min(self._slowest_frame, self._measuring.seconds or inf)

    def opening(self, request: Request, speed: Speed, start: int = 0, /, **header: Any) -> bytes:
        """The first batch, sent unasked so that a new run shows without a round trip."""
        ticks, epochs = self.timeline.ticks, self.timeline.epochs
        seconds = self.seconds if isinstance(speed, str) else epochs / speed
        stride, count = max(1, ticks / seconds / self.rate), int(0.6 * self.rate) + 1
        count *= 1 + turns.viewers(id(self)) // 40
        if speed == "max":
            stride, count = max(1, ticks / 30), 60
        request = Request(
            start=start, stride=stride, count=count, has=request.has, look=request.look
        )
        with turns.turn(self.heavy):
            # The frames must last until the next batch, which takes longer in a crowd.
            frames = self._train(request, _OPENING_TURN * min(turns.viewers(id(self)), 8))
            left = (ticks - self.timeline.at) * self._pace.seconds + 30 * self._frame_seconds
            if speed == "max" and frames and left < _AT_ONCE / turns.viewers(id(self)) ** 0.5:
                rest = {"start": frames[-1][0] + int(stride), "flowing": False}
                frames += self._train(request.model_copy(update=rest), 1.5 * _AT_ONCE)
            return self._batch(request, frames, header, diagnosed=not self.heavy)

    def answer(self, request: Request, seconds: float = _TURN, **header: Any) -> bytes:
        with turns.turn(self.heavy):
            return self._batch(request, self._train(request, seconds), header)

    def hand_over(self, branch: TrainingRun, step: int) -> None:
        """Spare a run that branches from this one the updates that they share."""
        with turns.turn(self.heavy):
            branch.take_over(self.runs[0], step)

    def _train(self, request: Request, seconds: float) -> list[tuple[int, list[Array]]]:
        """(tick, each run's parameters) for as many frames as there is time for."""
        timeline, pace = self.timeline, self._pace
        viewers = turns.viewers(id(self))
        deadline = perf_counter() + max(seconds / viewers, min(seconds, 0.04))
        # Under load a frame is fewer updates on from the last: epochs slow down, frames do not.
        between = _TRAINING_SHARE / self.rate / viewers if request.flowing else inf
        frames: list[tuple[int, list[Array]]] = []
        wanted = float(request.start)
        while len(frames) < request.count and not self.abandoned:
            ends = (timeline.ticks, timeline.end, request.until)
            last = min(end for end in ends if end is not None)
            if frames and frames[-1][0] >= last:
                break
            tick = min(int(wanted), last)
            here = frames[-1][0] if frames else timeline.start_for(tick)
            if between < inf and (frames or tick - here <= request.stride + 1):
                soonest = min(tick, here + pace.steps_in(between))
                tick, wanted = soonest, wanted if soonest == tick else soonest
            while True:
                there = min(tick, here + pace.steps_in(0.01))
                pace.time(partial(timeline.go_to, there), there - here)
                here = timeline.at
                if here >= tick or here == timeline.end:
                    break
                if perf_counter() > deadline or self.abandoned:
                    return frames
            frames.append((here, timeline.snapshot()))
            wanted += request.stride
            if perf_counter() + len(frames) * self._frame_seconds > deadline:
                break
        return frames

    def _batch(
        self,
        request: Request,
        frames: list[tuple[int, list[Array]]],
        header: dict[str, Any],
        diagnosed: bool = True,
    ) -> bytes:
        ticks, blocks = [tick for tick, _ in frames], []
        with np.errstate(all="ignore"):
            if frames:
                steps = np.array([self.timeline.steps(tick) for tick in ticks]).T.tolist()
                stacks = map(np.array, zip(*(snapshot for _, snapshot in frames), strict=True))
                # Gradients cost more than all the other measures, so a crowd gets fewer unseen.
                spare = request.look.view != "gradients" and turns.viewers(id(self)) > _CROWD
                rows = map(
                    partial(FrameEncoder.frames, every=12 if spare else 1),
                    self.lanes,
                    steps,
                    stacks,
                )
                self._measuring.time(lambda: blocks.append(np.hstack(list(rows))), len(frames))
            known = [*request.records, *[0] * len(self.lanes)]
            # A sampled lane's curve is its frames alone: exact points among them would be spikes.
            records = [
                np.empty((0, 0)) if lane.sampled else lane.run.records()[max(have, 0) :, 1:]
                for lane, have in zip(self.lanes, known, strict=False)
            ]
            numbers = b"".join(block.astype("<f4").tobytes() for block in blocks + records)
        if diagnosed or self.timeline.end is not None:
            self._diagnose()
        panels = self.scene.panels(request.look)
        parts = [self._show, *self.scene.tables.values(), *(part for _, part in panels)]
        header |= {
            "run": self.id,
            "reply": request.id,
            "show": self._show.key,
            "look": request.look.model_dump(),
            "panels": [{**where, "part": part.key} for where, part in panels],
            "uses": [part.key for part in parts],
            "parts": {part.key: part.text for part in parts if part.key not in request.has},
            "ticks": ticks,
            "records": [
                [max(have, 0), len(new)] for have, new in zip(known, records, strict=False)
            ],
            "findings": self._findings,
            "end": self._ending(),
        }
        text = json.dumps(header, separators=(",", ":")).encode()
        return struct.pack("<I", len(text)) + text + numbers

    def _diagnose(self) -> None:
        """Note what can be said of the furthest point, for when the screen gets there."""
        tick = self.timeline.reached
        if self._findings and self._findings[-1]["tick"] == tick:
            return
        said: dict[str, Any] = {}
        if len(self.runs) > 1:
            if lost := [lane.name for lane in self.lanes if lane.run.diverged]:
                said = {"kind": "diverged", "sentence": f"Diverged: {'; '.join(lost)}."}
        elif finding := diagnose(self.runs[0]):
            tried = self.permissions.settings and self.runs[0].status != "running"
            said = asdict((tried and complete(advise(self.runs[0]))) or finding)
        kinds = [note.get("kind") for note in self._findings[-2:]]
        if kinds == [said.get("kind")] * 2:  # keep when it began, and the newest evidence
            self._findings.pop()
        if said or self._findings:
            self._findings = [*self._findings[-7:], {"tick": tick, **said}]

    def _ending(self) -> dict[str, Any] | None:
        if self.timeline.end is None:
            return None
        note = ""
        if len(self.lanes) == 1 and self.lanes[0].sampled:
            values = {k: v for k, v in self.runs[0].metrics.items() if v is not None}
            figures = (
                f"{k.replace('_', ' ').replace('r2', 'R²')} {v:.4g}" for k, v in values.items()
            )
            note = f"On all {self.runs[0].dataset.rows:,} rows: {', '.join(figures)}."
        diverged = all(run.diverged for run in self.runs)
        status = "diverged" if diverged else "finished"
        return {"tick": self.timeline.end, "status": status, "note": note}
