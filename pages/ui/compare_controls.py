"""The Compare page's sidebar."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from descentlab.errors import InputError
from descentlab.training.comparison import (
    MODES,
    READY_RACES,
    READY_SWEEPS,
    Comparison,
    Varied,
    usual,
)
from descentlab.training.experiment import SETTINGS
from descentlab.training.sweep import MAX_SEEDS
from descentlab.training.variation import variable
from ui import compare_state, state
from ui.controls import Controls
from ui.text import literal, show_error

_VALUES_HELP = (
    "Commas between the values. `1 to 5` is every whole number, `0.001 to 10 in 9` is nine "
    "values on a log scale, and `8-8` is two hidden layers."
)
Edit = Callable[[Comparison, Any], Comparison]


def bind(name: str, value: Any, edit: Edit) -> dict[str, Any]:
    """A widget's key and callback. It shows `value`, or what was typed if that was refused."""
    key = f"compare-{name}"
    typed = name.startswith("values") and st.session_state.get("compare-refused", ("",))[0] == name
    if not typed and (key not in st.session_state or st.session_state[key] != value):
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: _apply(name, edit, st.session_state[key])}


def _apply(name: str, edit: Edit, value: Any) -> None:
    try:
        compare_state.set_current(edit(compare_state.current(), value))
    except InputError as error:
        st.session_state["compare-refused"] = (name, str(error))


def sidebar(comparison: Comparison) -> None:
    mode = bind("mode", comparison.mode, lambda now, mode: now.moved(now.base, mode))
    st.segmented_control(
        "What to compare",
        list(MODES),
        format_func=MODES.__getitem__,
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **mode,
    )
    if comparison.mode == "pinned":
        _pins(comparison)
        return
    (_race if comparison.mode == "race" else _sweep)(comparison)
    with st.container():
        if refused := st.session_state.pop("compare-refused", None):
            show_error(refused[1])
    _shared_settings(comparison)


def _one_click(labels: dict[str, str], edit: Edit) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name, label in labels.items():
            st.button(label, on_click=_apply, args=("ready", edit, name))


def _race(comparison: Comparison) -> None:
    def race(now: Comparison, setting: str) -> Comparison:
        return replace(now, raced=usual(now.base, setting))

    def retype(now: Comparison, values: str) -> Comparison:
        return replace(now, raced=now.raced._replace(values=values))

    setting, values = comparison.raced
    _one_click(READY_RACES, race)
    st.selectbox(
        "Vary", variable(comparison.base), format_func=_label, **bind("vary", setting, race)
    )
    st.text_input("Values", help=_VALUES_HELP, **bind("values", values, retype))


def _sweep(comparison: Comparison) -> None:
    def choose(axis: int, now: Comparison, setting: str) -> Comparison:
        chosen = [usual(now.base, setting)] if setting else []
        return replace(now, swept=(*now.swept[:axis], *chosen, *now.swept[axis + 1 :]))

    def retype(axis: int, now: Comparison, values: str) -> Comparison:
        retyped = now.swept[axis]._replace(values=values)
        return replace(now, swept=(*now.swept[:axis], retyped, *now.swept[axis + 1 :]))

    _one_click({name: name for name in READY_SWEEPS}, Comparison.ready_made)
    lists = (*comparison.swept, Varied("", ""))[:2]
    for axis, labels in enumerate((("Vary", "Values"), ("And vary", "Its values"))):
        setting, values = lists[axis]
        offered = [""] * axis + [n for n in variable(comparison.base) if n != lists[1 - axis][0]]
        chooser = bind(f"vary-{axis}", setting, partial(choose, axis))
        st.selectbox(labels[0], offered, format_func=_label, **chooser)
        if setting:
            typer = bind(f"values-{axis}", values, partial(retype, axis))
            st.text_input(labels[1], help=_VALUES_HELP, **typer)
    seeds = bind("seeds", comparison.seeds, lambda now, seeds: replace(now, seeds=seeds))
    about = "How many times each cell is trained, from other starting weights and batch orders."
    st.slider("Seeds", 1, MAX_SEEDS, help=about, **seeds)
    new_data = bind("new-data", comparison.new_data, lambda now, on: replace(now, new_data=on))
    about = "Each seed also draws other generated rows, and another split."
    st.toggle("New data for each seed", help=about, **new_data)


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
        lists = comparison.swept if comparison.mode == "sweep" else (comparison.raced,)
        with drawer:
            Controls(
                comparison.base,
                lambda base: _apply("base", lambda now, base: now.moved(base, now.mode), base),
                key="shared",
                locked=[setting for setting, _ in lists],
            ).sidebar()


def _label(setting: str) -> str:
    return SETTINGS[setting].label if setting else "Nothing else"
