import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.analysis.rounding import AGREEMENT, UNTRIED, expectation, twins
from descentlab.training.work import complete

CALM = {"samples": 60, "epochs": 10}
LIVELY = {"samples": 100, "epochs": 60, "learning_rate": 3}
CHANGES = [
    {"step": 0, "settings": {"learning_rate": 0.1}, "weights": [[0, 1, 0, 1.5]]},
    {"step": 7, "settings": {"optimizer": "adam", "learning_rate": 0.01, "batch_size": 7}},
    {"step": 20, "settings": {"dropout": 0.2, "l1": 0.01, "l2": 0.1}, "weights": [[1, 0, 8, -1]]},
]


def finished(**fields):
    run = Run(Experiment(**fields))
    run.finish()
    return run


@pytest.mark.parametrize("precision", AGREEMENT)
@pytest.mark.parametrize(
    "fields",
    [{}, {"dropout": 0.3}, {"changes": CHANGES}, {"model": "softmax", "init": "zero"}],
    ids=["plain", "dropout", "changes", "from zero"],
)
def test_a_calm_runs_twins_end_where_it_does_but_for_the_last_digits(fields, precision):
    run = finished(**CALM, **fields, precision=precision)
    ended = complete(twins(run.experiment, run.dataset))
    assert len({twin.parameters.tobytes() for twin in ended}) > 4
    for twin in ended:
        np.testing.assert_allclose(twin.parameters, run.parameters, atol=AGREEMENT[precision])
        assert twin.metrics["test_loss"] == pytest.approx(run.metrics["test_loss"], rel=1e-4)
    expected = complete(expectation(run.experiment, run.dataset))
    assert not expected.rounding_decides
    assert expected.low == pytest.approx(run.metrics["train_loss"], abs=AGREEMENT[precision])


@pytest.mark.parametrize("precision", AGREEMENT)
def test_a_lively_run_gets_a_range_that_holds_most_runs_like_it(precision):
    run = finished(**LIVELY, precision=precision)
    expected = complete(expectation(run.experiment, run.dataset))
    assert expected.rounding_decides and "rounding" in expected.sentence
    others = [
        finished(**LIVELY | {"learning_rate": 3 + n * 1e-6}, precision=precision) for n in range(9)
    ]
    assert sum(expected.low < o.metrics["train_loss"] < expected.high for o in others) >= 7


def test_a_loss_that_is_all_rounding_is_not_quoted():
    run = finished(dataset="linear", noise=0, learning_rate=0.2)
    assert "loss of almost 0," in complete(expectation(run.experiment, run.dataset)).sentence


def test_twins_that_do_not_fit_in_one_stack_train_one_after_another():
    run = finished(samples=12_000, batch_size="full", epochs=2)
    ended = complete(twins(run.experiment, run.dataset, 3))
    assert [twin.metrics["train_loss"] for twin in ended] == pytest.approx(
        [run.metrics["train_loss"]] * 3
    )
    assert not np.array_equal(ended[0].parameters, ended[1].parameters)


def test_a_run_that_diverges_or_is_too_long_to_try_is_promised_no_loss():
    run = finished(dataset="linear", learning_rate=3)
    assert "diverge" in complete(expectation(run.experiment, run.dataset)).sentence
    endless = Experiment(batch_size=1, epochs=100_000)
    assert complete(expectation(endless, Run(endless).dataset)) == UNTRIED
