"""The controls that say what a race or a sweep varies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from descentlab.compare.comparison import (
    READY_RACES,
    READY_SWEEPS,
    TEXTBOOK_PLOTS,
    VALUES_HELP,
    Comparison,
    Varied,
)
from descentlab.compare.sweep import MAX_FOLDS, MAX_SEEDS
from descentlab.experiment.experiment import SETTINGS
from descentlab.live import nodes
from descentlab.live.nodes import Node


@dataclass(frozen=True)
class ComparisonControls:
    comparison: Comparison
    take: Callable[[Comparison], None]  # is given the changed comparison

    def textbook_plots(self) -> Node:
        labels = {name: name for name in TEXTBOOK_PLOTS}
        return self._ready(labels, self.comparison.textbook, "textbook")

    def same_rate(self) -> Node | None:
        if (shared := self.comparison.shares_rate) is None:
            return None
        return nodes.toggle(
            "same-rate",
            "Same learning rate for all",
            shared,
            lambda on: self._change(same_rate=on),
            help="Otherwise each optimiser gets its usual learning rate.",
        )

    def for_race(self) -> list[Node]:
        return [
            self._ready(READY_RACES, self.comparison.varying),
            *self._list(0, ("Vary", "Values")),
        ]

    def for_sweep(self) -> list[Node]:
        now, counts = self.comparison, {str(count): str(count) for count in range(1, MAX_SEEDS + 1)}
        return [
            self._ready({name: name for name in READY_SWEEPS}, now.ready_made),
            *self._list(0, ("Vary", "Values")),
            *self._list(1, ("And vary", "Its values")),
            nodes.menu(
                "seeds",
                "Seeds",
                counts,
                str(now.seeds),
                lambda count: self._change(seeds=int(count)),
                help="How many times each cell is trained, from other weights and batch orders.",
                disabled=not now.repeats,
            ),
            nodes.toggle(
                "new-data",
                "New data for each seed",
                now.new_data,
                lambda on: self._change(new_data=on),
                help="Each seed also draws other generated rows, and another split.",
                disabled=bool(now.folds),
            ),
            nodes.menu(
                "folds",
                "Cross-validation",
                {"0": "Off"} | {str(k): f"{k} folds" for k in range(2, MAX_FOLDS + 1)},
                str(now.folds),
                lambda count: self._change(folds=int(count)),
                help="The rows outside the test are cut into folds. Each takes a turn to validate.",
            ),
        ]

    def _change(self, **fields: Any) -> None:
        self.take(replace(self.comparison, **fields))

    def _list(self, axis: int, labels: tuple[str, str]) -> list[Node]:
        """A menu of the settings to vary, and a box for the chosen one's values."""
        now = self.comparison
        setting, values = (*now.lists, Varied("", ""))[axis]
        offered = [""] * axis + now.offered(axis)
        choices = {name: SETTINGS[name].label if name else "Nothing else" for name in offered}

        def choose(name: str) -> None:
            self.take(now.varying(name, axis))

        def retype(text: str) -> None:
            self.take(now.with_values(text, axis))

        menu = nodes.menu(f"vary-{axis + 1}", labels[0], choices, setting, choose)
        box = nodes.text_box(f"values-{axis + 1}", labels[1], values, retype, help=VALUES_HELP)
        return [menu, box] if setting else [menu]

    def _ready(
        self, labels: Mapping[str, str], change: Callable[[str], Comparison], key: str = "ready"
    ) -> Node:
        """Comparisons that take one click."""

        def take(name: str) -> None:
            self.take(change(name))

        buttons = (
            nodes.button(f"ready {n}", label, partial(take, n)) for n, label in labels.items()
        )
        return nodes.group(key, buttons, look="actions")
