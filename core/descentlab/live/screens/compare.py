"""Compare: race a few runs side by side, or sweep one or two settings over many."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from descentlab.compare import race
from descentlab.compare.comparison import (
    MODES,
    Comparison,
)
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import as_text
from descentlab.live import nodes
from descentlab.live.display import LINK_KEYS
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import reveal, share
from descentlab.live.screens.compare_controls import ComparisonControls
from descentlab.live.screens.pins import pin_list
from descentlab.live.screens.refitting import REFIT_SETTINGS, Refitting
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.settings import Remembered, SettingControls, in_section
from descentlab.live.screens.sweeping import Sweeping, admit_sweep
from descentlab.live.state import LabState
from descentlab.sharing import comparison_links


class CompareScreen(Screen):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        # Where the runs share no surface, the player shows the overview.
        self.display.first_view = "surface"
        self.display.read_link({})
        self._followed: Experiment | None = None  # the Playground's experiment, when last seen
        self._sweeping: Sweeping | None = None
        self._refitting = Refitting(self)
        self._chosen = ""  # the run to open in the Playground
        self._remembered = Remembered()

    @property
    def comparison(self) -> Comparison:
        return self.state.comparison

    def open(self, query: Mapping[str, str]) -> None:
        if own := {key: text for key, text in query.items() if key not in LINK_KEYS}:
            self._followed = self.state.experiment
            self.state.comparison = comparison_links.from_query(own, self.comparison)
        self.come_back()
        self.display.read_link(query)

    def come_back(self) -> None:
        """The base follows the Playground's experiment whenever that has changed."""
        if self._followed != self.state.experiment:
            self._followed = self.state.experiment
            self.state.comparison = self.comparison.moved(self._followed, self.comparison.mode)

    def start_afresh(self) -> None:
        self.state.comparison = Comparison(pins=self.comparison.pins)

    def link(self) -> dict[str, str]:
        return comparison_links.to_query(self.comparison) | self.display.link()

    def store(self) -> dict[str, str]:
        return {"pins": as_text([pin.to_fields() for pin in self.comparison.pins])}

    def restore(self, stored: Mapping[str, str]) -> None:
        if "pins" in stored:
            with suppress(InputError):
                pins = comparison_links.read_pins(stored["pins"] or "[]")
                self.state.comparison = replace(self.comparison, pins=pins)

    def lineup(self) -> Lineup | None:
        if self.comparison.mode in ("sweep", "refits") or self._awaited():
            return None
        racers = self.comparison.racers
        return Lineup(tuple(racers.values()), tuple(racers)) if racers else None

    def start_jobs(self) -> None:
        self._refitting.start()
        if self.comparison.mode != "sweep" or self._awaited():
            self._set_sweep_aside()
        elif self._sweeping is None or self._sweeping.key != self.comparison.sweep_key:
            self.state.jobs.cancel("sweep")
            self._sweeping = None  # its memory is free before the next one takes any
            self._sweeping = Sweeping(self)

    def leave(self) -> None:
        super().leave()
        self._set_sweep_aside()

    def _set_sweep_aside(self) -> None:
        self.state.jobs.cancel("sweep")
        if self._sweeping and self._sweeping.is_large:
            self._sweeping = None

    def describe(self) -> Node:
        comparison = self.comparison
        varying = ComparisonControls(comparison, self._take)
        lists: dict[str, Callable[[], list[Node]]] = {
            "race": varying.for_race,
            "pinned": partial(pin_list, self.state),
            "sweep": varying.for_sweep,
            "refits": self._refit_controls,
        }
        modes = nodes.tiles(
            "mode", "What to compare", MODES, comparison.mode, self._set_mode, look="segments"
        )
        settings = nodes.group(
            "settings",
            modes,
            lists[comparison.mode](),
            varying.same_rate(),
            None if comparison.mode == "pinned" else self._shared_settings(),
            nodes.words("textbook-title", "Textbook plots", "note"),
            varying.textbook_plots(),
            nodes.group("actions", share.buttons(self.state, self.link())),
            label="Settings",
        )
        return nodes.group("compare", settings, nodes.group("results", self._results()))

    def change(self, **fields: Any) -> None:
        self._take(replace(self.comparison, **fields))

    def open_run(self, experiment: Experiment) -> None:
        """Looking at one of its runs leaves the comparison as it is."""
        self._followed = experiment
        self.state.open_in_playground(experiment)

    def _take(self, comparison: Comparison) -> None:
        """Raises InputError, and changes nothing, if one of the runs cannot be trained here."""
        if comparison.mode == "race" and not self.state.needs_table(comparison.base):
            self.state.start_runs(list(comparison.racers.values()))
        elif comparison.mode == "sweep" and not self.state.needs_table(comparison.experiment):
            admit_sweep(self.state, comparison)
        self.state.comparison = comparison

    def _set_mode(self, mode: str) -> None:
        self._take(self.comparison.moved(self.comparison.base, mode))

    def _awaited(self) -> Experiment | None:
        """An experiment on show whose table the visitor has not loaded."""
        comparison = self.comparison
        wanted = comparison.pins if comparison.mode == "pinned" else (comparison.experiment,)
        return next(filter(self.state.needs_table, wanted), None)

    def _results(self) -> list[Node]:
        if awaited := self._awaited():
            return [self.table_notice(awaited)]
        if self.comparison.mode == "sweep":
            return self._sweeping.describe(self.comparison.measure) if self._sweeping else []
        if self.comparison.mode == "refits":
            return self._refitting.describe()
        if racers := self.comparison.racers:
            return self._race(racers)
        empty = f"Pin up to {race.MAX_RACERS} runs in the Playground, and they race here."
        way_back = self.go_to("to-playground", "Go to the Playground", "")
        return [nodes.group("notice", nodes.words("no-pins", empty), way_back)]

    def _race(self, racers: Mapping[str, Experiment]) -> list[Node]:
        comparison, names, stream = self.comparison, list(racers), self.display.stream
        about = "One run: add another to race it."
        if len(racers) > 1:
            about = race.fairness(list(racers.values()))
        if comparison.mode == "race":
            about = f"{comparison.subject} {about}"
        columns: dict[str, list[str]] = {}
        winners: list[str] = []
        verdict = ""
        if stream and self.display.lineup == self.lineup():
            ended = self.display.ended and stream.timeline.end is not None
            columns = race.table(names, stream.runs, ended, self.display.revealed)
            if ended:
                winners, verdict = race.winners(names, stream.runs)
            if comparison.mode == "race" and len(racers) > 1:
                del columns["Run"]  # a name only repeats the varied setting
        chosen = self._chosen if self._chosen in racers else (winners or names)[0]
        choose = partial(setattr, self, "_chosen")
        return [
            nodes.words("about", about, "note"),
            nodes.words("winner", verdict, "winner", role="status"),
            nodes.stage(),
            nodes.table("race-table", "The runs and their results", columns),
            nodes.group(
                "actions-below",
                nodes.menu("run", "Run", dict(zip(names, names, strict=True)), chosen, choose),
                nodes.button(
                    "open-run", "Open in the Playground", partial(self.open_run, racers[chosen])
                ),
                reveal.button(self.display),
                look="actions",
            ),
        ]

    def _refit_controls(self) -> list[Node]:
        return self._controls().each(REFIT_SETTINGS)

    def _shared_settings(self) -> Node:
        controls = self._controls(REFIT_SETTINGS if self.comparison.mode == "refits" else ())
        main = controls.each(in_section("data", "model", "training"))
        return nodes.drawer("shared", "Shared settings", main, controls.drawers())

    def _controls(self, elsewhere: tuple[str, ...] = ()) -> SettingControls:
        now = self.comparison
        return SettingControls(
            self.state,
            now.experiment,
            lambda edited: self._take(now.with_shared(edited)),
            self._remembered,
            locked=now.varied,
            left_out=elsewhere,
        )
