"""Sweep: one or two settings over lists of values, each combination over several seeds."""

from collections import deque
from collections.abc import Collection, Mapping
from itertools import product
from math import isnan, prod
from typing import TYPE_CHECKING, Any

from descentlab.analysis.baselines import true_weights
from descentlab.compare.stack import Outcome, Stack, stack_key
from descentlab.compare.value_lists import read_values
from descentlab.compare.variation import data_differences, differing, losses_compare, variant
from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.datasets import data_key, make_dataset
from descentlab.experiment.experiment import Experiment, bounds
from descentlab.experiment.settings import shown
from descentlab.training.cost import stack_size
from descentlab.training.metrics import score_name

if TYPE_CHECKING:
    import pandas as pd

    from descentlab.data.tables.table import Table

MAX_VALUES, MAX_SEEDS, MAX_RUNS = 100, 20, 1000
MEASURES = Outcome._fields[1:]
_SEED_COUNT = int(bounds("seed")[1]) + 1

Cell = tuple[int, ...]  # a position in each setting's list
Place = tuple[Cell, int]  # a cell, and which of its seeds, from 0


def counted_seeds(varied: Collection[str], new_data: bool) -> list[str]:
    """The seeds that count up from run to run in a cell. One that is varied keeps its value."""
    return [name for name in ("seed", "data_seed")[: 1 + new_data] if name not in varied]


def read_axes(
    experiment: Experiment, settings: Mapping[str, Any], seeds: int, new_data: bool
) -> dict[str, list[Any]]:
    """Each setting's values, if a sweep of them is within the limits."""
    if not 1 <= len(settings) <= 2:
        raise InputError(f"a sweep varies one or two settings (got {len(settings)})")
    if seeds not in range(1, MAX_SEEDS + 1):
        raise InputError(f"seeds must be a whole number from 1 to {MAX_SEEDS} (got {shown(seeds)})")
    axes = {n: read_values(experiment, n, values, MAX_VALUES) for n, values in settings.items()}
    counts = [*map(len, axes.values()), seeds if counted_seeds(axes, new_data) else 1]
    if prod(counts) > MAX_RUNS:
        raise InputError(
            f"a sweep has at most {MAX_RUNS:,} runs (got {' × '.join(map(str, counts))} seeds "
            f"= {prod(counts):,})"
        )
    return axes


class Sweep:
    """Has no clock, thread or callback: `advance(updates)`, or `finish()`.

    `Sweep(Experiment(), learning_rate=[0.01, 0.1], hidden="2, 4, 8-8", seeds=3)`

    Seeds count up from the experiment's own. With `new_data`, `data_seed` counts up with them.
    A seed that is varied does not count up, and where none does, a cell has a single run.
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
        same_rate: bool | None = None,
        table: "Table | None" = None,
        dataset: Dataset | None = None,
        **settings: Any,
    ) -> None:
        self.experiment, self.new_data, self._table = experiment, bool(new_data), table
        self.axes = read_axes(experiment, settings, seeds, self.new_data)
        self.counted = counted_seeds(self.axes, self.new_data)
        self.seeds = int(seeds) if self.counted else 1
        self.dataset = make_dataset(experiment, table) if dataset is None else dataset
        self._firsts = {
            cell: variant(experiment, self.values(cell), same_rate)
            for cell in product(*(range(len(values)) for values in self.axes.values()))
        }
        self.cells = list(self._firsts)
        self.same_data = not data_differences(self._firsts.values())
        self.runs = len(self.cells) * self.seeds
        self.outcomes: dict[Place, Outcome] = {}

        # Seed by seed, so that the whole picture is there early and then firms up.
        groups: dict[tuple[object, ...], list[Place]] = {}
        for seed, cell in product(range(self.seeds), self.cells):
            key = (stack_key(self._firsts[cell]), seed * ("data_seed" in self.counted))
            groups.setdefault(key, []).append((cell, seed))
        self._waiting = deque(groups.values())
        self._training: list[Place] = []
        self._stack: Stack | None = None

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
            first = self.experiment_at(*group[0])
            same = data_key(first) == data_key(self.experiment)
            dataset = self.dataset if same else make_dataset(first, self._table)
            size = stack_size(first, dataset)
            self._training = group[:size]
            self._stack = Stack([self.experiment_at(*place) for place in self._training], dataset)
            self._waiting.popleft()
            if rest := group[size:]:
                self._waiting.append(rest)
        return self._stack

    def advance(self, updates: int = 1) -> None:
        """Make up to this many updates of one stack: the next may cost far more an update."""
        if self.finished:
            return
        stack = self.stack()
        stack.advance(updates)
        if stack.progress == 1:
            self.outcomes.update(zip(self._training, stack.outcomes(), strict=True))
            self._stack = None

    def finish(self) -> None:
        while not self.finished:
            self.advance(10**15)

    @property
    def measures(self) -> list[str]:
        """Those by which the runs of this sweep can be compared."""
        firsts = self._firsts.values()
        tested = any(first.test_share for first in firsts)
        known = true_weights(self.dataset) is not None and any(not e.hidden for e in firsts)
        one_loss = losses_compare(firsts)
        has = {
            "train_loss": one_loss,
            "test_loss": one_loss and tested,
            "test_score": tested,
            "validation_loss": False,
            "validation_score": False,
            "weight_error": known,
        }
        return [name for name in MEASURES if has.get(name, True)]

    def nearest_measure(self, wanted: str) -> str:
        """`wanted` if the runs can be compared by it, or else the most similar that they can."""
        offered = self.measures
        return next(n for n in (wanted, wanted.replace("loss", "score"), *offered) if n in offered)

    def ranked(self, cell: Cell, measure: str) -> list[tuple[int, Outcome]]:
        """(seed, outcome) for a cell's runs so far, from the best to those that diverged."""
        done = [
            (s, self.outcomes[cell, s]) for s in range(self.seeds) if (cell, s) in self.outcomes
        ]
        return sorted(done, key=lambda run: badness(run[1], measure))

    def median(self, cell: Cell, measure: str) -> tuple[int, Outcome] | None:
        """The middle run, or the better of the middle two: a real run, which can be opened."""
        ranked = self.ranked(cell, measure)
        return ranked[(len(ranked) - 1) // 2] if ranked else None

    @property
    def results(self) -> "pd.DataFrame":
        """A row for each run that has ended: its settings, seeds, status and final measures."""
        import pandas as pd  # slower to import than a small sweep is to train

        named = self.settings(self.cells[0])
        settings = list(
            dict.fromkeys([*named, *differing(self._firsts.values()), "seed", "data_seed"])
        )
        rows = []
        for place, outcome in sorted(self.outcomes.items()):
            experiment = self.experiment_at(*place)
            status = "diverged" if outcome.diverged_in else "finished"
            rows.append([*(getattr(experiment, name) for name in settings), status, *outcome])
        names = [name.replace("score", score_name(self.dataset)) for name in Outcome._fields]
        frame = pd.DataFrame(rows, columns=[*settings, "status", *names])
        return frame.drop(columns=[name for name in names if "validation" in name])


def badness(outcome: Outcome, measure: str) -> float:
    value: float = getattr(outcome, measure)
    return float("inf") if isnan(value) else -value if measure.endswith("score") else value
