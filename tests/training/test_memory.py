"""Many rows of many classes: nothing holds a number for every row and class."""

import tracemalloc

import numpy as np
import pytest

from descentlab import Run, Sweep
from descentlab.training import batches, metrics


def many_classes(rows, classes, **settings):
    random = np.random.RandomState(0)
    x, y = random.normal(size=(rows, 2)), np.arange(rows) % classes
    return Run.from_arrays(x, y, task="classification", **settings)


def test_training_and_measuring_take_far_less_than_rows_times_classes():
    rows, classes = 60_000, 100
    prepared = many_classes(rows, classes, epochs=1, batch_size=128)
    tracemalloc.start()
    try:
        run = Run(prepared.experiment, prepared.table)
        run.finish()
        loss = run.metrics["train_loss"]
        assert len(run.predict(np.zeros((rows, 2)))) == rows
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert loss == pytest.approx(np.log(classes), rel=0.01)  # the classes are pure noise
    assert peak < 8 * rows * classes / 2


@pytest.mark.parametrize("classes", [2, 7])
@pytest.mark.parametrize("batch_size", [1, 7, "full"])
def test_targets_encoded_in_pieces_give_the_same_bits(monkeypatch, classes, batch_size):
    def results():
        run = many_classes(100, classes, epochs=3, batch_size=batch_size, hidden=(3,))
        while run.status == "running":
            run.advance(5)
        sweep = Sweep(run.experiment, table=run.table, learning_rate=[0.1], seeds=2)
        sweep.finish()
        return run.records(), run.meter.gradients(run.parameters[None]), [*sweep.outcomes.values()]

    whole = results()
    monkeypatch.setattr(metrics, "_KEPT_TARGETS", 0)
    monkeypatch.setattr(batches, "KEPT_CELLS", 0)
    monkeypatch.setattr(batches, "_PIECE", 100)
    np.testing.assert_equal(results(), whole)
