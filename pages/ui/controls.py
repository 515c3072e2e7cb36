"""A widget for any of Experiment's fields, made from the field's own declaration."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import streamlit as st

from descentlab.data.features import features_for
from descentlab.errors import InputError
from descentlab.experiment import defaults, editing
from descentlab.experiment.datasets import source_rows
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.plan import Plan
from descentlab.experiment.settings import as_text
from ui import state, widgets
from ui.text import literal, show_error

SECTIONS = {
    "more data": "More data",
    "more model": "Features and more",
    "more training": "More training",
}


def slider_text(value: float | str) -> str:
    if isinstance(value, str):
        return value
    # Streamlit knows a stop by its text, so 2000 and 2000.0 must agree, and no two stops may.
    return f"{Decimal(repr(float(value))).normalize():,f}"


def _suited(old: Experiment, edited: Experiment) -> Experiment:
    """`edited` with defaults that suit its rows. Raises InputError if it cannot run."""
    dataset = state.dataset(edited)
    if (done := Plan(edited, dataset.train_rows).epochs) > editing.latest(edited).epochs:
        raise InputError(f"epochs must be at least {done:,}, where the run was continued")
    if edited.dataset != "table":
        return edited
    from descentlab.experiment.tables import resuited  # pandas is slow to import

    return resuited(old, edited, dataset)


@dataclass
class Controls:
    """Widgets that show `experiment` and hand each changed one to `on_change`."""

    experiment: Experiment
    on_change: Callable[[Experiment], None]
    key: str = "setting"
    locked: Collection[str] = ()
    budget: int | None = None  # where the slider for epochs ends

    def __post_init__(self) -> None:
        self._now = editing.latest(self.experiment)
        # A callback may be an earlier run's, or the second of one run: it edits the newest.
        self._newest = f"{self.key}-newest"
        st.session_state[self._newest] = self.experiment

    def sidebar(self) -> None:
        """Every field that applies: the main ones, then the rest in closed drawers."""
        self.show([n for n, s in SETTINGS.items() if s.section and s.section not in SECTIONS])
        for section, label in SECTIONS.items():
            drawer = st.expander(label, key=f"{self.key}-{section}", on_change="rerun")
            if drawer.open:  # a closed drawer costs a slider's answer nothing
                with drawer:
                    self.show([n for n, s in SETTINGS.items() if s.section == section])

    def show(self, names: Sequence[str]) -> None:
        """A widget for each of these fields that applies."""
        for name in names:
            if self._now.applies(name):
                self._widget(name)

    def _set(self, name: str, value: Any) -> None:
        """Hand on an edit, or keep the experiment and say under the widget why not."""
        old = st.session_state[self._newest]
        try:
            edited = editing.adjust(old, **self._fields(editing.latest(old), name, value))
            if not state.needs_table(edited):
                edited = _suited(old, edited)
            self.on_change(edited)
            st.session_state[self._newest] = edited
        except InputError as error:
            st.session_state[f"{self.key}-refused"] = (name, error.on_screen)

    def _fields(self, old: Experiment, name: str, value: Any) -> dict[str, Any]:
        """What a widget's new value asks for."""
        if name == "features" and not value and old.applies("added"):
            raise InputError("keep at least one feature")
        if name != "model":
            return {name: value}
        # A network comes back as it was left.
        layers = st.session_state.pop(f"{self.key}-layers", {}) if value == "network" else {}
        if old.hidden:
            kept = {field: getattr(old, field) for field in ("hidden", "activation", "dropout")}
            st.session_state[f"{self.key}-layers"] = kept
        return {name: value, **layers}

    def _bind(
        self, name: str, value: Any, part: str = "", read: Callable[[Any], Any] = lambda v: v
    ) -> dict[str, Any]:
        binding = widgets.bound(
            f"{self.key}-{name}{part}", value, lambda v: self._set(name, read(v))
        )
        return binding | {"help": SETTINGS[name].help, "disabled": name in self.locked}

    def _widget(self, name: str) -> None:
        setting, value = SETTINGS[name], getattr(self._now, name)
        if name == "features":
            self._features()
        elif name == "activation":
            self._activation()
        elif setting.choices is not None:
            self._choice(name, value)
        elif setting.stops:
            stops: set[Any] = {*setting.stops, value}
            if name == "epochs" and self.budget:
                stops = {s for s in stops if s < self.budget} | {self.budget, value}
            if name == "classes":
                stops = {stop for stop in stops if stop <= self._now.entry.most_classes}
            ordered = sorted(stops, key=lambda stop: float("inf") if stop == "full" else stop)
            st.select_slider(setting.label, ordered, value, slider_text, **self._bind(name, value))
        elif isinstance(value, bool):
            st.toggle(setting.label, value, **self._bind(name, value))
        elif isinstance(value, tuple):
            st.text_input(setting.label, as_text(value), **self._bind(name, as_text(value)))
        else:
            form = "%g" if isinstance(value, float) else None
            st.number_input(setting.label, value=value, format=form, **self._bind(name, value))
        if st.session_state.get(f"{self.key}-refused", ("",))[0] == name:
            show_error(st.session_state.pop(f"{self.key}-refused")[1])

    def _choice(self, name: str, value: str, label: str = "", **binding: Any) -> None:
        setting = SETTINGS[name]
        choices = setting.choices or {}
        offered = defaults.options(self._now, name) if name in ("model", "loss") else list(choices)
        bound = self._bind(name, value, **binding)
        if name == "dataset":
            bound["help"] += " " + self._now.entry.about
            offered = [choice for choice in offered if choice != "table" or value == "table"]
        if len(offered) > 1:
            labels = {choice: choices[choice].label for choice in offered}
            st.selectbox(
                label or setting.label, offered, offered.index(value), labels.__getitem__, **bound
            )

    def _activation(self) -> None:
        names, each_key = self._now.activations, f"{self.key}-each-layer"
        mixed = len(set(names)) > 1
        if not (mixed or (len(names) > 1 and st.session_state.get(each_key))):
            self._choice("activation", names[0])
            return
        for layer, name in enumerate(names):

            def read(choice: str, layer: int = layer) -> tuple[str, ...]:
                return (*names[:layer], choice, *names[layer + 1 :])

            self._choice("activation", name, f"Activation {layer + 1}", part=f"-{layer}", read=read)

    def _each_layer(self) -> None:
        names, key = self._now.activations, f"{self.key}-each-layer"
        if len(set(names)) > 1:
            st.session_state[key] = True

        def switched() -> None:
            if not st.session_state[key] and len(set(names)) > 1:
                self._set("activation", names[0])

        about = "Choose an activation for each hidden layer."
        st.toggle("Activation by layer", key=key, help=about, on_change=switched)

    def _features(self) -> None:
        now, label = self._now, SETTINGS["features"].label
        if now.dataset == "table":
            st.page_link("your_data.py", label="Choose columns", icon=":material/table:")
        elif now.entry.numbered_inputs and now.input_count <= 2:
            offer = features_for(now.input_count)
            chosen = list(now.features or tuple(offer)[: now.input_count])
            bound = self._bind("features", chosen, read=lambda on: [n for n in offer if n in on])
            labels = {name: feature.label for name, feature in offer.items()}
            st.pills(
                label,
                list(offer),
                selection_mode="multi",
                default=chosen,
                format_func=labels.__getitem__,
                **bound,
            )
        else:
            names = source_rows(now).input_names or tuple(features_for(now.input_count))
            chosen = list(state.dataset(now).feature_names if now.features else ())
            st.multiselect(
                label, names, chosen, placeholder="All", **self._bind("features", chosen)
            )
        if len(now.hidden) > 1 and self.key == "setting":
            self._each_layer()

    def branch_note(self, epoch: float) -> None:
        """Say that a run has been changed on the way, with a way to undo that."""
        if not self.experiment.changes:
            return
        text = "Some starting weights are set by hand."
        if editing.branch_step(self.experiment):
            text = f"Training settings apply from epoch {epoch:,.4g} on."
        st.info(literal(text))
        st.button(
            "Start over", on_click=self.on_change, args=(editing.start_over(self.experiment),)
        )
