"""Stream: trains on demand, and measures the frames that the player asks for."""

import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from descentlab.analysis.scores import open_metrics, stopping_sentence
from descentlab.arrays import Array
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.scene import Part, Permissions, Scene, ViewOptions
from descentlab.live.findings import Findings
from descentlab.live.messages import Frames, Speed
from descentlab.live.timeline import Timeline
from descentlab.live.wire import Batch
from descentlab.training.class_measures import TWO_CLASS_MEASURES
from descentlab.training.run import TrainingRun
from descentlab.training.work import SLICE, Pace, Work

_WATCH_SECONDS = (5.2, 7.0)  # at the speed "auto"; less for a run of few updates, to keep it smooth
_FRAME_RATE = 62  # a little over the screen's, so that every refresh has a new frame
_BYTES_A_SECOND = 1.5e6
_BATCH, _AT_ONCE = 0.08, 0.2  # seconds of work in one batch
# The first batches are smaller, so that a new run shows at once. Each must last until the next.
_OPENING, _FOR_EACH_OTHER_VIEWER, _SECOND_BATCH = 0.002, 0.004, 0.03
_CROWD = 8  # viewers
# The share of the time for training. Measuring, sending and any local browser need the rest.
_TRAINING_SHARE = 0.85 if sys.platform == "emscripten" else 0.5
_BUSY_SHARE = 0.6  # of the time, for training and measuring together
_KEPT_FRAMES = 130  # more than a player holds ahead of the one that it shows
_BATCH_NUMBERS = 500_000  # in the frames of one batch
_SMALL_CELLS = 50_000  # numbers in the rows and weights of runs that are worth keeping


class Frame(NamedTuple):
    tick: int
    parameters: list[Array]  # of each run


class Stream:
    def __init__(
        self,
        runs: Sequence[TrainingRun],
        names: Sequence[str] = (),
        permissions: Permissions | None = None,
    ) -> None:
        self.runs, permissions = runs, permissions or Permissions()
        names = names or [""] * len(runs)
        self.lanes = [FrameEncoder(r, n, len(runs) == 1) for r, n in zip(runs, names, strict=True)]
        self.timeline, self.scene = Timeline(runs), Scene(self.lanes, permissions)
        self.findings = Findings(runs, names)
        trained = [run.experiment.to_fields() | {"threshold": None} for run in runs]
        self.id = Part.of({"runs": trained, "": names}).key
        self._threshold_moved = False
        self.records_sent = [0] * len(runs)  # how many points of each run's history the player has
        self._pace, self._measuring = Pace(), Pace()
        self._next_batch = _BATCH
        self._latest = deque[Frame](maxlen=_KEPT_FRAMES if self.is_small else 0)
        self.is_draft = False  # its history is too coarse for anything but a held slider

        self.width = sum(lane.width for lane in self.lanes)
        self.most_frames = max(2, _BATCH_NUMBERS // self.width)  # in one batch
        self._slowest_frame = sum(lane.seconds_a_frame for lane in self.lanes)
        affordable = min(_BYTES_A_SECOND / (4 * self.width), 0.25 / self._slowest_frame)
        self.rate = float(np.clip(affordable, 2, _FRAME_RATE))
        self.seconds = float(np.clip(self.timeline.ticks / _FRAME_RATE, *_WATCH_SECONDS))
        self._show = Part.of(
            self.scene.describe()
            | {"knots": self.timeline.knots, "rate": self.rate, "seconds": self.seconds}
            | {"permissions": asdict(permissions)}
        )

    @property
    def is_small(self) -> bool:
        rows = {id(run.dataset): run.dataset.x.size for run in self.runs}  # a race shares them
        return sum(rows.values()) + sum(16 * run.network.size for run in self.runs) < _SMALL_CELLS

    @property
    def _frame_seconds(self) -> float:
        """To measure a frame. Too high a guess makes small batches, and each costs the browser."""
        return min(self._slowest_frame, self._measuring.seconds or inf)

    def move_thresholds(self, thresholds: Sequence[float]) -> list[Frame]:
        """Nothing is trained. Returns the last frame of runs that have ended, to measure again."""
        self._threshold_moved = True
        for lane, threshold in zip(self.lanes, thresholds, strict=True):
            lane.run.move_threshold(threshold)
            lane.meter.cut = lane.run.meter.cut
        self.findings.look_again(self.timeline.reached)
        end = self.timeline.end
        return [] if end is None else [Frame(end, [run.parameters.copy() for run in self.runs])]

    def _training_seconds(self, crowd: int) -> float:
        """Between two frames. In a crowd, measuring each viewer's frames leaves less and less."""
        turn = 1 / self.rate / crowd
        left = _BUSY_SHARE * turn - self._frame_seconds if crowd > _CROWD else inf
        return min(_TRAINING_SHARE * turn, left)

    def opening(self, speed: Speed, start: int = 0, crowd: int = 1) -> Work[list[Frame]]:
        """The first frames, sent unasked so that a new run shows without a round trip."""
        if start and (left_at := [frame for frame in self._latest if frame.tick == start]):
            return left_at[:1]  # runs that come back need not be replayed up to there
        ticks, epochs = self.timeline.ticks, self.timeline.epochs
        seconds = self.seconds if isinstance(speed, str) else epochs / speed
        stride, count = max(1, ticks / seconds / self.rate), int(0.6 * self.rate) + 1
        if speed == "max":
            stride, count = max(1, ticks / 30), 60
        request = Frames(start=start, stride=stride, count=count)
        yield from self.frames(Frames(start=start, count=1, flowing=False))  # which may take longer
        others = min(crowd, _CROWD) - 1
        frames = yield from self.frames(request, _OPENING + others * _FOR_EACH_OTHER_VIEWER, crowd)
        self._next_batch = _BATCH if others else _SECOND_BATCH
        left = (ticks - self.timeline.at) * self._pace.seconds + 30 * self._frame_seconds
        if speed == "max" and frames and left < _AT_ONCE / crowd**0.5:
            rest = {"start": frames[-1].tick + int(stride), "flowing": False}
            frames += yield from self.frames(request.model_copy(update=rest), 1.5 * _AT_ONCE)
        return frames

    def answer(self, request: Frames, crowd: int = 1) -> Work[list[Frame]]:
        """The frames of one batch that the player has asked for."""
        seconds, self._next_batch = self._next_batch, _BATCH
        return self.frames(request, seconds, crowd)

    def frames(self, request: Frames, seconds: float = _BATCH, crowd: int = 1) -> Work[list[Frame]]:
        """As many of the frames as fit into `seconds` of work, measuring them included."""
        timeline, pace = self.timeline, self._pace
        # A crowd gets fewer updates between frames, so training slows and the frame rate holds.
        between = self._training_seconds(crowd) if request.flowing else inf
        frames: list[Frame] = []
        wanted, spent, sliced = float(request.start), 0.0, 0.0
        while len(frames) < min(request.count, self.most_frames):
            ends = (timeline.ticks, timeline.end, request.until)
            last = min(end for end in ends if end is not None)
            if frames and frames[-1].tick >= last:
                break
            tick = min(int(wanted), last)
            here = frames[-1].tick if frames else timeline.start_for(tick)
            if between < inf and (frames or tick - here <= request.stride + 1):
                soonest = min(tick, here + pace.steps_in(between))
                tick, wanted = soonest, wanted if soonest == tick else soonest
            while True:
                there, started = min(tick, here + pace.steps_in(SLICE)), perf_counter()
                pace.time(partial(timeline.go_to, there), there - here)
                here, spent = timeline.at, spent + perf_counter() - started
                if spent - sliced > SLICE:
                    sliced = spent
                    yield here / max(last, 1)
                if here >= tick or here == timeline.end:
                    break
                if spent > seconds:
                    return frames
            frames.append(Frame(here, timeline.snapshot()))
            wanted += request.stride
            if spent + len(frames) * self._frame_seconds > seconds:
                break
        return frames

    def batch(
        self, frames: Sequence[Frame], options: ViewOptions, crowd: int = 1, **header: Any
    ) -> Batch:
        ticks, blocks = [frame.tick for frame in frames], []
        self._latest += frames
        with np.errstate(all="ignore"):
            if frames:
                steps = np.array([self.timeline.steps(tick) for tick in ticks]).T.tolist()
                stacks = map(np.array, zip(*(frame.parameters for frame in frames), strict=True))
                quick = crowd > _CROWD and options.view != "gradients"
                quick &= ticks[-1] != self.timeline.end
                rows = map(
                    partial(FrameEncoder.frames, quick=quick),
                    self.lanes,
                    steps,
                    stacks,
                    strict=True,
                )
                self._measuring.time(lambda: blocks.append(np.hstack(list(rows))), len(frames))
            # A sampled lane's curve is its frames alone: exact points among them would be spikes.
            records = [
                np.empty((0, 0)) if lane.sampled else lane.points(lane.run.records()[sent:])
                for lane, sent in zip(self.lanes, self.records_sent, strict=True)
            ]
            numbers = b"".join(block.astype("<f4").tobytes() for block in blocks + records)
        counts = [len(new) for new in records]
        self.records_sent = [sum(pair) for pair in zip(self.records_sent, counts, strict=True)]
        panels = self.scene.panels(options)
        cuts, counted = self.scene.cuts(self._threshold_moved or options.view == "threshold")
        header |= {
            "cuts": cuts,
            "run": self.id,
            "show": self._show.key,
            "options": options.model_dump(),
            "panels": [{**where, "part": part.key} for where, part in panels],
            "ticks": ticks,
            "records": counts,
            "findings": self.findings.notes,
            "end": self._ending(),
        }
        parts = [self._show, *self.scene.tables.values(), *counted, *(part for _, part in panels)]
        return Batch(header, parts, numbers)

    def _ending(self) -> dict[str, Any] | None:
        if self.timeline.end is None:
            return None
        run, alone = self.runs[0], len(self.runs) == 1
        notes = [stopping_sentence(run)] * alone
        if alone and self.lanes[0].sampled:
            minor = [f"train_{name}" for name in TWO_CLASS_MEASURES]
            values = {
                k: v for k, v in open_metrics(run).items() if v is not None and k not in minor
            }
            figures = (
                f"{k.replace('_', ' ').replace('r2', 'R²')} {v:.4g}" for k, v in values.items()
            )
            notes.append(f"On all {run.dataset.held_out.stop:,} rows: {', '.join(figures)}.")
        diverged = all(run.diverged for run in self.runs)
        status = "diverged" if diverged else "finished"
        note = " ".join(notes).strip()
        best = run.best_epoch if alone and run.experiment.patience and not diverged else None
        return {"tick": self.timeline.end, "status": status, "note": note, "best": best}
