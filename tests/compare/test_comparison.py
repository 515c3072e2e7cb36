from dataclasses import replace

import pytest

from descentlab import Experiment
from descentlab.compare.comparison import Comparison
from descentlab.sharing.comparison_links import from_query, to_query

OWN = Experiment(dataset="spiral", epochs=7)
EXAMPLE = Comparison(OWN, "sweep").ready_made("Weight error by rows")


@pytest.mark.parametrize("start", [EXAMPLE, from_query(to_query(EXAMPLE))])
def test_a_ready_made_sweeps_own_experiment_lasts_only_as_long_as_that_sweep(start):
    assert start.sweep().experiment.dataset == "linear"
    for later in (start.ready_made("Rate × batch size"), start.varying("dropout")):
        sweep = later.sweep()
        assert (sweep.experiment, sweep.seeds, sweep.new_data) == (OWN, 3, False)
    race = start.moved(start.base, "race")
    assert {racer.dataset for racer in race.racers.values()} == {"spiral"}
    assert race.moved(race.base, "sweep") == start
    assert start.moved(Experiment(dataset="xor"), "sweep").experiment.dataset == "xor"


def test_a_ready_made_sweep_can_be_adjusted_without_touching_the_visitors_experiment():
    edited = EXAMPLE.with_values("10, 100").varying("correlation", axis=1)
    edited = edited.with_shared(edited.experiment.replace(noise=1))
    assert (edited.experiment.dataset, edited.experiment.noise, edited.base) == ("linear", 1, OWN)
    assert edited.varied == ["samples", "correlation"]
    assert edited.varying("", axis=1).varied == ["samples"]


@pytest.mark.parametrize("start", [EXAMPLE, EXAMPLE.varying("l2", 1), Comparison(OWN)])
def test_every_setting_on_offer_can_be_chosen(start):
    for axis in range(2 if start.mode == "sweep" else 1):
        for setting in start.offered(axis):
            assert start.varying(setting, axis).varied[axis] == setting


def test_a_rate_that_is_set_in_the_comparison_is_shared_even_if_it_is_the_default():
    def rates(comparison):
        return {racer.learning_rate for racer in comparison.racers.values()}

    race = Comparison().varying("optimizer")
    assert race.shares_rate is False and len(rates(race)) > 1
    for rate in (0.1, 0.03):
        race = race.with_shared(race.experiment.replace(learning_rate=rate))
        assert race.shares_rate and rates(race) == {rate}
    assert race.subject.endswith("Every optimiser has the learning rate 0.03.")
    assert len(rates(replace(race, same_rate=False))) > 1
    assert race.varying("l2").shares_rate is None
