"""Hold: a slider under the finger, and the runs of the stops that it has passed or may reach."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.live.stream import Stream

_KEPT_STOPS = 16
_AHEAD = (1, 2, -1, 3)  # stops from the finger, in the direction of its last move


@dataclass
class Hold:
    key: str
    epoch: float  # on screen when it was grabbed; infinite at the end of a run
    streams: dict[Hashable, Stream] = field(default_factory=dict)  # by their lineups
    goes_on: bool = True  # once it is released
    released: bool = False
    too_far: bool = False  # the latest value plays from the start
    id: str = field(default_factory=lambda: token_hex(4))
    _stop: int = -1

    def keep(self, lineup: Hashable, stream: Stream) -> None:
        self.streams.pop(lineup, None)
        if stream.is_small:
            self.streams[lineup] = stream
        if len(self.streams) > _KEPT_STOPS:
            del self.streams[next(iter(self.streams))]

    def likely_next(self, experiment: Experiment) -> Iterator[Experiment]:
        """What `experiment` becomes at the stops nearby, the likeliest first."""
        stops = list(SETTINGS[self.key].stops) if self.key in SETTINGS else []
        if not stops or (value := getattr(editing.latest(experiment), self.key)) not in stops:
            return
        here = stops.index(value)
        direction, self._stop = -1 if here < self._stop else 1, here
        for stop in (here + direction * distance for distance in _AHEAD):
            if 0 <= stop < len(stops):
                with suppress(InputError):
                    yield editing.adjust(experiment, **{self.key: stops[stop]})
