import numpy as np
import pytest

from descentlab import Experiment, InputError, Run
from descentlab.compare import race
from descentlab.compare.comparison import Comparison, Varied

BASE = Experiment(samples=40, epochs=3)


def test_racers_share_their_rows_starting_weights_and_order():
    racers = race.varied(BASE, "batch_size", "2, 5")
    assert list(racers) == ["batch size 2", "batch size 5"]
    runs = [Run(experiment) for experiment in racers.values()]
    np.testing.assert_array_equal(*(run.dataset.x for run in runs))
    np.testing.assert_array_equal(*(run.parameters for run in runs))
    trainers = [run.trainer_near(0) for run in runs]
    for trainer in trainers:
        trainer.advance(trainer.plan.steps)
    np.testing.assert_array_equal(*(trainer.order for trainer in trainers))


def test_pinned_runs_are_named_for_what_tells_them_apart():
    pins = [BASE, BASE.replace(optimizer="adam", learning_rate=0.01), BASE.replace(l2=0.1)]
    assert list(race.named(pins)) == [
        "1. SGD, L2 penalty 0",
        "2. Adam, L2 penalty 0",
        "3. SGD, L2 penalty 0.1",
    ]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"l2": 1}, "Same data, starting weights"),
        ({"hidden": 2}, "Same data, seed"),
        ({"features": "x1"}, "Same data, seed"),
        ({"seed": 1}, "The seeds differ"),
        ({"noise": 1}, "its own data (noise)"),
        ({"dataset": "xor", "noise": 1}, "its own data (dataset)"),
    ],
)
def test_the_race_says_what_its_runs_share(fields, said):
    assert said in race.fairness([BASE, BASE.replace(**fields)])


def test_a_race_of_losses_says_that_they_cannot_be_compared():
    racers = race.varied(Experiment(dataset="linear"), "loss", "squared, huber")
    assert "compare the runs by R²" in race.fairness(list(racers.values()))


def test_the_table_has_only_the_settings_that_differ_and_then_the_results():
    base = Experiment(dataset="linear", batch_size="full", test_share=0, epochs=100)
    runs = [Run(base.replace(learning_rate=rate)) for rate in (0.5, 50)]
    assert list(race.table(["a", "b"], runs, ended=False)) == ["Run", "Learning rate", "Result"]
    for run in runs:
        run.finish()
    table = race.table(["a", "b"], runs, ended=True)
    assert list(table) == ["Run", "Learning rate", "Training loss", "Training R²", "Diverged"]
    data = runs[0].dataset
    (squares,) = np.linalg.lstsq(data.x, data.y)[1]
    assert table["Training loss"] == [f"{squares / 2 / data.rows:.4g}", "–"]
    assert table["Diverged"][1].startswith("in epoch")


def test_pins_are_distinct_and_limited():
    comparison = Comparison().pinned(BASE).pinned(BASE)
    assert (comparison.mode, comparison.pins) == ("pinned", (BASE,))
    for seed in range(1, 8):
        comparison = comparison.pinned(BASE.replace(seed=seed))
    with pytest.raises(InputError, match="at most 8"):
        comparison.pinned(BASE.replace(seed=8))
    assert BASE not in comparison.unpinned(BASE).pins


def test_a_list_survives_a_new_base_unless_it_no_longer_fits():
    comparison = Comparison(raced=Varied("dropout", "0, 0.2"))
    assert comparison.moved(Experiment(dataset="xor"), "race").raced == comparison.raced
    assert comparison.moved(Experiment(dataset="iris"), "race").raced.setting == "learning_rate"


def test_the_winner_has_the_lowest_test_loss_and_other_data_has_none():
    def outcome(name, values, **settings):
        racers = race.varied(Experiment(dataset="linear", epochs=3, **settings), name, values)
        runs = [Run(experiment) for experiment in racers.values()]
        for run in runs:
            run.finish()
        return race.winners(list(racers), runs)

    assert outcome("learning_rate", "0.0001, 0.03, 50")[0] == ["learning rate 0.03"]
    assert outcome("learning_rate", "50, 60") == ([], "Every run diverged.")
    assert "test R²" in outcome("loss", "squared, huber")[1]
    assert "training loss" in outcome("batch_size", "5, 10", test_share=0)[1]
    assert "validation loss" in outcome("batch_size", "5, 10", validation_share=0.2)[1]
    assert outcome("noise", "0.1, 1") == ([], "")
