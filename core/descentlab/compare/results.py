"""A sweep's results as a table, with a row for each run that has ended."""

import csv
import io
from math import isnan
from typing import TYPE_CHECKING, Any

from descentlab.compare.stack import Outcome
from descentlab.compare.variation import differing
from descentlab.experiment.settings import as_text
from descentlab.training.metrics import TWO_CLASS_METRICS, score_name

if TYPE_CHECKING:
    import pandas as pd

    from descentlab.compare.sweep import Sweep


def _table(sweep: Sweep, with_test: bool) -> tuple[list[str], list[list[Any]]]:
    named, firsts = sweep.settings(sweep.cells[0]), [*map(sweep.experiment_at, sweep.cells)]
    settings = list(dict.fromkeys([*named, *differing(firsts), "seed", "data_seed"]))
    # A fold's model has not seen all the training rows, so its test score is left out.
    parts = {"validation": sweep.validated, "test": with_test and not sweep.folds}
    measures = [name for name in Outcome._fields if parts.get(name.split("_")[0], True)]
    measures = [name for name in measures if sweep.two_classes or name not in TWO_CLASS_METRICS]
    rows = []
    for place, outcome in sorted(sweep.outcomes.items()):
        experiment = sweep.experiment_at(*place)
        row = [getattr(experiment, name) for name in settings] + [place[1] + 1] * bool(sweep.folds)
        row.append("diverged" if outcome.diverged_in else "finished")
        rows.append(row + [getattr(outcome, name) for name in measures])
    names = [name.replace("score", score_name(sweep.dataset)) for name in measures]
    return [*settings, *["fold"] * bool(sweep.folds), "status", *names], rows


def results_frame(sweep: Sweep) -> pd.DataFrame:
    import pandas as pd  # slower to import than a small sweep is to train

    columns, rows = _table(sweep, with_test=True)
    return pd.DataFrame(rows, columns=columns)


def results_csv(sweep: Sweep, with_test: bool = True) -> str:
    """What was not measured is empty."""
    columns, rows = _table(sweep, with_test)
    file = io.StringIO()
    cells = (["" if isinstance(v, float) and isnan(v) else v for v in row] for row in rows)
    csv.writer(file, lineterminator="\n").writerows([columns, *cells])
    return file.getvalue()


def summary(sweep: Sweep) -> str:
    """In one line: what is varied, how far the sweep has got, and its best cell so far."""
    sizes = [f"{name} ({len(values)} values)" for name, values in sweep.axes.items()]
    if sweep.seeds > 1:
        sizes.append(f"{sweep.seeds} {'folds' if sweep.folds else 'seeds'}")
    text = f"{' × '.join(sizes)}, {len(sweep.outcomes):,} of {sweep.runs:,} runs done"
    if diverged := sum(bool(outcome.diverged_in) for outcome in sweep.outcomes.values()):
        text += f", {diverged:,} diverged"
    if best := sweep.best_cells():
        cell, measure = next(iter(best)), sweep.deciding_measure("validation_loss")
        name = measure.replace("score", score_name(sweep.dataset))
        where = ", ".join(f"{key}={as_text(value)}" for key, value in sweep.values(cell).items())
        text += f"; best {name} {getattr(best[cell], measure):.4g}" + f" at {where}" * bool(where)
    return text
