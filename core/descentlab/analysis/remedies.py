"""Advice on a run in trouble: each suspected cause is undone in a trial, to see if that helps."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from descentlab.analysis.causes import causes
from descentlab.analysis.causes.case import Cause, Remedy
from descentlab.analysis.diagnosis import Finding, examine
from descentlab.analysis.evidence import NEAR, Evidence
from descentlab.analysis.larger_class import better_threshold
from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.datasets import DATA_FIELDS, make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.training.cost import seconds_a_row, training_seconds
from descentlab.training.run import TrainingRun
from descentlab.training.trainer import make_network
from descentlab.training.work import Work, in_slices, part_of

# Seconds as `training_seconds` estimates them, so that every computer gives the same advice.
_TRIAL_SECONDS, _ALL_SECONDS = 1.0, 6.0
_PASS_SECONDS = 0.02  # a trial leaves out rows until one pass over them takes this long
_MOST_CELLS = 1_000_000  # and until they are this many numbers


@dataclass(frozen=True)
class Advice:
    kind: str
    sentence: str  # the finding, and its cause if one was found
    remedy: str = ""  # the label of a button; empty if nothing was seen to help
    fields: dict[str, Any] = field(default_factory=dict)  # for `editing.adjust`

    @property
    def message(self) -> str:
        """The whole advice, for where there is no button."""
        return f"{self.sentence} {self.remedy}." if self.remedy else self.sentence


class _Result(NamedTuple):
    """Of a trial that helped. The lowest is the best."""

    troubled: bool
    badness: float


def advise(run: TrainingRun, allowed: Collection[str] | None = None) -> Work[Advice | None]:
    """None for a healthy run. A remedy sets only the `allowed` settings, if they are given.

    The advice is about the run as it was when the work began. The run is not changed.
    """
    evidence = Evidence(run)
    if (finding := examine(evidence)) is None:
        return None
    yield 0.0
    if finding.kind == "larger_class":  # no trial is needed, since a threshold trains nothing
        threshold = (
            better_threshold(evidence) if allowed is None or "threshold" in allowed else None
        )
        if threshold is None:
            return Advice(finding.kind, f"{finding.sentence} Judge it by precision and recall.")
        sentence = f"{finding.sentence} Another threshold finds more, with the same weights."
        return Advice(
            finding.kind, sentence, f"Try threshold {threshold:g}", {"threshold": threshold}
        )
    suspects, trials = causes(evidence, finding.kind), _Trials(evidence, finding)

    def may(remedy: Remedy) -> bool:
        return allowed is None or set(remedy.fields) <= set(allowed)

    found = yield from trials.search([(c, list(filter(may, c.remedies))) for c in suspects])
    remedy = found[1] if found else Remedy("", {})
    if not found:  # a cause is worth naming even if it may not be undone here
        barred = [(cause, [r for r in cause.remedies if not may(r)]) for cause in suspects]
        found = yield from trials.search(barred)
    # An evident cause is named too, even if it takes another change to overcome it.
    likelier = suspects[: suspects.index(found[0])] if found else suspects
    named = [cause for cause in likelier if cause.evident][:1] + ([found[0]] if found else [])
    if named:
        sentences = [finding.sentence, *(cause.sentence for cause in named)]
        return Advice(finding.kind, " ".join(sentences), *remedy)
    ending = "No change of settings helped in a short trial."
    if finding.kind == "unconverged":
        ending += " The closed form's weights are the ones to use."
    if run.dataset.truth is None and finding.kind in ("guessing", "test_guessing"):
        ending += " The features may say little about the target."
    return Advice(finding.kind, f"{finding.sentence} {ending}")


class _Trials:
    def __init__(self, evidence: Evidence, finding: Finding) -> None:
        self._evidence, self._kind = evidence, finding.kind
        self._spent = 0.0
        self._tried = {evidence.run.experiment}

    def search(
        self, suspects: list[tuple[Cause, list[Remedy]]]
    ) -> Work[tuple[Cause, Remedy] | None]:
        """The first cause whose undoing cures the run, or else the one that helps most."""
        helped: list[tuple[_Result, Cause, Remedy]] = []
        for cause, remedies in suspects:
            for remedy in remedies:
                # The last suspect is the catch-all, which gets its trial however late it is.
                if self._spent >= _ALL_SECONDS and cause is not suspects[-1][0]:
                    break
                if result := (yield from self._try(remedy)):
                    helped.append((result, cause, remedy))
                    if not result.troubled and result.badness < 0.3:
                        break  # a stronger dose has little left to gain
            if any(not result.troubled for result, _, _ in helped):
                break
        return min(helped, key=lambda entry: entry[0])[1:] if helped else None

    def _try(self, remedy: Remedy) -> Work[_Result | None]:
        """Train what the button would start, as far as there is time. None unless it helps."""
        run = self._evidence.run
        try:
            experiment = editing.adjust(run.experiment, **remedy.fields)
            if experiment in self._tried:
                return None
            self._tried.add(experiment)
            trial = TrainingRun(experiment, _rows_for(experiment, run))
        except InputError:
            return None
        shared = editing.shared_steps(run.experiment, experiment)
        if shared and trial.dataset is run.dataset:
            trial.take_over(run, shared)
        # Measuring every epoch adds about half as much again.
        each = 1.5 * training_seconds(experiment, trial.dataset) / trial.plan.steps
        steps = min(trial.plan.steps - trial.step, max(1, int(_TRIAL_SECONDS / each)))
        before, self._spent = self._spent, self._spent + steps * each
        shares = (min(spent / _ALL_SECONDS, 1) for spent in (before, self._spent))
        yield from part_of(in_slices(trial.advance, steps), *shares)
        return self._judge(Evidence(trial))

    def _judge(self, trial: Evidence) -> _Result | None:
        """Each remedy that is not a cure lowers the same figure, so they cannot go in a circle."""
        sick, finding = self._evidence, examine(trial)
        if trial.status == "diverged":
            return None
        was, now = self._badness(sick), self._badness(trial)
        # The start of a trial says little unless it beats the run's own start too.
        outlasted = sick.status == "diverged" and trial.epoch >= sick.epoch
        if trial.status == "running" and self._kind != "unconverged" and not outlasted:
            then = np.searchsorted(sick.history["epoch"][:-1], trial.history["epoch"][-1])
            was = min(was, _share(sick, int(then)))
        cured = finding is None and _share(trial) < NEAR
        cured &= self._kind != "unconverged" or trial.gap is None
        # Where the trouble did not lie in the loss, a cure need only leave the loss no worse.
        harmless = _share(sick) < NEAR and self._kind != "overfitting" and now < 1.1 * was + 0.05
        whole_cure = cured and trial.status == "finished"
        if (whole_cure and harmless) or now < (0.9 if cured else 0.75) * was:
            return _Result(not cured, now)
        return None

    def _badness(self, e: Evidence) -> float:
        if e.status == "diverged":
            return np.inf
        if self._kind == "unconverged":
            return e.gap.size if e.gap else 0.0
        if self._kind == "oscillating":  # where it happens to stop is luck
            return max(_share(e, record) for record in range(len(e.history["epoch"]))[-5:])
        return _share(e)


def _share(e: Evidence, record: int = -1) -> float:
    """Of guessing's loss or errors, on the training or the held-out rows, whichever is worse."""
    return max(standing.share for standing in e.standings(record))


def _rows_for(experiment: Experiment, run: TrainingRun) -> Dataset:
    """The experiment's dataset, or a sample of it if it is large."""
    old, data = run.experiment, run.dataset
    changed = {name for name in DATA_FIELDS if getattr(old, name) != getattr(experiment, name)}
    if changed == {"standardize"}:  # a table cannot be made again from its experiment
        scaled = experiment.standardize
        data = replace(data, scale_inputs=scaled, scale_target=scaled and experiment.entry.real)
    elif changed:
        data = make_dataset(experiment)
    network = make_network(experiment, data)
    most = min(_PASS_SECONDS / seconds_a_row(network), _MOST_CELLS / network.sizes[0])
    if data.rows <= max(most, 500):
        return data
    rows = np.sort(np.random.RandomState(0).permutation(data.rows)[: int(max(most, 500))])
    if data.validation_rows:  # early stopping needs one, at least
        rows = np.union1d(rows, data.validation.start)
    train_rows, test_start = rows.searchsorted([data.train_rows, data.test.start]).tolist()
    return replace(
        data,
        inputs=data.inputs[rows],
        targets=data.targets[rows],
        row_ids=data.row_ids[rows],
        train_rows=train_rows,
        validation_rows=test_start - train_rows,
    )
