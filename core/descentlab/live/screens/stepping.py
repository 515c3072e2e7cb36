"""Step by step: where a visitor stands in a run. The page's host draws it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown
from descentlab.figures.stepping.stages import stage_names
from descentlab.live.screens.playground import PlaygroundScreen
from descentlab.live.screens.screen import Screen


@dataclass
class Place:
    experiment: Experiment
    paused_at: int  # where the Playground stood when this began
    number: int  # of the update, from 1
    stage: int = 0


class SteppingScreen(Screen):
    def __init__(self, playground: PlaygroundScreen) -> None:
        super().__init__(playground.state)
        self._playground = playground
        self._place: Place | None = None

    @property
    def place(self) -> Place:
        """It holds until the experiment changes, or the Playground is paused elsewhere."""
        experiment, paused_at, place = (
            self.state.experiment,
            self._playground.paused_step,
            self._place,
        )
        if place is None or (place.experiment, place.paused_at) != (experiment, paused_at):
            place = self._place = Place(experiment, paused_at, paused_at + 1)
        return place

    def open(self, query: Mapping[str, str]) -> None:
        super().open({key: text for key, text in query.items() if key not in ("update", "stage")})
        slugs = self._slugs()
        number, slug = query.get("update", "1"), query.get("stage", slugs[0])
        if not re.fullmatch(r"[1-9][0-9]{0,11}", number):
            raise InputError(f"update must be a whole number from 1 (got {shown(number)})")
        if slug not in slugs:
            raise InputError(f"stage must be one of {', '.join(slugs)} (got {shown(slug)})")
        self.place.number, self.place.stage = int(number), slugs.index(slug)

    def link(self) -> dict[str, str]:
        place = self.place
        return super().link() | {"update": str(place.number), "stage": self._slugs()[place.stage]}

    def _slugs(self) -> list[str]:
        return [name.lower().replace(" ", "-") for name in stage_names(self.state.experiment)]
