"""Any experiment, link or file trains to finite numbers, diverges, or is refused with its cause."""

import json
from collections import Counter

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from descentlab import InputError, Run
from descentlab.experiment import editing
from descentlab.experiment.experiment import SETTINGS, parse
from descentlab.sharing.files import read_experiment, write_experiment
from descentlab.sharing.links import from_query, to_query
from tests import strategies
from tests.live.tab import Tab

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=6,
)
TYPED = st.text(max_size=12) | st.sampled_from(
    ["", "nan", "inf", "-1", "1e400", "8,,8", "[", "{}", "[[1]]", '"', "a\nb", "0", "1,5", "١"]
)


OUTCOMES = Counter()


def opened(read, source):
    """The run, or None after a refusal that names a field."""
    try:
        run = Run(read(source))
    except InputError as error:
        message = str(error)
        assert "\n" not in message and len(message) < 1200
        assert any(word in message for word in (*SETTINGS, "setting", "preset", "v must"))
        OUTCOMES["refused"] += 1
        return None
    OUTCOMES["opened"] += 1
    return run


def opens_at_least(share):
    """A property of the runs that open says nothing if they are all refused."""

    def checked(test):
        def counting():
            OUTCOMES.clear()
            test()
            assert OUTCOMES["opened"] >= max(1, share * OUTCOMES.total())

        return counting

    return checked


@opens_at_least(0.5)
@settings(max_examples=100)
@given(strategies.fields())
def test_an_experiment_trains_or_diverges_and_a_lab_plays_every_view_of_it(fields):
    run = opened(parse, fields)
    if run is None:
        return
    run.finish()
    result = json.loads(json.dumps(run.report(), allow_nan=False))
    assert np.isfinite(run.parameters).all()
    if result["status"] == "finished":
        assert all(row["train_loss"] is not None for row in result["history"])
    else:
        assert result["status"] == "diverged" and result["message"]

    tab = Tab(**to_query(run.experiment))
    assert not tab.alerts
    tab.watch_to_the_end()
    assert tab.batches[-1]["end"]["status"] == result["status"]
    assert (tab.frames[-1, -run.network.size :] == run.parameters.astype("f4")).all()
    for view in tab.parts[tab.batches[-1]["show"]]["views"]:
        tab.tell(kind="view", options={"view": view, "truth": True})
        assert tab.batches[-1]["options"]["view"] == view and tab.batches[-1]["panels"]


@opens_at_least(0.5)
@settings(max_examples=150)
@given(strategies.fields())
def test_links_and_files_give_back_the_same_experiment(fields):
    if run := opened(parse, fields):
        assert from_query(to_query(run.experiment)) == run.experiment
        assert read_experiment(write_experiment(run.experiment).encode()) == run.experiment


@opens_at_least(0.05)
@settings(max_examples=400)
@given(
    st.sampled_from(["moons", "linear", "iris"]),
    st.sampled_from([*SETTINGS, "preset", "v", "lr"]),
    TYPED,
)
def test_a_mangled_link_opens_or_is_refused_with_its_cause(dataset, name, text):
    if run := opened(from_query, {"dataset": dataset, name: text}):
        assert np.isfinite(run.metrics["train_loss"])


@opens_at_least(0.05)
@settings(max_examples=400)
@given(st.sampled_from(["moons", "linear", "table"]), st.sampled_from(list(SETTINGS)), JSON)
def test_a_mangled_file_opens_or_is_refused_with_its_cause(dataset, name, value):
    document = {"experiment": {"dataset": dataset, name: value}}
    if run := opened(read_experiment, json.dumps(document).encode()):
        assert np.isfinite(run.metrics["train_loss"])


@opens_at_least(0.5)
@settings(max_examples=300)
@given(strategies.fields(), strategies.one_of("dataset"), strategies.one_of("optimizer"))
def test_the_dataset_and_optimiser_can_always_be_changed(fields, dataset, optimizer):
    if (run := opened(parse, fields)) and dataset != "table":
        # A handful of rows may leave more classes none to validate on, which is rightly refused.
        assume(not (run.experiment.validation_share and run.dataset.rows < 20))
        assert Run(editing.adjust(run.experiment, dataset=dataset)).experiment.dataset == dataset
        changed = editing.latest(editing.adjust(run.experiment, optimizer=optimizer))
        assert changed.optimizer == optimizer
        assert (changed.hidden, changed.samples) == (run.experiment.hidden, run.experiment.samples)
