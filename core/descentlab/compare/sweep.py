"""Sweep: one or two settings over lists of values, each combination over seeds or folds."""

from collections import deque
from collections.abc import Collection, Mapping
from html import escape
from itertools import product
from math import isnan, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from descentlab.analysis.baselines import true_weights
from descentlab.compare.folds import scored_by_fold, with_rows_to_stop_on
from descentlab.compare.results import results_frame, summary
from descentlab.compare.stack import Outcome, Stack, shape, stack_key
from descentlab.compare.value_lists import read_values
from descentlab.compare.variation import data_differences, losses_compare, variant
from descentlab.data.dataset import Dataset
from descentlab.data.split import Fold
from descentlab.errors import InputError
from descentlab.experiment.datasets import data_key, make_dataset
from descentlab.experiment.experiment import Experiment, bounds
from descentlab.experiment.settings import shown
from descentlab.training.cost import stack_size
from descentlab.training.metrics import TWO_CLASS_METRICS

if TYPE_CHECKING:
    import pandas as pd

    from descentlab.data.tables.table import Table

MAX_VALUES, MAX_SEEDS, MAX_FOLDS, MAX_RUNS = 100, 20, 20, 1000
MEASURES = Outcome._fields[1:]
_SEED_COUNT = int(bounds("seed")[1]) + 1

Cell = tuple[int, ...]  # a position in each setting's list
Place = tuple[Cell, int]  # a cell, and which of its seeds or folds, from 0


def counted_seeds(varied: Collection[str], new_data: bool) -> list[str]:
    """The seeds that count up from run to run in a cell. One that is varied keeps its value."""
    return [name for name in ("seed", "data_seed")[: 1 + new_data] if name not in varied]


def read_axes(
    experiment: Experiment, settings: Mapping[str, Any], seeds: int, new_data: bool, folds: int = 0
) -> dict[str, list[Any]]:
    """Each setting's values, if a sweep of them is within the limits."""
    if not 1 <= len(settings) <= 2:
        raise InputError(f"a sweep varies one or two settings (got {len(settings)})")
    if seeds not in range(1, MAX_SEEDS + 1):
        raise InputError(f"seeds must be a whole number from 1 to {MAX_SEEDS} (got {shown(seeds)})")
    if folds not in (0, *range(2, MAX_FOLDS + 1)):
        raise InputError(f"folds must be a whole number from 2 to {MAX_FOLDS} (got {shown(folds)})")
    axes = {n: read_values(experiment, n, values, MAX_VALUES) for n, values in settings.items()}
    counts = [*map(len, axes.values()), folds or (seeds if counted_seeds(axes, new_data) else 1)]
    if prod(counts) > MAX_RUNS:
        raise InputError(
            f"a sweep has at most {MAX_RUNS:,} runs (got {' × '.join(map(str, counts))} "
            f"{'folds' if folds else 'seeds'} = {prod(counts):,})"
        )
    return axes


class Sweep:
    """Has no clock, thread or callback: `advance(updates)`, or `finish()`.

    `Sweep(Experiment(), learning_rate=[0.01, 0.1], hidden="2, 4, 8-8", seeds=3)`

    Seeds count up from the experiment's own. With `new_data`, `data_seed` counts up with them.
    A seed that is varied does not count up, and where none does, a cell has a single run.
    With `folds`, a cell is cross-validated instead: its runs differ only in their validation rows.
    `same_rate` says whether optimisers share the experiment's learning rate.
    `dataset` is the experiment's, for a caller that has made it already.
    """

    def __init__(
        self,
        experiment: Experiment,
        /,
        *,
        seeds: int = 1,
        new_data: bool = False,
        folds: int = 0,
        same_rate: bool | None = None,
        table: "Table | None" = None,
        dataset: Dataset | None = None,
        **settings: Any,
    ) -> None:
        self.experiment, self.new_data, self._table = experiment, bool(new_data), table
        self.axes = read_axes(experiment, settings, seeds, self.new_data, folds)
        self.folds = int(folds)
        self.counted = [] if folds else counted_seeds(self.axes, self.new_data)
        self.seeds = self.folds or (int(seeds) if self.counted else 1)  # the runs of a cell
        self.dataset = make_dataset(experiment, table) if dataset is None else dataset
        self._firsts = {
            cell: variant(experiment, self.values(cell), same_rate)
            for cell in product(*(range(len(values)) for values in self.axes.values()))
        }
        self.cells = list(self._firsts)
        self.same_data = not data_differences(self._firsts.values())
        self.validated = bool(folds) or any(e.validation_share for e in self._firsts.values())
        self.runs = len(self.cells) * self.seeds
        self.outcomes: dict[Place, Outcome] = {}

        # Seed by seed, so that the whole picture is there early and then firms up.
        groups: dict[tuple[object, ...], list[Place]] = {}
        for seed, cell in product(range(self.seeds), self.cells):
            groups.setdefault(stack_key(self._firsts[cell]), []).append((cell, seed))
        self._waiting = deque(groups.values())
        self._training: list[Place] = []
        self._stack: Stack | None = None

    def __repr__(self) -> str:
        return f"<Sweep: {summary(self)}>"

    def _repr_html_(self) -> str:
        """For a notebook: the same line, over the results."""
        table = self.results.to_html(max_rows=20, index=False) if self.outcomes else ""
        return f"<p>Sweep: {escape(summary(self))}</p>{table}"

    def values(self, cell: Cell) -> dict[str, Any]:
        return {name: self.axes[name][at] for name, at in zip(self.axes, cell, strict=True)}

    def experiment_at(self, cell: Cell, seed: int = 0) -> Experiment:
        """The experiment whose Run gives this cell's numbers for its nth seed."""
        first = self._firsts[cell]
        return first.replace(**self.seeds_at(cell, seed)) if seed else first

    def seeds_at(self, cell: Cell, seed: int) -> dict[str, int]:
        """The seeds that tell a cell's nth run from its others."""
        first = self._firsts[cell]
        return {name: (getattr(first, name) + seed) % _SEED_COUNT for name in self.counted}

    def settings(self, cell: Cell) -> dict[str, Any]:
        """A cell's values, with the learning rate that comes with its optimiser."""
        rate = {"learning_rate": self._firsts[cell].learning_rate}
        return self.values(cell) | (rate if "optimizer" in self.axes else {})

    @property
    def finished(self) -> bool:
        return len(self.outcomes) == self.runs

    @property
    def progress(self) -> float:
        """The share of the runs that is done, those in training counted in part."""
        under_way = len(self._training) * self._stack.progress if self._stack else 0
        return (len(self.outcomes) + under_way) / self.runs

    def stack(self) -> Stack:
        """The runs that an unfinished sweep trains next. No others are in memory."""
        if self._stack is None:
            group = self._waiting[0]
            made = {(data_key(self.experiment), None): self.dataset}
            first = self._member(group[0], made)
            own_rows = bool(self.folds) or "data_seed" in (*self.counted, *self.axes)
            size = stack_size(*first, own_rows)
            members = {place: self._member(place, made) for place in group[:size]}
            members = {p: m for p, m in members.items() if shape(m[1]) == shape(first[1])}
            experiments, datasets = zip(*members.values(), strict=True)
            self._training, self._stack = list(members), Stack(experiments, datasets)
            self._waiting.popleft()
            if rest := [place for place in group if place not in members]:
                self._waiting.append(rest)
        return self._stack

    def _member(self, place: Place, made: dict[Any, Dataset]) -> tuple[Experiment, Dataset]:
        """A run's experiment and its dataset, which joins those already `made`."""
        experiment = self.experiment_at(*place)
        fold = Fold(place[1], self.folds) if self.folds else None
        if (key := (data_key(experiment), fold)) not in made:
            made[key] = make_dataset(experiment, self._table, fold)
        if fold and experiment.patience:
            return experiment, with_rows_to_stop_on(made[key], experiment)
        return experiment, made[key]

    def advance(self, updates: int = 1) -> None:
        """Make up to this many updates of one stack: the next may cost far more an update."""
        if self.finished:
            return
        stack = self.stack()
        stack.advance(updates)
        if stack.progress == 1:
            outcomes = stack.outcomes()
            if self.folds and stack.stopping:
                outcomes = [scored_by_fold(outcome) for outcome in outcomes]
            self.outcomes.update(zip(self._training, outcomes, strict=True))
            self._stack = None

    def finish(self) -> None:
        while not self.finished:
            self.advance(10**15)

    @property
    def two_classes(self) -> bool:
        if self.experiment.dataset == "table":
            return self.dataset.two_classes
        return all(first.two_classes for first in self._firsts.values())

    @property
    def measures(self) -> list[str]:
        """Those by which the runs of this sweep can be compared. Validation hides the test."""
        firsts = self._firsts.values()
        tested = any(first.test_share for first in firsts) and not self.validated
        known = true_weights(self.dataset) is not None and any(not e.hidden for e in firsts)
        one_loss = losses_compare(firsts)
        has = {
            "train_loss": one_loss,
            "test_loss": one_loss and tested,
            "test_score": tested,
            "validation_loss": one_loss and self.validated,
            "validation_score": self.validated,
            "weight_error": known,
        }
        judged = "validation" if self.validated else "test" if tested else "train"
        has |= {name: self.two_classes and name.startswith(judged) for name in TWO_CLASS_METRICS}
        return [name for name in MEASURES if has.get(name, True)]

    def nearest_measure(self, wanted: str) -> str:
        """`wanted` if the runs can be compared by it, or else the most similar that they can."""
        offered, held_out = self.measures, "validation" if self.validated else "test"
        wanted = wanted.replace("validation", "test").replace("test", held_out)
        return next(n for n in (wanted, wanted.replace("loss", "score"), *offered) if n in offered)

    def deciding_measure(self, shown: str) -> str:
        """What the best cell is chosen by: validation, where there is any."""
        measure = self.nearest_measure(shown)
        return measure.replace("train", "validation") if self.validated else measure

    def best_cells(self, measure: str = "validation_loss") -> dict[Cell, Outcome]:
        """The cells that share the best `middle` so far, if any has a number."""
        measure = self.deciding_measure(measure)
        middles = {c: run[1] for c in self.cells if (run := self.middle(c, measure))}
        ranks = {
            c: badness(o, measure) for c, o in middles.items() if not isnan(getattr(o, measure))
        }
        least = min(ranks.values(), default=0)
        return {cell: middles[cell] for cell, rank in ranks.items() if rank == least}

    def best(self, measure: str = "validation_loss") -> Experiment | None:
        """The run that the best cell stands for. None if no run has a number."""
        cell = next(iter(self.best_cells(measure)), None)
        run = None if cell is None else self.middle(cell, self.deciding_measure(measure))
        return None if cell is None or run is None else self.experiment_at(cell, run[0])

    def ranked(self, cell: Cell, measure: str) -> list[tuple[int, Outcome]]:
        """(seed, outcome) for a cell's runs so far, from the best to those that diverged."""
        done = [
            (s, self.outcomes[cell, s]) for s in range(self.seeds) if (cell, s) in self.outcomes
        ]
        return sorted(done, key=lambda run: badness(run[1], measure))

    def middle(self, cell: Cell, measure: str) -> tuple[int, Outcome] | None:
        """What a cell stands for: its median run or the better of the middle two, with its seed.

        For folds it is their mean, once all have ended. If one has diverged, so has the cell.
        """
        ranked = self.ranked(cell, measure)
        if self.folds:
            outcomes = [outcome for _, outcome in ranked]
            diverged_in = max((outcome.diverged_in for outcome in outcomes), default=0)
            whole = len(outcomes) == self.folds
            return (0, Outcome(diverged_in, *np.mean(outcomes, 0)[1:].tolist())) if whole else None
        return ranked[(len(ranked) - 1) // 2] if ranked else None

    @property
    def results(self) -> "pd.DataFrame":
        """A row for each run that has ended: its settings, seeds, status and final measures."""
        return results_frame(self)


def is_score(measure: str) -> bool:
    """Whether more of it is better."""
    return measure.endswith("score") or measure in TWO_CLASS_METRICS


def badness(outcome: Outcome, measure: str) -> float:
    value: float = getattr(outcome, measure)
    return float("inf") if isnan(value) else -value if is_score(measure) else value
