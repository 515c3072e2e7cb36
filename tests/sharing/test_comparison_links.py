from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import Experiment, InputError, Sweep
from descentlab.compare.comparison import READY_RACES, READY_SWEEPS, Comparison, usual
from descentlab.data.catalogue import DATASETS
from descentlab.sharing.comparison_links import from_query, to_query

SAVED = Path(__file__).parents[1] / "fixtures" / "v1" / "compare-links.txt"


def opened(query):
    return from_query(dict(parse_qsl(query, keep_blank_values=True)))


def test_the_saved_links_open_to_the_same_comparisons():
    race, pinned, sweep = (opened(urlsplit(link).query) for link in SAVED.read_text().split())
    moons = {"dataset": "moons", "samples": 100, "noise": 0.2, "hidden": (8, 8), "epochs": 20}
    sgd = Experiment(**moons, learning_rate=0.03, batch_size=10)
    adam = sgd.replace(optimizer="adam", learning_rate=0.01)
    assert race.racers == {"SGD": sgd, "Adam": adam}
    assert pinned.pins == (sgd, adam.replace(hidden=(4,)))
    assert (sweep.mode, sweep.measure) == ("sweep", "train_score")
    cells = Sweep(sweep.base, seeds=sweep.seeds, new_data=sweep.new_data, **dict(sweep.swept))
    assert cells.axes == {"learning_rate": [0.01, 0.032, 0.1, 0.32, 1], "hidden": [(2,), (4, 4)]}
    last = sgd.replace(learning_rate=1, hidden=(4, 4), seed=1, data_seed=1)
    assert (cells.runs, cells.experiment_at((4, 1), 1)) == (20, last)


experiments = st.builds(
    Experiment,
    dataset=st.sampled_from([name for name in DATASETS if name != "table"]),
    hidden=st.sampled_from([None, (3,), (2, 5)]),
    activation=st.sampled_from(["tanh", "relu"]),
    l2=st.floats(0, 1),
    changes=st.sampled_from([(), [{"step": 3, "settings": {"l1": 0.1}}]]),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(experiments, max_size=8, unique=True))
def test_pins_survive_their_link(pins):
    comparison = Comparison(mode="pinned", pins=tuple(pins))
    assert opened(urlencode(to_query(comparison))) == comparison


def test_ready_made_comparisons_survive_their_links():
    base = Experiment(dataset="spiral")
    races = [Comparison(base, raced=usual(base, name)) for name in READY_RACES]
    for comparison in [*races, *map(Comparison(base, "sweep").ready_made, READY_SWEEPS)]:
        assert opened(urlencode(to_query(comparison))) == comparison


def test_a_link_can_give_optimisers_one_rate_even_if_it_is_the_default():
    for query in ("vary=optimizer&same_rate=true", "vary=optimizer&learning_rate=0.03"):
        comparison = opened(urlencode(to_query(opened(query))))
        assert {racer.learning_rate for racer in comparison.racers.values()} == {0.03}


def test_a_race_link_leaves_the_pins_alone():
    earlier = Comparison().pinned(Experiment(seed=4))
    assert from_query({"vary": "hidden"}, earlier).pins == earlier.pins


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("mode=duel", "mode must be one of race, pinned, sweep"),
        ("vary=colour", "vary must be one of learning_rate"),
        ("values=1,2", "vary must be one of"),
        ("vary=hidden&values=1,999", "hidden must be 0 to 8 layers"),
        ("vary=seed&values=1 to 9", "1 to 8 values"),
        ("mode=race&vary=l1&vary2=l2", "a race varies one setting"),
        ("vary=l2&vary2=l2", "two settings must differ"),
        ("mode=sweep&seeds=many", "seeds must be a whole number"),
        ("mode=sweep&new_data=2", "new_data must be true or false"),
        ("mode=sweep&measure=joy", "measure must be one of train_loss"),
        ("same_rate=maybe", "same_rate must be true or false"),
        ("mode=sweep&own=3", "own must be a JSON object"),
        ("runs=[1]", "runs must be a list"),
        ('runs=[{"epochs":0}]', "epochs must be a whole number"),
        ("epoch=3", "did you mean epochs"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(query, cause):
    with pytest.raises(InputError, match=cause):
        opened(query)
