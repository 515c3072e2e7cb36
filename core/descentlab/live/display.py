"""Display: the runs that one screen plays, how they are viewed, and where the playhead is."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import ceil, inf
from time import perf_counter
from typing import Any

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.settings import as_text, shown
from descentlab.figures.scene import VIEWS, ViewOptions
from descentlab.live.hold import Hold
from descentlab.live.jobs import Urgency
from descentlab.live.lineup import Lineup
from descentlab.live.messages import Frames, Playhead, Speed, View
from descentlab.live.state import LabState
from descentlab.live.stream import Frame, Stream
from descentlab.sharing.links import read_speed
from descentlab.training.cost import training_seconds
from descentlab.training.work import SLICE, Work, complete
from descentlab.validation import validated

_COSTS = ("miss_cost", "alarm_cost")
LINK_KEYS = ("speed", "view", "truth", *_COSTS)
FOLLOW_SECONDS = 1.0  # a held slider is followed if each of its values takes less than this
_TRIAL_SECONDS = 0.04  # of training, before its length is judged
_QUICK_SECONDS = 0.8  # a run estimated to take less is cheap enough to train twice, or ahead
_DRAFT_POINTS = 25  # on the loss curve of such a run, while its slider is held
_JOBS = ("opening", "frames", "catching up", "advice", "ahead")


class Display:
    def __init__(self, state: LabState, first_view: str = "overview") -> None:
        self.state, self.first_view = state, first_view
        self.options = ViewOptions(view=first_view)
        self.speed: Speed = "auto"
        self.lineup: Lineup | None = None
        self.stream: Stream | None = None
        self.playhead = Playhead()
        self.hold: Hold | None = None
        self.pause_next = False  # the next run opens standing still, for more to be changed
        self.revealed = False  # whether the screen has revealed these runs' test scores
        self._on_screen = False
        self._end: int | None = None  # the last tick of the runs that were left
        state.holders.append(self._make_room)

    def read_link(self, query: Mapping[str, str]) -> None:
        if (view := query.get("view", self.first_view)) not in VIEWS:
            raise InputError(f"view must be one of {', '.join(VIEWS)} (got {shown(view)})")
        self.speed = read_speed(query["speed"]) if "speed" in query else "auto"
        chosen = {"view": view, "truth": query.get("truth", "0") not in ("0", "false")}
        chosen["test"] = self.options.test  # no link holds it
        costs = {key: query[key] for key in _COSTS if key in query}
        self.options = validated(ViewOptions, chosen | costs, "setting")
        self._resend()

    def link(self) -> dict[str, str]:
        """The viewer's choices, where they are not the usual ones."""
        usual = {"speed": "auto", "view": self.first_view, "truth": "0"}
        usual |= dict.fromkeys(_COSTS, "1")
        chosen = [as_text(self.speed), self.options.view, str(int(self.options.truth))]
        chosen += [as_text(getattr(self.options, key)) for key in _COSTS]
        return {
            key: text for key, text in zip(LINK_KEYS, chosen, strict=True) if text != usual[key]
        }

    @property
    def ended(self) -> bool:
        """Whether the visitor has watched these runs to their end, and let go of any slider."""
        return self.stream is not None and self.playhead.ended and self.hold is None

    @property
    def paused(self) -> bool:
        """Whether the runs stand still short of their end."""
        end = self.stream.timeline.end if self.stream else self._end
        return not self.playhead.playing and (end is None or self.playhead.tick < end)

    def follow(self, playhead: Playhead) -> None:
        if self.stream and playhead.run == self.stream.id and "opening" not in self.state.jobs:
            self.playhead = playhead.model_copy(update={"ended": playhead.ended or self.ended})

    def view(self, message: View) -> None:
        self.options, self.speed = message.applied_to(self.options), message.speed or self.speed
        self._resend()

    def grab(self, key: str) -> None:
        if key == "threshold":  # it changes no weight, so the run plays on
            return
        if self.stream and (self.hold is None or self.hold.key != key):
            timeline, tick = self.stream.timeline, self.playhead.tick
            at_end = tick >= (timeline.ticks if timeline.end is None else timeline.end)
            self.hold = Hold(key, inf if at_end else timeline.epoch_at(tick))
            self.hold.keep(self.lineup, self.stream)

    def release(self) -> None:
        if self.hold:
            self.hold.released = True

    def leave(self) -> None:
        """The player no longer shows these runs. They will come back where they were left."""
        self._on_screen, self.hold = False, None
        self._end = self.stream.timeline.end if self.stream else self._end
        if self.stream and (self.stream.is_draft or not self.stream.is_small):
            self.stream = None

    def _make_room(self) -> None:
        if self.stream and not self.stream.is_small:
            self.state.jobs.cancel(*_JOBS)
            self._on_screen, self.stream = False, None

    def show(self, lineup: Lineup | None) -> None:
        """Have the player show these runs. Raises InputError if one cannot be trained."""
        hold, pause, self.pause_next = self.hold, self.pause_next, False
        self.hold = None if hold is None or hold.released else hold
        if hold and pause:  # weights are being set by hand, which shows at their own update
            hold.epoch, hold.goes_on = 0, False
        if lineup is None:
            self.state.jobs.cancel(*_JOBS)
            self.lineup, self.stream, self.hold = None, None, None
        elif lineup != self.lineup and self._on_screen and self._can_go_on_as(lineup):
            self._move_thresholds(lineup)
        elif lineup != self.lineup:
            self._change_to(lineup, hold, pause)
        elif not self._on_screen:
            self.stream = self.stream or self._new_stream(lineup)
            self._open(self._from_tick(self.stream, self.playhead.tick, self.playhead.playing))
        elif hold and hold.released and self.stream and (self.stream.is_draft or not hold.too_far):
            self.stream = self._new_stream(lineup) if self.stream.is_draft else self.stream
            self._open(self._under_finger(self.stream, hold))

    def resume(self, playhead: Playhead) -> None:
        """After a new connection: a player that still has these runs keeps its place in them."""
        if self.stream and playhead.run == self.stream.id:
            self.state.jobs.cancel("opening")
            self.playhead, self.stream.records_sent = playhead, [0] * len(self.stream.runs)
            self._resend()

    def ask(self, request: Frames) -> None:
        if self.stream is None or "opening" in self.state.jobs:
            return
        if request.count:
            self.state.jobs.start("frames", self._answer(self.stream, request))
            return
        timeline = self.stream.timeline
        seen = timeline.ticks if request.playhead.ended else request.playhead.tick
        if timeline.end is None and seen > timeline.reached:
            self.state.jobs.start("catching up", self._catch_up(self.stream, seen))

    def _new_stream(
        self, lineup: Lineup, hold: Hold | None = None, earlier: tuple[Stream, int] | None = None
    ) -> Stream:
        """`earlier` is a run that the new one branches from, and the update at which it does."""
        runs = self.state.start_runs(lineup.experiments)
        if earlier:
            runs[0].take_over(earlier[0].runs[0], earlier[1])
        stream = Stream(runs, lineup.names, lineup.permissions)
        if hold and not hold.released and not earlier and _is_quick(stream):
            every = ceil(min(hold.epoch, stream.timeline.epochs) / _DRAFT_POINTS)
            stream.is_draft = every > 1
            for run in runs:
                run.record_every(every)
        return stream

    def _can_go_on_as(self, lineup: Lineup) -> bool:
        return self.lineup is not None and self.hold is None and self.lineup.trains_like(lineup)

    def _move_thresholds(self, lineup: Lineup) -> None:
        assert self.stream is not None
        self.lineup, self.revealed = lineup, False
        self.state.jobs.cancel("advice")  # it may be about a finding that no longer holds
        frames = self.stream.move_thresholds([e.threshold for e in lineup.experiments])
        if "opening" not in self.state.jobs:
            self._send(self.stream, frames)

    def _change_to(self, lineup: Lineup, hold: Hold | None, pause: bool) -> None:
        earlier = self._branch_to(lineup)
        stream = hold.streams.get(lineup) if hold else None
        if stream is None or (stream.is_draft and hold and hold.released):
            stream = self._new_stream(lineup, hold, earlier)
        if hold:
            hold.keep(lineup, stream)
        afresh = self.lineup is not None and self.lineup.occasion != lineup.occasion
        self.lineup, self.stream, self.playhead = lineup, stream, Playhead(run=stream.id)
        self.revealed = False
        past: dict[str, Any] = {"branch": [earlier[0].id, earlier[1]]} if earlier else {}
        past |= {"afresh": True} if afresh else {}
        if hold:
            self._open(self._under_finger(stream, hold, **past))
        else:
            tick = earlier[1] if earlier else 0
            self._open(self._from_tick(stream, tick, not (pause or lineup.paused), **past))

    def _branch_to(self, lineup: Lineup) -> tuple[Stream, int] | None:
        """The run on screen, and how many updates it shares with the lineup's, if any."""
        if not (self.stream and self._on_screen and len(lineup.experiments) == 1):
            return None
        steps = editing.shared_steps(self.stream.runs[0].experiment, lineup.experiments[0])
        return None if steps is None else (self.stream, steps)

    def _open(self, opening: Work[None]) -> None:
        self._on_screen = True
        self.state.jobs.cancel(*_JOBS)
        self.state.jobs.start("opening", opening, Urgency.CHANGE)

    def _from_tick(self, stream: Stream, tick: int, playing: bool, **start: Any) -> Work[None]:
        frames = yield from stream.opening(self.speed, tick, self.state.crowd())
        self._start(stream, frames, tick=tick, playing=playing, **start)

    def _under_finger(self, stream: Stream, hold: Hold, **start: Any) -> Work[None]:
        """Show where the runs get to by the held epoch, or play from the start if that is far."""
        assert self.lineup is not None
        timeline, first = stream.timeline, editing.branch_step(self.lineup.experiments[0])
        first = first if len(stream.runs) == 1 else 0
        tick = max(first, timeline.tick_at(hold.epoch))
        # A sampled run's curve is made of frames, and so needs frames along the way.
        count = 24 if stream.lanes[0].sampled else 0
        count = min(count, stream.most_frames - 2)
        stride = max(1, tick / count) if count else 1
        request = Frames(
            start=0 if count else tick, stride=stride, count=count + 2, until=tick, flowing=False
        )
        hold.too_far = False
        work, began = stream.frames(request, inf), perf_counter()
        try:
            while True:
                progress = next(work)
                if perf_counter() - began > max(_TRIAL_SECONDS, progress * FOLLOW_SECONDS):
                    break
                yield progress
        except StopIteration as done:
            frames: list[Frame] = done.value
            stands = self.lineup.paused or frames[-1].tick == timeline.end
            goes_on = hold.released and hold.goes_on and not stands
            self._start(
                stream, frames, tick=frames[-1].tick, playing=goes_on, hold=hold.id, **start
            )
            if not hold.released and self.state.crowd() <= 2 and _is_quick(stream):
                self.state.jobs.start("ahead", self._ahead(self.lineup, hold), Urgency.BACKGROUND)
        else:
            hold.too_far = True
            yield from self._from_tick(stream, first, not self.lineup.paused, hold=hold.id, **start)

    def _ahead(self, lineup: Lineup, hold: Hold) -> Work[None]:
        """While the finger rests, train the stops that it will probably come to."""
        if len(lineup.experiments) > 1 or editing.branch_step(lineup.experiments[0]):
            return
        for experiment in hold.likely_next(lineup.experiments[0]):
            nearby = replace(lineup, experiments=(experiment,))
            with suppress(InputError):
                stream = hold.streams.get(nearby) or self._new_stream(nearby, hold)
                hold.keep(nearby, stream)
                if _is_quick(stream):
                    tick = stream.timeline.tick_at(hold.epoch)
                    yield from stream.frames(Frames(start=tick, count=1, flowing=False), inf)

    def _start(self, stream: Stream, frames: list[Frame], **start: Any) -> None:
        self.playhead = self.playhead.model_copy(update={k: start[k] for k in ("tick", "playing")})
        stream.records_sent = [0] * len(stream.runs)
        if stream.timeline.end is not None:
            stream.findings.look_at(stream.timeline.reached)
        self._send(stream, frames, start=start)

    def _answer(self, stream: Stream, request: Frames) -> Work[None]:
        frames = yield from stream.answer(request, self.state.crowd())
        stream.findings.look_at(stream.timeline.reached)
        self._send(stream, frames, answer=True)

    def _catch_up(self, stream: Stream, tick: int) -> Work[None]:
        """The player has its frames from a recording or an earlier Lab, but not the findings."""
        timeline = stream.timeline
        while timeline.end is None and timeline.reached < tick:
            if "frames" not in self.state.jobs:  # the runs can be at only one place at a time
                complete(stream.frames(Frames(start=tick, count=1, flowing=False), SLICE))
            yield timeline.reached / tick
        stream.findings.look_at(timeline.reached)
        self._send(stream, [])

    def _resend(self) -> None:
        """Tell the player of new view options, unless an opening is about to."""
        if self.stream and self._on_screen and "opening" not in self.state.jobs:
            self._send(self.stream, [])

    def _send(self, stream: Stream, frames: list[Frame], **header: Any) -> None:
        batch = stream.batch(frames, self.options, self.state.crowd(), speed=self.speed, **header)
        self.state.outbox.batch(batch)
        may_change = stream.scene.permissions.settings and self.hold is None
        if may_change and stream.findings.wants_advice and "advice" not in self.state.jobs:
            self.state.jobs.start("advice", self._advise(stream), Urgency.BACKGROUND)

    def _advise(self, stream: Stream) -> Work[None]:
        yield from stream.findings.advise()
        self.state.outbox.batch(stream.batch([], self.options, speed=self.speed))


def _is_quick(stream: Stream) -> bool:
    seconds = (training_seconds(run.experiment, run.dataset) for run in stream.runs)
    return stream.is_small and sum(seconds) < _QUICK_SECONDS
