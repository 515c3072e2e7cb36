"""The Playground: pick a dataset, a model and hyper-parameters, and watch it learn."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, urlencode

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment, bounds
from descentlab.experiment.plan import Plan
from descentlab.experiment.presets import PRESETS, preset
from descentlab.figures.scene import Permissions
from descentlab.lessons.catalogue import load_catalogue
from descentlab.live import nodes
from descentlab.live.display import LINK_KEYS
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import reveal, share
from descentlab.live.screens.line_sliders import line_sliders
from descentlab.live.screens.pins import pin_button
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.settings import Remembered, SettingControls, in_section
from descentlab.live.state import LabState
from descentlab.sharing import comparison_links, links

_EVERYTHING = Permissions(points=True, weights=True, layers=True, settings=True, threshold=True)
_WELCOME = "Watch a model learn from data. Try dragging a slider."


class PlaygroundScreen(Screen):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self._remembered = Remembered()

    @property
    def paused_step(self) -> int:
        """The update at which the current experiment was paused, or 0."""
        display = self.display
        current = display.lineup is not None and display.lineup == self.lineup()
        return display.playhead.tick if current and display.paused else 0

    def open(self, query: Mapping[str, str]) -> None:
        own = (*LINK_KEYS, "runs")
        experiment = links.from_query({key: text for key, text in query.items() if key not in own})
        if "runs" in query:
            pins = comparison_links.read_pins(query["runs"], experiment)
            self.state.comparison = replace(self.state.comparison, pins=pins)
        self.display.read_link(query)
        self.state.experiment = experiment

    def link(self) -> dict[str, str]:
        return super().link() | self.display.link()

    def store(self) -> dict[str, str]:
        return {"tab:experiment": urlencode(super().link())}

    def restore(self, stored: Mapping[str, str]) -> None:
        if text := stored.get("tab:experiment"):
            with suppress(InputError):
                query = dict(parse_qsl(text, keep_blank_values=True))
                self.state.experiment = links.from_query(query)

    def lineup(self) -> Lineup | None:
        experiment = self.state.experiment
        return (
            None if self.state.needs_table(experiment) else Lineup((experiment,), (), _EVERYTHING)
        )

    def describe(self) -> Node:
        experiment = self.state.experiment
        controls = SettingControls(
            self.state, experiment, self._take, self._remembered, thumbnails=True
        )
        settings = nodes.group(
            "settings",
            nodes.group("data", controls.each(in_section("data"))),
            nodes.group(
                "training",
                line_sliders(self.display, experiment, self.edit),
                controls.each(in_section("training")),
            ),
            self._edits(),  # below the sliders, which must not move as it appears
            nodes.group("model-settings", controls.each(in_section("model"))),
            nodes.group("drawers", controls.drawers(), self._presets()),
            label="Settings",
        )
        missing = self.state.needs_table(experiment)
        charts = self.table_notice(experiment) if missing else nodes.stage()
        return nodes.group("playground", self._top(controls), settings, charts)

    def _to_first_lesson(self) -> None:
        self.state.move_to("lessons", {"lesson": next(iter(load_catalogue().lessons))})

    def _take(self, experiment: Experiment) -> None:
        self.state.experiment = experiment

    def _top(self, controls: SettingControls) -> Node:
        seed = (controls.now.seed + 1) % (int(bounds("seed")[1]) + 1)
        return nodes.group(
            "top",
            nodes.group(
                "welcome",
                nodes.words("name", "Descent Lab", "name-plate", role="heading"),
                nodes.words("about", _WELCOME),
                nodes.button(
                    "to-lessons", "Start with lesson 1", self._to_first_lesson, look="link"
                ),
            ),
            nodes.group(
                "actions",
                reveal.test_score(self.display),
                nodes.button(
                    "new-weights",
                    "New starting weights",
                    partial(controls.set, "seed", seed),
                    help="Train again from other random weights, with the next seed.",
                ),
                pin_button(self.state, self.state.experiment, "Pin"),
                share.buttons(self.state, self.link(), embeddable=self.display),
            ),
        )

    def _start_over(self) -> None:
        e = self.state.experiment
        epochs = editing.chosen_epochs(e, self.state.dataset(e).train_rows)
        self.edit(editing.start_over(e).replace(epochs=epochs))

    def _presets(self) -> Node:
        buttons = (
            nodes.button(name, known.label, partial(self.edit, preset(name)))
            for name, known in PRESETS.items()
        )
        return nodes.drawer("presets", "Published runs", buttons)

    def _edits(self) -> Node | None:
        """What was changed by hand, each with a way to undo it."""
        e, notes = self.state.experiment, []
        if e.changes:
            text = "Some starting weights are set by hand."
            if (step := editing.branch_step(e)) and not self.state.needs_table(e):
                epoch = Plan(e, self.state.dataset(e).train_rows).epoch_at(step)
                text = f"Training settings apply from epoch {epoch:,.4g} on."
            start_over = nodes.button("start-over", "Start over", self._start_over)
            notes += [nodes.words("changed", text), start_over]
        if e.added or e.removed:
            undo = partial(editing.adjust, e, added=(), removed=())
            notes.append(
                nodes.button("undo-points", "Undo all point edits", lambda: self.edit(undo()))
            )
        return nodes.group("edits", notes) if notes else None
