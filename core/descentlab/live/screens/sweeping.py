"""The sweep on the Compare page. It trains only when the player asks for another round."""

import json
from itertools import product
from time import perf_counter
from typing import TYPE_CHECKING

from descentlab.analysis.scores import revealed_sentence
from descentlab.compare.comparison import Comparison
from descentlab.compare.results import results_csv
from descentlab.compare.sweep import Cell, read_axes
from descentlab.compare.variation import variant
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.figures import sweeps, theme
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.state import LabState
from descentlab.training import budget
from descentlab.training.work import SLICE, Pace, Work

if TYPE_CHECKING:
    from descentlab.live.screens.compare import CompareScreen

_ROUND_SECONDS = 0.15


def admit_sweep(state: LabState, comparison: Comparison) -> float:
    """The most bytes that the sweep takes at once. Raises InputError if that is too many."""
    base = comparison.experiment
    axes = read_axes(base, dict(comparison.swept), 1, comparison.new_data)
    cells = [variant(base, dict(zip(axes, at, strict=True))) for at in product(*axes.values())]
    if comparison.new_data or comparison.folds:  # each run has rows of its own
        cells = [cell.replace(data_seed=cell.data_seed ^ 1) for cell in cells]
    first, *runs = state.request([base, *cells], budget.IN_A_SWEEP).runs
    requests = (budget.Request([run], budget.IN_A_SWEEP, also_rows_of=first) for run in runs)
    largest = max(requests, key=budget.Request.size)
    largest.check()
    return largest.size()


class Sweeping:
    def __init__(self, screen: CompareScreen) -> None:
        self._screen, comparison, state = screen, screen.comparison, screen.state
        self.key, self._id = comparison.sweep_key, str(hash(comparison.sweep_key))
        self.is_large = admit_sweep(state, comparison) > budget.SHARE / 4
        self.sweep = comparison.sweep(state.table, state.rows_of(comparison.experiment))
        self._rounds, self._stopped, self._fault = 0, False, ""
        self._chosen = ""  # the cell to open in the Playground
        self._figure = "", ""  # a version, and the figure that it names
        self._tested: dict[Experiment, str] = {}  # a best run, and its test score in words

    def describe(self, measure: str) -> list[Node]:
        sweep = self.sweep
        measure = sweep.nearest_measure(measure)
        labels = {name: sweeps.measure_label(sweep, name) for name in sweep.measures}
        measures = {name: label[0].upper() + label[1:] for name, label in labels.items()}
        summary = sweeps.summary(sweep, measure)
        status = "finished" if sweep.finished else "stopped" if self._stopped else "training"
        chart = {
            "figure": self._figure_of(measure),
            "ink": theme.INK,
            "id": self._id,
            "label": summary or "No run has ended yet.",
            "status": status,
            "done": len(sweep.outcomes),
        }
        progress = {
            "label": f"{len(sweep.outcomes):,} of {sweep.runs:,} runs. {summary}",
            "value": sweep.progress,
            "round": f"{self._id} {self._rounds}" if status == "training" else None,
            "automatic": True,
        }
        stop = nodes.button(
            "stop", "Go on" if self._stopped else "Cancel", self._stop, disabled=sweep.finished
        )
        return [
            nodes.words("about", self._screen.comparison.subject, "note"),
            nodes.tiles(
                "measure",
                "Measure",
                measures,
                measure,
                lambda name: self._screen.change(measure=name),
                look="segments",
            ),
            Node("chart", "sweep", chart, act=self._open_mark),
            nodes.group(
                "progress-row", Node("progress", "progress", progress, act=self._go_on), stop
            ),
            *[nodes.alert("sweep-fault", self._fault)] * bool(self._fault),
            *self._test_score(measure),
            self._ways_out(measure),
        ]

    def _test_score(self, measure: str) -> list[Node]:
        """Validation chooses, and only the run that it has chosen is ever tested."""
        sweep = self.sweep
        best = sweep.best(measure) if sweep.validated and sweep.finished else None
        if best is None or not best.test_share:
            return []
        if best in self._tested:
            return [nodes.words("test-score", self._tested[best], "test-score", role="status")]
        jobs = self._screen.state.jobs
        ask = nodes.button(
            "reveal",
            "Reveal the best run's test score",
            lambda: jobs.start("sweep", self._test(best)),
            disabled="sweep" in jobs,
        )
        return [nodes.group("reveal-row", ask, look="actions")]

    def _test(self, best: Experiment) -> Work[None]:
        try:
            run = self._screen.state.start_run(best)
            yield from run.to_the_end()
            self._tested[best] = revealed_sentence(run)
        except InputError as error:
            self._fault = error.on_screen
        self._screen.news = True

    def _figure_of(self, measure: str) -> str:
        version = f"{measure} {len(self.sweep.outcomes)}"
        if version != self._figure[0]:
            figure = sweeps.sweep_figure(self.sweep, measure)
            figure["layout"]["uirevision"] = self._id + measure  # zoom outlives an update
            self._figure = version, json.dumps(figure, separators=(",", ":"), allow_nan=False)
        return self._figure[1]

    def _stop(self) -> None:
        self._stopped, self._fault = not self._stopped, ""
        self._screen.state.jobs.cancel("sweep")

    def _go_on(self, _: str) -> None:
        if not self._stopped and "sweep" not in self._screen.state.jobs:
            self._screen.state.jobs.start("sweep", self._round())

    def _round(self) -> Work[None]:
        sweep, deadline = self.sweep, perf_counter() + _ROUND_SECONDS
        done, pace = len(sweep.outcomes), Pace()
        try:
            while not sweep.finished and perf_counter() < deadline:
                if done != (done := len(sweep.outcomes)):  # another stack has another pace
                    pace = Pace()
                sweep.stack()
                count = pace.steps_in(SLICE)
                pace.time(lambda count=count: sweep.advance(count), count)  # type: ignore[misc]
                yield sweep.progress
        except InputError as error:
            self._stopped, self._fault = True, error.on_screen
        self._rounds += 1
        self._screen.news = True

    def _open_mark(self, mark: str) -> None:
        """`mark` is the sweep's id, then the cell's positions and the seed, with commas between."""
        sweep = self.sweep
        runs = {
            ",".join(map(str, (self._id, *cell, seed))): (cell, seed)
            for cell, seed in sweep.outcomes
        }
        if mark in runs:
            self._screen.open_run(sweep.experiment_at(*runs[mark]))

    def _ways_out(self, measure: str) -> Node:
        sweep = self.sweep
        cells: dict[str, Cell] = {sweeps.cell_label(sweep, cell): cell for cell in sweep.cells}
        best = next(iter(sweep.best_cells(measure) or sweep.cells))
        chosen = self._chosen if self._chosen in cells else sweeps.cell_label(sweep, best)

        def open_cell() -> None:
            run = sweep.middle(cells[chosen], measure)
            self._screen.open_run(sweep.experiment_at(cells[chosen], run[0] if run else 0))

        def download() -> None:
            with_test = bool(self._tested) or not sweep.validated
            self._screen.state.outbox.download("sweep.csv", results_csv(sweep, with_test))

        return nodes.group(
            "actions-below",
            nodes.menu(
                "cell",
                "Click a mark, or choose a cell",
                dict(zip(cells, cells, strict=True)),
                chosen,
                lambda label: setattr(self, "_chosen", label),
                help="A cell stands for the median run of its seeds, or the mean of its folds.",
            ),
            nodes.button("open-run", "Open in the Playground", open_cell),
            nodes.button("sweep-csv", "Results as CSV", download),
            look="actions",
        )
