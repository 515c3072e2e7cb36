"""The Compare page's sidebar."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from descentlab.compare.comparison import (
    MODES,
    READY_RACES,
    READY_SWEEPS,
    VALUES_HELP,
    Comparison,
    Varied,
)
from descentlab.compare.sweep import MAX_SEEDS
from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS
from ui import state, widgets
from ui.compare import compare_state
from ui.controls import Controls
from ui.text import literal, show_error

Edit = Callable[[Comparison, Any], Comparison]


class _Refusal(NamedTuple):
    """It stays on screen until the next change, however often the page runs meanwhile."""

    name: str
    value: Any
    message: str


def bind(name: str, value: Any, edit: Edit) -> dict[str, Any]:
    """The key and callback of a widget that is given `value` as its default."""
    return widgets.bound(f"compare-{name}", value, partial(_apply, name, edit))


def _setting_box(label: str, offered: list[str], setting: str, edit: Edit) -> None:
    bound = bind(label, setting, edit)
    st.selectbox(label, offered, offered.index(setting), format_func=_label, **bound)


def _values_box(label: str, values: str, edit: Edit) -> None:
    """Keeps a list that was refused, for it to be mended."""
    refusal = st.session_state.get("compare-refused")
    values = refusal.value if refusal and refusal.name == label else values
    st.text_input(label, values, help=VALUES_HELP, **bind(label, values, edit))


def _apply(name: str, edit: Edit, value: Any) -> None:
    try:
        compare_state.set_current(edit(compare_state.current(), value))
        st.session_state.pop("compare-refused", None)
    except InputError as error:
        st.session_state["compare-refused"] = _Refusal(name, value, error.on_screen)


def sidebar(comparison: Comparison) -> None:
    if state.arrived():
        st.session_state.pop("compare-refused", None)
    mode = bind("mode", comparison.mode, lambda now, mode: now.moved(now.base, mode))
    st.segmented_control(
        "What to compare",
        list(MODES),
        format_func=MODES.__getitem__,
        default=comparison.mode,
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **mode,
    )
    if comparison.mode == "pinned":
        _pins(comparison)
        return
    (_race if comparison.mode == "race" else _sweep)(comparison)
    if (shared := comparison.shares_rate) is not None:
        same_rate = bind("same-rate", shared, lambda now, on: replace(now, same_rate=on))
        about = "Otherwise each optimiser gets its usual learning rate."
        st.toggle("Same learning rate for all", shared, help=about, **same_rate)
    with st.container():
        if refusal := st.session_state.get("compare-refused"):
            show_error(refusal.message)
    _shared_settings(comparison)


def _one_click(labels: dict[str, str], edit: Edit) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name, label in labels.items():
            st.button(label, on_click=_apply, args=("ready", edit, name))


def _race(comparison: Comparison) -> None:
    _one_click(READY_RACES, Comparison.varying)
    _setting_box("Vary", comparison.offered(), comparison.raced.setting, Comparison.varying)
    _values_box("Values", comparison.raced.values, Comparison.with_values)


def _sweep(comparison: Comparison) -> None:
    _one_click({name: name for name in READY_SWEEPS}, Comparison.ready_made)
    lists = (*comparison.swept, Varied("", ""))[:2]
    for axis, labels in enumerate((("Vary", "Values"), ("And vary", "Its values"))):
        setting, values = lists[axis]
        offered = [""] * axis + comparison.offered(axis)
        _setting_box(labels[0], offered, setting, partial(Comparison.varying, axis=axis))
        if setting:
            _values_box(labels[1], values, partial(Comparison.with_values, axis=axis))
    seeds = bind("seeds", comparison.seeds, lambda now, seeds: replace(now, seeds=seeds))
    about = "How many times each cell is trained, from other starting weights and batch orders."
    st.slider(
        "Seeds",
        1,
        MAX_SEEDS,
        comparison.seeds,
        help=about,
        disabled=not comparison.repeats,
        **seeds,
    )
    new_data = bind("new-data", comparison.new_data, lambda now, on: replace(now, new_data=on))
    about = "Each seed also draws other generated rows, and another split."
    st.toggle("New data for each seed", comparison.new_data, help=about, **new_data)


def _pins(comparison: Comparison) -> None:
    for name, pin in comparison.racers().items():
        st.button(
            literal(name),
            icon=":material/close:",
            help="Unpin this run.",
            type="tertiary",
            on_click=_apply,
            args=("pins", Comparison.unpinned, pin),
        )
    if state.current() not in comparison.pins:
        compare_state.pin_button(state.current(), "Pin the Playground's run")


def _shared_settings(comparison: Comparison) -> None:
    drawer = st.expander("Shared settings", key="compare-shared", on_change="rerun")
    if drawer.open:
        with drawer:
            Controls(
                comparison.experiment,
                lambda base: _apply("base", Comparison.with_shared, base),
                key="shared",
                locked=comparison.varied,
            ).sidebar()


def _label(setting: str) -> str:
    return SETTINGS[setting].label if setting else "Nothing else"
