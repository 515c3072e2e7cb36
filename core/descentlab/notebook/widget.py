"""Playground: the widget. Each place that shows it has a Lab, and they share one experiment.

The browser asks for each turn of work. So cells run between turns, and nothing runs unwatched.
"""

import json
from collections.abc import Iterable
from threading import RLock
from time import perf_counter
from typing import Any

from anywidget import AnyWidget
from traitlets import Instance, observe, validate

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown
from descentlab.library import Run
from descentlab.live.lab import Lab
from descentlab.live.screens.embed import EmbedScreen, read_controls
from descentlab.live.screens.notebook import NotebookScreen
from descentlab.live.screens.screen import Screen
from descentlab.live.state import LabState
from descentlab.player import assets

_PAGE = "notebook"
_TURN_SECONDS = 0.04
_MOST_VIEWS = 8  # a page that is reloaded does not say that its views have gone


class Playground(AnyWidget):
    """`experiment` is what the controls say. It can be assigned to, and observed."""

    _esm = assets.files()["hosts/anywidget.js"].decode()
    experiment = Instance(Experiment)

    def __init__(self, start: Experiment | Run, controls: str | Iterable[str] | None) -> None:
        if not isinstance(start, Experiment | Run):
            raise InputError(f"playground takes an Experiment or a Run (got {shown(start)})")
        self._given = start if isinstance(start, Run) else Run(start)
        self._controls = None if controls is None else read_controls(controls)
        self._labs: dict[str, Lab] = {}  # by view; the latest to be used comes last
        self._paused_at: int | None = None
        self._latest: tuple[object, Run] | None = None
        self._lock = RLock()  # JupyterLab may deliver messages on another thread than the cells'
        self._check(self._given.experiment)
        super().__init__(experiment=self._given.experiment)
        self.on_msg(self._hear)

    def __repr__(self) -> str:
        return f"<playground of {self.experiment.entry.label}: it plays in a running notebook>"

    @property
    def run(self) -> Run:
        """The experiment trained to its end, or to the update at which the player is paused."""
        with self._lock:
            wanted = experiment, step = self.experiment, self._paused_at
        if self._latest is None or self._latest[0] != wanted:
            run = self._given.again(experiment)
            run.advance(run.plan.steps if step is None else step)
            self._latest = wanted, run
        return self._latest[1]

    def _check(self, experiment: Experiment) -> None:
        LabState(table=self._given.table).start_run(experiment)

    @validate("experiment")
    def _playable(self, proposal: Any) -> Any:
        if not any(lab.state.experiment is proposal.value for lab in tuple(self._labs.values())):
            self._check(proposal.value)
        return proposal.value

    @observe("experiment")
    def _tell_views(self, change: Any) -> None:
        with self._lock:
            self._paused_at = None
            for view, lab in self._labs.items():
                if lab.state.experiment != change.new:
                    lab.state.experiment = change.new
                    lab.changed()
                    self.send({"view": view, "more": True})

    def _hear(self, _: object, content: dict[str, Any], buffers: object) -> None:
        view = content["view"]
        with self._lock:
            match content["wants"]:
                case "player":
                    self.send({"view": view}, [json.dumps(_player()).encode()])
                case "plotly":
                    self.send({"view": view}, [assets.compressed(assets.PLOTLY)])
                case "close":
                    self._labs.pop(view, None)
                case "turn":
                    self._turn(view, content["messages"])

    def _turn(self, view: str, messages: list[dict[str, Any]]) -> None:
        if view not in self._labs and not (messages and messages[0]["kind"] == "hello"):
            self.send({"view": view, "done": True, "forgotten": True})
            return
        lab = self._labs.pop(view) if view in self._labs else self._new_lab()
        self._labs[view] = lab
        if len(self._labs) > _MOST_VIEWS:
            del self._labs[next(iter(self._labs))]
        replies: list[bytes] = []
        try:
            before = _paused_at(lab)
            for message in messages:
                # The widget has the experiment, and a view's own copy may be older.
                lab.receive(message | {"page": _PAGE, "query": {}, "stored": {}})
            until = perf_counter() + _TURN_SECONDS
            while lab.urgency is not None and not replies and perf_counter() < until:
                replies += lab.step()
            changed, self.experiment = lab.state.experiment != self.experiment, lab.state.experiment
            if changed or _paused_at(lab) != before:
                self._paused_at = _paused_at(lab)
        finally:  # also after an error in an observer, or the view would wait for good
            self.send({"view": view, "done": True, "more": lab.urgency is not None}, replies)

    def _new_lab(self) -> Lab:
        def screens(state: LabState) -> dict[str, Screen]:
            state.page, state.table = _PAGE, self._given.table
            state.on_table = self._given.experiment if state.table else None
            state.experiment = self.experiment
            if self._controls is None:
                return {_PAGE: NotebookScreen(state)}
            return {_PAGE: EmbedScreen(state, self._controls)}

        return Lab(screens)


def _paused_at(lab: Lab) -> int | None:
    playhead = lab.screen.display.playhead
    return None if playhead.playing else playhead.tick


def _player() -> dict[str, Any]:
    return {"modules": assets.linked("hosts/notebook.js"), "style": assets.style()}
