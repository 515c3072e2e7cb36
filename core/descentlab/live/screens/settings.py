"""A control for any of Experiment's fields, made from the field's own declaration."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache, partial
from math import inf
from typing import Any

from descentlab.data.features import features_for, powers
from descentlab.errors import InputError
from descentlab.experiment import defaults, editing
from descentlab.experiment.datasets import source_rows
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.settings import as_text
from descentlab.figures import thumbnails
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.state import LabState

DRAWERS = {
    "more data": "More about the data",
    "more model": "More about the model",
    "more training": "More about training",
}
_EACH_LAYER = {"activation": "An activation for each layer", "dropout": "A dropout for each layer"}
_OF_LAYERS = ("hidden", *_EACH_LAYER)


def in_section(*sections: str) -> list[str]:
    return [name for name, setting in SETTINGS.items() if setting.section in sections]


def stop_label(value: float | str) -> str:
    return value if isinstance(value, str) else f"{Decimal(repr(float(value))).normalize():,f}"


@lru_cache(200)
def _labelled(stops: frozenset[Any]) -> dict[str, str]:
    ordered = sorted(stops, key=lambda stop: inf if stop == "full" else stop)
    return {as_text(stop): stop_label(stop) for stop in ordered}


@dataclass
class Remembered:
    """What a screen's controls keep that is not in its experiment."""

    layers: dict[str, Any] = field(default_factory=dict)  # a network comes back as it was left
    by_layer: set[str] = field(default_factory=set)  # settings that are offered for each layer


@dataclass
class SettingControls:
    """Controls that show `experiment`, and hand each changed one to `take`."""

    state: LabState
    experiment: Experiment
    take: Callable[[Experiment], None]
    remembered: Remembered
    locked: Collection[str] = ()
    most_epochs: int | None = None  # where the slider for epochs ends
    thumbnails: bool = False  # datasets are offered as pictures
    left_out: Collection[str] = ()  # the screen shows these elsewhere

    def __post_init__(self) -> None:
        self.now = editing.latest(self.experiment)

    def each(self, names: Iterable[str]) -> list[Node]:
        """A control for each of these fields that applies and offers a choice."""
        wanted = (name for name in names if name not in self.left_out)
        controls = (self._control(name) for name in wanted if self.now.applies(name))
        return [control for control in controls if control is not None]

    def drawers(self) -> list[Node]:
        return [
            nodes.drawer(
                section.replace(" ", "-"),
                label,
                self.each(in_section(section)),
                [self._by_layer(name) for name in _EACH_LAYER if section == "more model"],
            )
            for section, label in DRAWERS.items()
        ]

    def set(self, name: str, value: Any) -> None:
        if name == "dataset" and value == "table":
            self.take(self.state.on_table or self.experiment)
            return
        fields = {name: value}
        if name == "model" and value == "network":
            fields |= self.remembered.layers
        elif name == "model" and self.now.hidden:
            self.remembered.layers = {field: getattr(self.now, field) for field in _OF_LAYERS}
        edited = editing.adjust(self.experiment, **fields)
        self.take(edited if self.state.needs_table(edited) else self._suited(edited))

    def _suited(self, edited: Experiment) -> Experiment:
        """`edited` with defaults that suit its rows. Raises InputError if it cannot run."""
        run = self.state.check(edited)
        if run.plan.epochs > editing.latest(edited).epochs:
            raise InputError(
                f"Epochs must be at least {run.plan.epochs:,}, where the run was continued"
            )
        if edited.dataset != "table":
            return edited
        from descentlab.experiment.tables import resuited  # pandas is slow to import

        return resuited(self.experiment, edited, run.dataset)

    @property
    def _classes(self) -> tuple[str, ...]:
        """Empty while the experiment's table is not loaded."""
        return () if self.state.needs_table(self.now) else self.state.rows_of(self.now).class_names

    def _about(self, name: str) -> dict[str, Any]:
        return {"setting": name, "help": SETTINGS[name].help, "disabled": name in self.locked}

    def _control(self, name: str) -> Node | None:
        setting, value = SETTINGS[name], getattr(self.now, name)
        act, about = partial(self.set, name), self._about(name)
        if name == "features":
            return self._features()
        if name in _EACH_LAYER and self._is_by_layer(name):
            return self._each_layer(name)
        if name in ("positive", "threshold") and len(self._classes) != 2:
            return None
        if name == "positive":
            chosen = self._classes[self.state.rows_of(self.now).positive]
            return nodes.menu(
                name, setting.label, {n: n for n in self._classes}, chosen, act, **about
            )
        if setting.choices is not None:
            return self._choice(name)
        if setting.stops:
            return nodes.slider(
                name, setting.label, self._stops(name, value), as_text(value), act, **about
            )
        if isinstance(value, bool):
            return nodes.toggle(name, setting.label, value, act, **about)
        return nodes.text_box(name, setting.label, as_text(value), act, **about)

    def _stops(self, name: str, value: Any) -> dict[str, str]:
        stops: set[Any] = set(SETTINGS[name].stops)
        if name == "epochs" and self.most_epochs:
            stops = {stop for stop in stops if stop < self.most_epochs} | {self.most_epochs}
        if name == "classes":
            stops = {stop for stop in stops if stop <= self.now.entry.most_classes}
        return _labelled(frozenset(stops | {value}))

    def _choice(self, name: str) -> Node | None:
        setting, value, about = SETTINGS[name], getattr(self.now, name), self._about(name)
        known = setting.choices or {}
        offered = defaults.options(self.now, name) if name in ("model", "loss") else list(known)
        if "logistic" in offered and value != "logistic" and len(self._classes) != 2:
            offered.remove("logistic")
        make = nodes.menu
        if name == "dataset":
            about["help"] += " " + self.now.entry.about
            if value != "table" and not (self.thumbnails and self.state.on_table):
                offered.remove("table")
            if self.thumbnails:
                make, about["pictures"] = nodes.tiles, thumbnails.of_datasets(tuple(offered))
        choices = {choice: known[choice].label for choice in offered}
        if len(choices) < 2:
            return None
        return make(name, setting.label, choices, value, partial(self.set, name), **about)

    def _of_layers(self, name: str) -> tuple[Any, ...]:
        return self.now.activations if name == "activation" else self.now.dropouts

    def _is_by_layer(self, name: str) -> bool:
        values = self._of_layers(name)
        return len(values) > 1 and (name in self.remembered.by_layer or len(set(values)) > 1)

    def _each_layer(self, name: str) -> Node:
        setting, values, about = SETTINGS[name], self._of_layers(name), self._about(name)

        def choose(layer: int, value: str) -> None:
            self.remembered.by_layer.add(name)  # the controls stay when the layers become alike
            self.set(name, (*values[:layer], value, *values[layer + 1 :]))

        def control(layer: int, value: Any) -> Node:
            choices = {choice: known.label for choice, known in (setting.choices or {}).items()}
            make: Callable[..., Node] = nodes.menu if choices else nodes.slider
            offer = choices or self._stops(name, value)
            key, label = f"{name}-{layer + 1}", f"{setting.label} {layer + 1}"
            return make(key, label, offer, as_text(value), partial(choose, layer), **about)

        return nodes.group(
            f"{name}s", map(control, range(len(values)), values, strict=True), look="contents"
        )

    def _by_layer(self, name: str) -> Node | None:
        values, chosen = self._of_layers(name), self.remembered.by_layer

        def switch(on: bool) -> None:
            (chosen.add if on else chosen.discard)(name)
            if not on and len(set(values)) > 1:
                self.set(name, values[0])

        if len(values) < 2 or name in self.locked:
            return None
        return nodes.toggle(f"{name}-by-layer", _EACH_LAYER[name], self._is_by_layer(name), switch)

    def _features(self) -> Node:
        now, about = self.now, self._about("features")
        if now.dataset == "table":
            to_columns = partial(setattr, self.state, "page", "your-data")
            return nodes.button("features", "Choose columns", to_columns, setting="features")
        pictures: dict[str, Any] = {}
        if now.entry.numbered_inputs:
            offer = features_for(now.input_count)
            labels = {name: feature.label for name, feature in offer.items()}
            chosen = now.chosen_features or tuple(offer)[: now.input_count]
            pictures = thumbnails.of_features() if now.input_count == 2 else {}
        else:
            labels = {name: name for name in source_rows(now).input_names}
            chosen = self.state.dataset(now).feature_names

        by_degree = powers(now.degree) if now.degree > 1 else ()

        def switch(feature: str, on: bool) -> None:
            kept = [name for name in labels if (on if name == feature else name in chosen)]
            if not kept:
                raise InputError("Keep at least one feature")
            self.set("features", kept)

        toggles = [
            nodes.toggle(
                f"feature {name}",
                label,
                name in chosen,
                partial(switch, name),
                look="chip",
                picture=pictures.get(name),
                disabled=about["disabled"] or name in by_degree,
            )
            for name, label in labels.items()
        ]
        label = SETTINGS["features"].label
        if now.entry.numbered_inputs and now.input_count <= 2:
            return nodes.group("features", toggles, look="chips", label=label, **about)
        # Choosing two of many columns should take three clicks, and not one a column.
        first_only = partial(self.set, "features", list(chosen[:1]))
        shortcuts = (
            nodes.button("all-features", "All", partial(self.set, "features", ()), **about),
            nodes.button("first-feature", "Only the first", first_only, **about),
        )
        chips = nodes.group("feature-chips", shortcuts, toggles, look="chips", **about)
        return nodes.drawer("features", f"{label}: {len(chosen)} of {len(labels)}", chips)
