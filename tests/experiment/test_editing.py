import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.experiment import editing


def test_chosen_settings_stay_and_defaults_follow_the_dataset():
    moved = editing.adjust(Experiment(hidden=(5,), l2=0.01, noise=0.5), dataset="spiral")
    assert moved == Experiment(dataset="spiral", hidden=(5,), l2=0.01)
    assert editing.adjust(moved, dataset="linear") == Experiment(dataset="linear")


def test_features_and_samples_stay_between_datasets_that_offer_them():
    chosen = {"features": "x1^2,x2^2", "samples": 50}
    moved = editing.adjust(Experiment(dataset="circles", **chosen), dataset="xor")
    assert moved == Experiment(dataset="xor", **chosen)


def test_a_chosen_learning_rate_survives_a_change_of_optimiser():
    assert editing.adjust(Experiment(), optimizer="adam").learning_rate == 0.01
    assert editing.adjust(Experiment(learning_rate=0.5), optimizer="adam").learning_rate == 0.5


def test_true_weights_and_activations_follow_their_counts():
    wider = editing.adjust(Experiment(dataset="linear", true_weights=(7, 8)), inputs=3)
    assert wider.true_weights == (7, 8, 1.5)
    assert editing.adjust(wider, true_weights="1").inputs == 1
    deeper = editing.adjust(Experiment(activation="tanh,relu"), hidden="4,4,4")
    assert deeper.activations == ("tanh", "relu", "relu")


def test_continuing_keeps_the_past_and_changes_the_future():
    start = Experiment(epochs=6, schedule="cosine")
    branched = editing.adjust(editing.continue_from(start, 300, 45), learning_rate=1, epochs=9)
    assert editing.shared_steps(start, branched) == 45
    old, new = Run(start), Run(branched)
    for run in (old, new):
        run.advance(45)
    assert (old.parameters == new.parameters).all()
    for run in (old, new):
        run.advance(1)
    assert not np.allclose(old.parameters, new.parameters)
    assert new.plan.epochs == 9


def test_a_finished_run_gets_more_epochs_to_go_on_with():
    assert Run(editing.continue_from(Experiment(epochs=4), 300, 120)).plan.epochs == 8


def test_a_branch_that_skips_ahead_is_the_same_run():
    start = Experiment(epochs=100, optimizer="adam")
    branched = editing.adjust(editing.continue_from(start, 300, 2000, (0, 1, 2, 3.0)), dropout=0.2)
    old, skipped, whole = Run(start), Run(branched), Run(branched)
    old.finish()
    skipped.take_over(old, 2000)
    assert 0 < skipped.step < 2000
    for run in (skipped, whole):
        run.finish()
    assert skipped.history.equals(whole.history)


def test_a_setting_changed_before_the_first_update_can_be_changed_again():
    change = {"step": 0, "settings": {"optimizer": "momentum"}, "weights": [[0, 0, 0, 2.0]]}
    edited = editing.adjust(Experiment(changes=[change]), optimizer="adam")
    assert editing.latest(edited).optimizer == "adam"
    assert edited.changes[0].weights == ((0, 0, 0, 2.0),)


def test_a_rate_chosen_for_one_optimiser_does_not_reach_another_datasets():
    chosen = Experiment(learning_rate=3)
    assert editing.adjust(chosen, dataset="spiral") == Experiment(dataset="spiral")
    assert editing.adjust(chosen, dataset="xor").learning_rate == 3
    for_adam = Experiment(dataset="spiral", learning_rate=0.001)
    assert editing.adjust(for_adam, dataset="moons") == Experiment()
    both = Experiment(optimizer="momentum", learning_rate=0.2)
    moved = editing.adjust(both, dataset="spiral")
    assert (moved.optimizer, moved.learning_rate) == ("momentum", 0.2)


@pytest.mark.parametrize("step", [0, 50, 124])
def test_weights_set_by_hand_stay_when_a_point_is_added_or_removed(step):
    start = editing.add_point(Experiment(epochs=4), (9, 9, 1))  # 31 updates an epoch, not 30
    edited = editing.continue_from(start, 301, step, (0, 1, 2, 3.0))
    added = editing.add_point(edited, (0.5, 0.5, 0))
    removed = editing.remove_point(edited, Run(edited).dataset, (9, 9), (0.1, 0.1))
    assert (len(added.added), len(removed.added)) == (2, 0)
    for experiment, at in ((added, step), (removed, min(step, 120))):
        run = Run(experiment)
        run.advance(at)
        assert run.weights[0][1, 2] == 3.0
