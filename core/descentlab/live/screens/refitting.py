"""The refits on the Compare page: bias and variance."""

import json
from typing import TYPE_CHECKING

from descentlab.compare.refits import FITS, Refits, refitting
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.figures import theme
from descentlab.figures.refits import decomposition, refits_figure
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.state import LARGE
from descentlab.training import budget
from descentlab.training.work import Work

if TYPE_CHECKING:
    from descentlab.live.screens.compare import CompareScreen

REFIT_SETTINGS = ("degree", "hidden", "l2", "samples", "noise")  # these trade bias for variance
_MEANING = (
    "Bias is how far the average fit lies from the truth, and variance how far the fits lie from "
    "their average. No model removes the noise. Together they make up the mean squared error, "
    "which is also measured, on new rows."
)
_NO_FIGURE = json.dumps(theme.figure([], theme.axis("x₁"), theme.axis("y")))


class Refitting:
    """The last picture stays until the next is ready, so that a slider can be followed."""

    def __init__(self, screen: CompareScreen) -> None:
        self._screen, self._jobs = screen, screen.state.jobs
        self._wanted: Experiment | None = None
        self._done: Experiment | None = None
        self._refits: Refits | None = None
        self._figure, self._fault, self._progress = _NO_FIGURE, "", 0.0
        screen.state.holders.append(self._make_room)

    def _make_room(self) -> None:
        if self._refits and self._refits.sample.inputs.nbytes > LARGE:
            self._refits = self._done = None

    def start(self) -> None:
        comparison = self._screen.comparison
        wanted = comparison.experiment if comparison.mode == "refits" else None
        if wanted is None or wanted == self._done:
            self._jobs.cancel("refits")
        elif wanted != self._wanted or "refits" not in self._jobs:
            self._progress = 0.0
            self._jobs.start("refits", self._fit(wanted))
        self._wanted = wanted

    def describe(self) -> list[Node]:
        comparison, refits = self._screen.comparison, self._refits
        ready = self._done == comparison.experiment
        columns = decomposition(refits) if refits else {}
        about = f"{comparison.subject} The same model is fitted to {FITS} fresh samples."
        if refits and refits.diverged:
            about += f" {refits.diverged:,} diverged, and are left out."
        chart = {
            "figure": self._figure,
            "ink": theme.INK,
            "id": "refits",
            "label": ", ".join(f"{name} {cells[0]}" for name, cells in columns.items()) or about,
            "status": "finished" if ready else "training",
            "done": len(refits.fits) if refits and ready else 0,
        }
        progress = {"label": "Fitting…", "value": self._progress, "round": None}
        return [
            nodes.words("about", about, "note"),
            *[nodes.alert("refits-fault", self._fault)] * bool(self._fault and ready),
            Node("chart", "refits", chart),
            nodes.table("decomposition", "The mean squared error and its parts", columns),
            nodes.words("meaning", _MEANING, "note")
            if ready
            else Node("progress", "progress", progress),
        ]

    def _fit(self, experiment: Experiment) -> Work[None]:
        screen, work = self._screen, refitting(experiment)
        try:
            # The first sample stays, and one fit's rows are made while the last one's are there.
            at_once = [experiment.replace(data_seed=seed) for seed in range(3)]
            screen.state.request(at_once, budget.IN_A_SWEEP).check()
            while True:
                if (progress := next(work)) > self._progress + 0.2:
                    self._progress, screen.news = progress, True
                yield progress
        except StopIteration as end:
            self._refits, self._fault = end.value, ""
            self._figure = json.dumps(refits_figure(end.value), separators=(",", ":"))
        except InputError as error:
            self._refits, self._figure, self._fault = None, _NO_FIGURE, error.on_screen
        self._done, screen.news = experiment, True
