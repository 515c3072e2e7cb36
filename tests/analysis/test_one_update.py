"""One update, watched: its numbers are the run's own, and PyTorch finds the same ones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import Experiment, Run
from descentlab.analysis.gradient_check import check_gradient
from descentlab.analysis.one_update import Stepper
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.training.work import complete

CHANGES = [
    {"step": 4, "settings": {"optimizer": "rmsprop", "batch_size": 20, "dropout": 0.1}},
    {"step": 7, "settings": {"learning_rate": 0.002}, "weights": [[0, 1, 0, 0.5]]},
]


def stepper(**fields):
    run = Run(Experiment(**fields))
    return Stepper(run.experiment, run.dataset)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.fixed_dictionaries(
        {
            "dataset": st.sampled_from(["moons", "surface"]),
            "optimizer": st.sampled_from(list(OPTIMIZERS)),
            "batch_size": st.sampled_from([11, 16, "full"]),
            "schedule": st.sampled_from(["constant", "cosine"]),
            "dropout": st.sampled_from([0, 0.3]),
            "l1": st.sampled_from([0, 0.01]),
            "l2": st.sampled_from([0, 0.01]),
            "precision": st.sampled_from(["float64", "float32"]),
            "changes": st.sampled_from([[], CHANGES]),
        }
    ),
    st.lists(st.integers(1, 12), min_size=1, max_size=5),
)
def test_the_last_stage_is_the_runs_next_weights_in_any_order_of_visits(fields, numbers):
    steps = stepper(**fields, samples=60, epochs=12)
    for number in numbers:
        update, run = complete(steps.update(number)), Run(steps.run.experiment)
        run.advance(number - 1)
        np.testing.assert_array_equal(update.before, run.parameters)
        run.advance(1)
        np.testing.assert_array_equal(update.after, run.parameters)
        edited = bool(fields["changes"]) and number == 7
        assert np.array_equal(update.shrunk, update.after) != edited
        assert all(update.check(layer).agrees for layer in range(len(update.layers)))


def test_every_stage_holds_what_pytorch_finds_for_that_batch():
    torch = pytest.importorskip("torch")
    update = complete(stepper(dataset="blobs", hidden=(4,), batch_size=64, l2=0.1).update(10))
    assert (update.epoch, update.batch, update.batches, len(update.rows)) == (2, 5, 5, 44)
    first, last = (
        torch.tensor(w, requires_grad=True) for w in update.network.layers(update.before)
    )
    x, y = (torch.tensor(v[update.rows]) for v in (update.dataset.inputs, update.dataset.targets))
    z = first[:, :-1] @ x.T + first[:, -1:]
    logits = last[:, :-1] @ z.tanh() + last[:, -1:]
    losses = torch.nn.functional.cross_entropy(logits.T, y, reduction="none")
    objective = losses.mean() + 0.05 * sum(w[:, :-1].square().sum() for w in (first, last))
    *deltas, g1, g2 = torch.autograd.grad(objective, [z, logits, first, last])

    for layer, values, delta in zip(update.layers, (z, logits), deltas, strict=True):
        np.testing.assert_allclose(layer.z, values.detach())
        np.testing.assert_allclose(layer.delta, delta)
    np.testing.assert_allclose(update.losses, losses.detach())
    np.testing.assert_allclose(update.gradient, torch.cat([g1.ravel(), g2.ravel()]))
    np.testing.assert_allclose(update.after, update.before - update.rate * update.gradient)


def test_the_batches_of_an_epoch_hold_each_training_row_once():
    steps = stepper(samples=60, batch_size=16)
    rows = np.concatenate([complete(steps.update(number)).rows for number in (4, 5, 6)])
    assert sorted(rows) == list(range(45))


def test_finite_differences_catch_a_gradient_that_is_slightly_wrong():
    u = complete(stepper(dataset="linear").update(1))
    for share, agrees in ((1, True), (1.0001, False)):
        check = check_gradient(u.objective, share * u.gradient, 0)
        assert check.agrees == agrees


def test_a_diverging_run_ends_at_its_last_sound_update():
    steps = stepper(dataset="linear", learning_rate=3)
    update, run = complete(steps.update(500)), Run(steps.run.experiment)
    run.finish()
    assert update.number == steps.last == run.step < 500
    np.testing.assert_array_equal(update.after, run.parameters)


def test_a_run_that_diverges_at_once_has_no_update():
    steep = {"true_weights": (1, 0), "scale_ratio": 1000, "init": "large"}
    assert complete(stepper(dataset="linear", learning_rate=1000, **steep).update(1)) is None


def test_a_long_replay_comes_in_slices_that_report_their_progress():
    shares = list(stepper().update(3000))
    assert shares[0] < 0.01
    assert 1 in shares
