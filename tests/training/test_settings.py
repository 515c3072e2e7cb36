"""Momentum, the starting scale, dropout by layer and the order of the rows."""

import numpy as np
import pytest

from descentlab import Experiment, InputError, Run
from descentlab.analysis.one_update import Stepper
from descentlab.compare.value_lists import read_values
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.editing import adjust, continue_from, latest
from descentlab.sharing.links import from_query, to_query
from descentlab.training.stack import TrainingStack
from descentlab.training.trainer import Trainer
from descentlab.training.work import complete
from tests.live.tab import Tab

SMALL = Experiment(samples=60, batch_size=16, epochs=3, hidden=(6, 5), learning_rate=0.05)


def trained(experiment):
    run = Run(experiment)
    run.finish()
    return run.parameters


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_no_momentum_is_plain_descent(optimizer):
    still = SMALL.replace(optimizer=optimizer, momentum=0)
    np.testing.assert_array_equal(trained(still), trained(SMALL))


@pytest.mark.parametrize("shuffle", [True, False])
def test_a_stack_of_momenta_and_scales_ends_as_its_runs_do_alone(shuffle):
    base = SMALL.replace(optimizer="nesterov", l1=0.01, shuffle=shuffle)
    runs = [base, base.replace(momentum=0.5, seed=1), base.replace(init_scale=3)]
    stack = TrainingStack(runs, make_dataset(base))
    stack.advance(100)
    np.testing.assert_allclose(stack.parameters, [trained(run) for run in runs], atol=1e-12)


def test_the_starting_scale_multiplies_the_same_draws():
    scaled, plain = Run(SMALL.replace(init_scale=4)), Run(SMALL)
    np.testing.assert_array_equal(scaled.parameters, 4 * plain.parameters)


def test_without_shuffling_every_epoch_takes_the_rows_in_order():
    experiment = SMALL.replace(shuffle="false")
    stepper = Stepper(experiment, make_dataset(experiment))
    for number, first in [(1, 0), (2, 16), (4, 0), (8, 16)]:
        assert complete(stepper.update(number)).rows.tolist() == list(range(first, first + 16))


def test_each_layer_drops_its_own_share():
    experiment = Experiment(samples=2000, batch_size="full", hidden=(8, 8, 8), dropout="0.5,0,0.2")
    trainer = Trainer(experiment, make_dataset(experiment))
    trainer.advance(1)
    masks = [layer.mask for layer in trainer.passes.layers]
    assert [np.mean(mask == 0) for mask in masks] == pytest.approx([0.5, 0, 0.2], abs=0.02)
    assert [mask.max() for mask in masks] == [2, 1, 1.25]


def test_dropout_by_layer_follows_the_layers_and_survives_a_link():
    layered = SMALL.replace(dropout=(0, 0.5))
    assert SMALL.replace(dropout="0.2, 0.2") == SMALL.replace(dropout=0.2)
    assert adjust(layered, hidden=(4, 4, 4)).dropout == (0, 0.5, 0.5)
    assert adjust(layered, hidden=()).dropout == adjust(layered, hidden=(4,)).dropout == 0
    later = adjust(continue_from(layered, 45, 2), dropout=(0.3, 0.1))
    assert (later.dropout, latest(later).dropout) == ((0, 0.5), (0.3, 0.1))
    assert from_query(to_query(later)) == later
    assert read_values(SMALL, "dropout", "0,0.5; 0.5,0; 0.1", 8) == [(0, 0.5), (0.5, 0), 0.1]


@pytest.mark.parametrize("dropout", ["0,5", "0.1,0.2,0.3", "", 1, [True, False], "nan", {}])
def test_a_wrong_dropout_is_refused_by_name(dropout):
    with pytest.raises(InputError, match=r"^dropout must be .*one for each"):
        SMALL.replace(dropout=dropout)


def test_the_page_offers_a_dropout_for_each_layer():
    tab = Tab(epochs=2)
    tab.press("A dropout for each layer")
    tab.set("dropout-2", 0.5)
    assert tab.query["dropout"] == "0,0.5"
    tab = tab.reloaded()
    tab.set("dropout-1", 0.5)
    assert tab.query["dropout"] == "0.5" and "dropout-2" in tab.nodes
    tab.set("dropout-by-layer", "false")
    assert "dropout" in tab.nodes and not tab.alerts
