"""The causes that could explain a finding, the likeliest first, each with changes that undo it.

Settings that stray from the dataset's defaults are suspected before those that do not.
"""

from collections.abc import Callable, Iterator

import numpy as np

from descentlab.analysis.causes import model, rows, steps
from descentlab.analysis.causes.case import Case, Cause, Remedy
from descentlab.analysis.evidence import Evidence
from descentlab.experiment.experiment import SETTINGS, parse


def _several(c: Case) -> Iterator[Cause]:
    if c.now.dataset == "table":
        return
    plain = parse({"dataset": c.now.dataset})
    sections = ("model", "more model", "training", "more training")
    names = [n for n, s in SETTINGS.items() if s.section in sections]
    names = [name for name in names if name not in ("seed", "threshold")]
    usual = {name: value for name, value in plain.to_fields().items() if name in names}
    if c.now.noise > plain.noise:
        usual["noise"] = plain.noise
    if sum(getattr(c.now, name) != getattr(plain, name) for name in usual) > 1:
        remedy = Remedy("Use this dataset's usual settings", usual)
        yield Cause("Several settings hold the run back together.", [remedy])


_SUSPECTS: tuple[Callable[[Case], Iterator[Cause]], ...] = (
    rows.noise,
    rows.shift,
    model.start,
    model.start_scale,
    rows.scales,
    rows.missing_inputs,
    model.regularisation,
    steps.odd_momentum,
    steps.odd_rate,
    steps.fixed_order,
    model.activation,
    rows.few_rows,
    steps.small_batches,
    steps.short_run,
    model.small_model,
    model.weak_penalty,
    steps.high_rate,
    steps.low_rate,
    steps.few_updates,
    steps.narrow_valley,
    model.capacity,
    _several,
)


def causes(evidence: Evidence, kind: str) -> list[Cause]:
    case = Case(evidence, kind)
    with np.errstate(all="ignore"):
        found = [cause for suspect in _SUSPECTS for cause in suspect(case)]
    return list({cause.sentence: cause for cause in found}.values())
