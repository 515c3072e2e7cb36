import numpy as np
import pytest

from descentlab import Experiment, InputError
from descentlab.data.split import Fold
from descentlab.experiment.datasets import make_dataset


@pytest.mark.parametrize(
    "fields",
    [{}, {"dataset": "wine"}, {"dataset": "curve"}, {"removed": (1, 2, 3), "added": ((0, 0, 1),)}],
)
def test_validation_rows_come_out_of_the_training_rows_alone(fields):
    plain, split = (make_dataset(Experiment(validation_share=s, **fields)) for s in (0, 0.2))
    assert np.array_equal(plain.row_ids[plain.test], split.row_ids[split.test])
    assert sorted(split.row_ids[: split.test.start]) == sorted(plain.row_ids[plain.train])
    assert split.validation_rows == pytest.approx(0.2 * split.rows, abs=3)


def test_folds_share_out_each_class_and_each_is_scaled_without_its_own_rows():
    experiment = Experiment(dataset="wine")
    plain = make_dataset(experiment)
    folds = [make_dataset(experiment, fold=Fold(k, 5)) for k in range(5)]
    held_out = np.concatenate([d.row_ids[d.validation] for d in folds])
    assert sorted(held_out) == sorted(plain.row_ids[plain.train])
    counts = [np.bincount(d.targets[d.validation]) for d in folds]
    assert np.ptp(counts, axis=0).max() <= 1
    for data in folds:
        assert data.x[data.train, :-1].mean(axis=0) == pytest.approx(0)


def test_shares_that_leave_no_rows_are_refused():
    with pytest.raises(ValueError, match="add up to less than 1"):
        Experiment(validation_share=0.3, test_share=0.7)
    with pytest.raises(InputError, match="none is left to validate on"):
        make_dataset(Experiment(samples=4, test_share=0.5, validation_share=0.1))
    assert make_dataset(Experiment(samples=10, validation_share=0.01)).validation_rows == 1
