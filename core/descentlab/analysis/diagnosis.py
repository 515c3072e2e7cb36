"""What is wrong with a run, and the evidence, from what can be seen without training again.

`remedies.advise` goes on from here, with trials that find the cause and a remedy.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from descentlab.analysis.evidence import NEAR, Evidence, Standing
from descentlab.analysis.larger_class import flattering_accuracy
from descentlab.training.run import TrainingRun


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str


def diagnose(run: TrainingRun) -> Finding | None:
    """The most pressing finding about the run as it is now. None for a healthy run."""
    return examine(Evidence(run))


def examine(e: Evidence) -> Finding | None:
    with np.errstate(all="ignore"):
        finding = next(filter(None, (check(e) for check in _CHECKS)), None)
        flattery = flattering_accuracy(e)
    if flattery:
        # A loss well below guessing's shows that the model has learned, whatever its accuracy.
        by_accuracy = finding is None or finding.kind in ("guessing", "test_guessing")
        if by_accuracy and max(e.train.loss_share, e.held_out.loss_share) < NEAR:
            return Finding("larger_class", flattery)
        if finding:
            return Finding(finding.kind, f"{finding.sentence} {flattery}")
    if finding and e.status == "finished" and finding.kind not in ("guessing", "test_guessing"):
        # However else a run is in trouble, an end near guessing is never left unsaid.
        for rows, standing in (("training", e.train), (e.dataset.held_out_name, e.held_out)):
            if standing.share >= NEAR:
                also = _beside_guessing(e, standing, rows)
                return Finding(finding.kind, f"{finding.sentence} {also}")
    return finding


def _beside_guessing(e: Evidence, standing: Standing, rows: str) -> str:
    guess, by_loss = standing.guess, standing.loss_share >= NEAR
    share = standing.loss_share if by_loss else standing.error_share
    if by_loss:
        figures = f"the {rows} loss is {standing.loss:.3g}, and guessing gives {guess.loss:.3g}"
    elif e.dataset.class_names:
        figures = (
            f"the {rows} accuracy is {standing.score:.0%}, and guessing gives {guess.score:.0%}"
        )
    else:
        figures = f"the {rows} R² is {standing.score:.2f}, and guessing gives 0"
    verdict = "Worse than" if share > 1.05 else "No better than" if share > 0.97 else "Near"
    return f"{verdict} guessing: {figures}."


def _diverged(e: Evidence) -> Finding | None:
    if e.status != "diverged":
        return None
    first, last = e.history["train_loss"][[0, -1]]
    grew = f", with the loss up from {first:.3g} to {last:.3g}" if first < last < np.inf else ""
    sentence = f"Diverged after update {e.step:,}{grew}: each step overshoots further."
    return Finding("diverged", sentence)


def _overshooting(e: Evidence) -> Finding | None:
    losses = e.history["train_loss"]
    first, last = losses[[0, -1]]
    if last > 3 * max(first, e.train.guess.loss) and last >= losses[-10:].max():
        sentence = f"Overshooting: the loss has grown from {first:.3g} to {last:.3g}."
        return Finding("overshooting", sentence)
    return None


def _identical(e: Evidence) -> Finding | None:
    for number, layer in enumerate(e.weights[:-1], 1):
        if len(layer) > 1 and np.all(layer == layer[0]) and e.epoch >= 1:
            sentence = (
                f"Identical units: all {len(layer)} in layer {number} have the same weights, "
                "so they act as one."
            )
            return Finding("identical", sentence)
    return None


def _dead(e: Evidence) -> Finding | None:
    # An L1 penalty is there to switch units off.
    if "relu" not in e.settings.activations or e.epoch < 1 or e.settings.l1:
        return None
    for number, (name, h) in enumerate(zip(e.settings.activations, e.hidden, strict=True), 1):
        dead = int(np.sum(~h.any(axis=1)))
        if name == "relu" and dead > 0.6 * len(h):
            sentence = (
                f"Dead units: {dead} of {len(h)} in layer {number} give 0 for every one of "
                f"{h.shape[1]:,} training rows, so no gradient reaches them."
            )
            return Finding("dead", sentence)
    return None


def _oscillating(e: Evidence) -> Finding | None:
    losses, epochs, guessing = e.history["train_loss"], e.history["epoch"], e.train.guess.loss
    recent = losses[1:][-30:]
    moves = np.diff(recent)
    if len(moves) < 8 or np.mean(moves > 0) < 0.25 or not guessing:
        return None
    swings = np.median(np.abs(moves)) > 0.06 * guessing
    # A full batch can also hop between two points of the same height, or far above guessing.
    if not swings and recent.min() < 1.5 * max(guessing, losses[0]):
        return None
    sentence = (
        f"Oscillating: in epochs {epochs[-len(recent)]:,.0f} to {epochs[-1]:,.0f} the loss "
        f"ended anywhere from {recent.min():.3g} to {recent.max():.3g}."
    )
    return Finding("oscillating", sentence)


def _guessing(e: Evidence) -> Finding | None:
    """Always at the end of a run, and from halfway if the loss has all but stopped falling."""
    if e.status == "running":
        losses = e.history["train_loss"]
        falling = losses[len(losses) // 2] > 1.03 * losses[-1]
        if falling or e.epoch < max(10, e.run.plan.epochs / 2):
            return None
    if e.train.share < NEAR:
        return None
    return Finding("guessing", _beside_guessing(e, e.train, "training"))


def _overfitting(e: Evidence) -> Finding | None:
    rows = e.dataset.held_out_name
    train, test = e.history["train_loss"], e.history[f"{rows}_loss"]
    if len(test) < 10 or not np.isfinite(test).all():
        return None
    best, now = int(test.argmin()), test[-5:].min()
    worse = now > 1.5 * test[best] and now - test[best] > 0.25 * e.train.guess.loss
    if not worse or train[-1] >= train[best] or now < 2 * train[-1]:
        return None
    sentence = (
        f"Overfitting: since epoch {e.history['epoch'][best]:,.0f} the {rows} loss has risen from "
        f"{test[best]:.3g} to {test[-1]:.3g} while the training loss fell to {train[-1]:.3g}."
    )
    return Finding("overfitting", sentence)


def _unconverged(e: Evidence) -> Finding | None:
    if e.status != "finished" or (gap := e.gap) is None:
        return None
    which = "the bias" if gap.feature is None else f"the weight of {gap.feature}"
    sentence = (
        f"Not converged: {which} is {gap.learned:.4g}, and the closed form's is {gap.exact:.4g}."
    )
    if gap.collinear:
        sentence += (
            f" Features such as {' and '.join(gap.collinear)} are nearly collinear, so very "
            "different weights fit almost equally well, and descent moves slowly between them."
        )
    return Finding("unconverged", sentence)


def _test_guessing(e: Evidence) -> Finding | None:
    if e.status != "finished" or e.held_out.share < NEAR:
        return None
    return Finding("test_guessing", _beside_guessing(e, e.held_out, e.dataset.held_out_name))


_CHECKS: tuple[Callable[[Evidence], Finding | None], ...] = (
    _diverged,
    _overshooting,
    _identical,
    _dead,
    _oscillating,
    _unconverged,
    _guessing,
    _overfitting,
    _test_guessing,
)
