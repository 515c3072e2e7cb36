"""The sweep on the Compare page. It trains only when its chart asks for the next turn."""

import json
from dataclasses import dataclass, field, replace
from uuid import uuid4

import streamlit as st

from descentlab.compare.comparison import Comparison
from descentlab.compare.sweep import Sweep
from descentlab.errors import InputError
from descentlab.figures import sweeps, theme
from descentlab.live.sweeping import advance_sweep
from ui import state
from ui.compare import compare_state
from ui.compare.compare_controls import bind
from ui.fragments import polled
from ui.player import loader
from ui.text import literal, show_error

_KEY, _TURN_SECONDS = "sweep-chart", 0.15


@dataclass
class _Sweeping:
    wanted: tuple[object, ...]
    sweep: Sweep
    id: str = field(default_factory=lambda: uuid4().hex)
    stopped: bool = False
    answered: str = ""

    @property
    def status(self) -> str:
        return "finished" if self.sweep.finished else "stopped" if self.stopped else "training"

    def figure(self, measure: str) -> str:
        figure = sweeps.sweep_figure(self.sweep, measure)
        figure["layout"]["uirevision"] = self.id + measure  # zoom outlives an update
        return json.dumps(figure, separators=(",", ":"), allow_nan=False)


def show_sweep(comparison: Comparison) -> None:
    state.ask_for_table(comparison.experiment)
    sweeping = _sweeping(comparison)
    sweep = sweeping.sweep
    measure = sweep.nearest_measure(comparison.measure)
    st.caption(literal(comparison.subject))
    st.segmented_control(
        "Measure",
        sweep.measures,
        format_func=lambda name: _capital(sweeps.measure_label(sweep, name)),
        default=measure,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **bind("measure", measure, lambda now, name: replace(now, measure=name)),
    )
    _live(sweeping, measure)
    _open_by_keyboard(sweep, measure)


def _sweeping(comparison: Comparison) -> _Sweeping:
    """The visitor's sweep, with what it has trained so far, unless another is wanted."""
    kept: _Sweeping | None = st.session_state.get("sweeping")
    if kept is None or kept.wanted != comparison.sweep_key:
        sweep = comparison.sweep(state.table(), state.dataset(comparison.experiment))
        kept = st.session_state["sweeping"] = _Sweeping(comparison.sweep_key, sweep)
    return kept


@polled(_KEY, "sweep-stop")
def _live(sweeping: _Sweeping, measure: str) -> None:
    sweep = sweeping.sweep
    message = (st.session_state.get(_KEY) or {}).get("message") or {}
    request, clicks = message.get("request", {}).get("id", ""), message.get("actions", [])
    fault = None
    if request and request != sweeping.answered:
        sweeping.answered = request
        for click in clicks:
            if click["sweep"] == sweeping.id:
                *cell, seed = click["run"]
                compare_state.open_in_playground(sweep.experiment_at(tuple(cell), seed))
        try:
            if not sweeping.stopped:
                advance_sweep(sweep, _TURN_SECONDS)
        except InputError as error:
            sweeping.stopped, fault = True, error

    summary = sweeps.summary(sweep, measure)
    version = f"{sweeping.id} {measure} {len(sweep.outcomes)}"
    batch = {
        "version": version,
        "figure": None if message.get("has") == version else sweeping.figure(measure),
        "ink": theme.INK,
        "summary": summary or "No run has ended yet.",
        "sweep": sweeping.id,
        "status": sweeping.status,
        "done": len(sweep.outcomes),
        "reply": request,
        "acted": [click["id"] for click in clicks],
    }
    chart = st.components.v2.component("sweep", js=loader("sweep.js"), isolate_styles=False)
    chart(key=_KEY, data=json.dumps(batch), on_message_change=lambda: None)
    with st.container(horizontal=True, vertical_alignment="center"):
        done = f"{len(sweep.outcomes):,} of {sweep.runs:,} runs."
        st.progress(sweep.progress, literal(f"{done} {summary}"))
        st.button(
            "Go on" if sweeping.stopped else "Cancel",
            key="sweep-stop",
            disabled=sweep.finished,
            on_click=lambda: setattr(sweeping, "stopped", not sweeping.stopped),
        )
    if fault:
        show_error(fault)


def _open_by_keyboard(sweep: Sweep, measure: str) -> None:
    cells = {sweeps.cell_label(sweep, cell): cell for cell in sweep.cells}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "A cell stands for its median run: the middle one of its seeds."
        chosen = st.selectbox("Click a mark, or choose a cell", list(cells), help=about, width=320)
        if st.button("Open in the Playground"):
            run = sweep.median(cells[chosen], measure)
            seed = run[0] if run else 0
            compare_state.open_in_playground(sweep.experiment_at(cells[chosen], seed))
        st.download_button(
            "Results as CSV",
            lambda: sweep.results.to_csv(index=False),
            "sweep.csv",
            "text/csv",
            on_click="ignore",
        )


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
