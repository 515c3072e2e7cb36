"""The live player as a Streamlit component."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from secrets import token_hex
from time import sleep
from typing import Any

import streamlit as st

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import as_text, shown
from descentlab.figures.scene import VIEWS, Permissions, ViewOptions
from descentlab.live.messages import Message
from descentlab.live.stream import Speed, Stream
from descentlab.player import assets
from descentlab.sharing.links import read_speed
from descentlab.training.run import TrainingRun
from ui import state
from ui.fragments import polled
from ui.text import literal

ALL_PERMISSIONS = Permissions(points=True, weights=True, layers=True, settings=True)
_HEAD_START = 0.03  # seconds


@dataclass
class Showing:
    """What a visitor's player is showing. There is one at a time, whatever the page."""

    key: str
    experiments: list[Experiment]
    names: list[str]
    stream: Stream
    speed: Speed
    look: ViewOptions
    opening: dict[str, Any]  # for the header of the first batch
    visit: str  # new with each link opened, whose speed and view the browser must then take
    ended: bool = False  # the viewer has seen the end, so `runs` are finished or diverged
    batch: bytes = b""
    answered: str | None = None
    acted: list[str] = field(default_factory=list)
    hold: bool = False  # the next run opens paused, for more to be changed

    @property
    def runs(self) -> Sequence[TrainingRun]:
        return self.stream.runs


@cache
def loader(module: str = "mount.js") -> str:
    """A component's script, which hands its data to what one of the player's modules mounts."""
    script = (
        Path(__file__)
        .parents[1]
        .joinpath("static", "loader.js")
        .read_text("utf-8")
        .partition("\n")[2]
    )
    return script.replace("MOUNT", f"player/{assets.version()}/{module}")


def player(
    experiments: Experiment | Sequence[Experiment],
    *,
    key: str,
    names: Sequence[str] = (),
    view: str = "overview",
    paused: bool = False,
    reveal: bool = False,
    permissions: Permissions | None = None,
    on_edit: Callable[[Experiment], None] | None = None,
    on_pause: Callable[[int], None] | None = None,
    rerun_at_end: bool = False,
    reserve: int = 66,
) -> Showing:
    """Play one experiment, or race several under `names`. Raises InputError if one cannot run.

    `reveal` scrolls a new run into view. `on_edit` gets the experiment after a click that `powers`
    allow. `rerun_at_end` runs the page again once the viewer has seen the end. `reserve` is the
    height in pixels that the rest of the page takes above the fold.
    The address bar's `speed`, `view` and `truth` are the player's.
    """
    wanted = [experiments] if isinstance(experiments, Experiment) else list(experiments)
    showing = _showing(key, wanted, list(names), view, paused, permissions or Permissions())
    showing.opening["reveal"] = reveal
    component = st.components.v2.component("player", js=loader(), isolate_styles=False)

    @polled(key)
    def play() -> None:
        message = _message(key)
        mine = message.run == showing.stream.id
        if on_edit and _act(showing, message, on_edit):
            st.rerun()
        if message.request.id != showing.answered:
            _follow(showing, message, view)
            showing.batch = _batch(showing, message, reserve)
        if mine and on_pause and message.paused_at is not None:
            on_pause(message.paused_at)
        if mine and message.ended and not showing.ended and showing.stream.timeline.end is not None:
            showing.ended = True
            if rerun_at_end:
                st.rerun()
        component(key=key, data=showing.batch, on_message_change=lambda: None)

    opens = showing.answered is None and not state.link_changed()
    play()
    if opens:
        # Sent together, the frame would wait for the browser to draw the rest of the page again.
        sleep(_HEAD_START)
    return showing


def _message(key: str) -> Message:
    return Message.model_validate((st.session_state.get(key) or {}).get("message") or {})


def _showing(
    key: str,
    wanted: list[Experiment],
    names: list[str],
    view: str,
    paused: bool,
    permissions: Permissions,
) -> Showing:
    old: Showing | None = st.session_state.get("showing")
    old = old if old and old.key == key and not state.link_changed() else None
    if old and (old.experiments, old.names, old.stream.permissions) == (wanted, names, permissions):
        return old
    speed, look = (old.speed, old.look) if old else _from_link(view)
    runs = [TrainingRun(experiment, state.dataset(experiment)) for experiment in wanted]
    opening: dict[str, Any] = {"paused": paused}
    if old:
        old.stream.abandoned = True
        step = editing.shared_steps(old.experiments[0], wanted[0]) if len(wanted) == 1 else None
        if step is not None:
            old.stream.hand_over(runs[0], step)
            opening = {
                "paused": paused or old.hold,
                "branch": {"from": old.stream.id, "tick": step},
            }
    visit = old.visit if old else token_hex(3)
    showing = Showing(
        key, wanted, names, Stream(runs, names, permissions), speed, look, opening, visit
    )
    # A browser that outlived the server sends its old clicks again; they are in the link already.
    showing.acted = old.acted if old else [action.id for action in _message(key).actions]
    st.session_state["showing"] = showing
    return showing


def _from_link(view: str) -> tuple[Speed, ViewOptions]:
    query = state.link()
    if (view := query.get("view", view)) not in VIEWS:
        raise InputError(f"view must be one of {', '.join(VIEWS)} (got {shown(view)})")
    look = ViewOptions(view=view, truth=query.get("truth", "0") not in ("0", "false"))
    return read_speed(query["speed"]) if "speed" in query else "auto", look


def _act(showing: Showing, message: Message, on_edit: Callable[[Experiment], None]) -> bool:
    """Apply the clicks that are new, and say whether they changed the experiment."""
    experiment = showing.experiments[0]
    for action in message.actions:
        if action.id not in showing.acted:
            showing.acted = [*showing.acted[-30:], action.id]
            showing.hold = action.kind in ("weight", "continue")
            try:
                edited = action.apply(
                    experiment, state.dataset(experiment), showing.stream.permissions
                )
                TrainingRun(edited, state.dataset(edited))
                experiment = edited
            except InputError as error:
                st.toast(literal(str(error)))
    if experiment == showing.experiments[0]:
        showing.hold = False
        return False
    on_edit(experiment)
    return True


def _follow(showing: Showing, message: Message, first_view: str) -> None:
    """Keep the viewer's speed and view for the next run, and in the address bar."""
    chosen = message.speed, message.request.look
    if message.visit != showing.visit or chosen == (showing.speed, showing.look):
        return
    showing.speed, showing.look = chosen
    look = showing.look
    usual = {"speed": "auto", "view": first_view, "truth": "0"}
    own = {"speed": as_text(showing.speed), "view": look.view, "truth": str(int(look.truth))}
    others = {name: text for name, text in state.link().items() if name not in own}
    state.write_link(others | {name: own[name] for name in own if own[name] != usual[name]}, ())


def _batch(showing: Showing, message: Message, reserve: int) -> bytes:
    stream, request = showing.stream, message.request.model_copy(update={"look": showing.look})
    header: dict[str, Any] = {
        "reserve": reserve,
        "visit": showing.visit,
        "acted": showing.acted[-8:],
        "speed": showing.speed,
    }
    first, showing.answered = showing.answered is None, request.id
    if first or message.run != stream.id:
        start = showing.opening.get("branch", {}).get("tick", 0)
        return stream.opening(request, showing.speed, start, **header, **showing.opening)
    return stream.answer(request, **header)
