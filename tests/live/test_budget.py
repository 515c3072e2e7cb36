"""One budget for every page: what is refused, in which words, and what is let go."""

import gc
import re
import tracemalloc
import weakref

import numpy as np
import pytest

from descentlab import Experiment, InputError, Run
from descentlab.analysis.predictions import predictions
from descentlab.figures.frames import FrameEncoder
from descentlab.lessons.budget import check_budget
from descentlab.live.state import LabState
from descentlab.training import budget
from tests.live.tab import Tab

ROWS = {"dataset": "linear", "samples": 100_000, "inputs": 50}
BATCH = {"samples": 100_000, "hidden": "128,128", "batch_size": "full"}
RATES = {"vary": "learning_rate", "values": "0.001 to 0.01 in 8"}
MEDIUM = {"dataset": "linear", "samples": 20_000, "inputs": 40, "epochs": 1, "batch_size": 256}


@pytest.mark.parametrize(
    ("page", "query", "cause"),
    [
        ("", BATCH, "batch_size must be at most"),
        ("compare", BATCH | RATES, "batch_size must be at most"),
        ("compare", BATCH | RATES | {"mode": "sweep"}, "batch_size must be at most"),
        ("compare", ROWS | {"vary": "noise", "values": "0.1 to 1 in 8"}, "samples must be at most"),
    ],
)
def test_a_link_that_needs_too_much_is_refused_before_anything_is_made(page, query, cause):
    Tab(page)
    tracemalloc.start()
    try:
        (alert,) = Tab(page, **query).alerts
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()
    assert cause in alert and "300 MB" in alert


@pytest.mark.parametrize("fields", [BATCH, BATCH | {"hidden": "16,16", "dropout": 0.5}])
def test_the_batch_size_that_a_refusal_names_is_allowed_and_a_tenth_more_is_not(fields):
    state = LabState()
    with pytest.raises(InputError) as refusal:
        state.admit([Experiment(**fields)])
    most = re.match(r"Batch size must be at most ([\d,]+)", refusal.value.on_screen)[1]
    most = int(most.replace(",", ""))
    state.admit([Experiment(**fields | {"batch_size": most})])
    with pytest.raises(InputError):
        state.admit([Experiment(**fields | {"batch_size": int(1.1 * most) + 1})])


@pytest.mark.parametrize("hidden", [(), (4,), (8, 8), (128,), (128,) * 8])
@pytest.mark.parametrize("rows", [ROWS, {"dataset": "spiral", "samples": 100_000, "classes": 5}])
def test_what_the_first_release_allowed_in_a_batch_is_still_allowed(hidden, rows):
    batch = 500_000 // (sum(hidden) + rows.get("classes", 1))
    layers = {"model": "network", "hidden": hidden, "dropout": 0.1} if hidden else {}
    LabState().admit([Experiment(**rows, **layers, batch_size=batch)])


def test_rows_that_do_not_fit_are_refused_by_their_number():
    wide = budget.Shape(rows=100_000, train_rows=75_000, inputs=200, features=200, outputs=1)
    with pytest.raises(
        InputError, match=r"samples must be at most [34]\d,000 for a model of 200-1"
    ):
        budget.Request([(Experiment(**ROWS), wide)], budget.ON_SCREEN).check()


def test_races_of_eight_are_allowed_on_the_most_rows_and_with_the_largest_network():
    for base in (Experiment(**ROWS), Experiment(hidden=(128,) * 8)):
        LabState().admit([base.replace(seed=seed) for seed in range(8)])


def test_a_refused_change_to_a_sweep_stays_beside_its_control():
    tab = Tab("compare", mode="sweep", vary="batch_size", values="8, 16", **BATCH)
    before = tab.query
    tab.set("values-1", "8, full")
    assert tab.alerts[0].startswith("Batch size must be at most") and tab.query == before


def test_a_lesson_is_held_to_the_same_budget():
    with pytest.raises(InputError, match="batch_size must be at most"):
        check_budget(Experiment(**BATCH, epochs=1), None)


def test_a_race_shares_its_rows_and_takes_no_more_than_was_estimated():
    Tab("compare")
    tracemalloc.start()
    try:
        tab = Tab("compare", **MEDIUM | RATES)
        tab.watch_to_the_end()
        tab.watch_to(5)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    runs = tab.lab.screen.display.stream.runs
    assert len(runs) == 8 and len({id(run.dataset) for run in runs}) == 1
    request = tab.lab.state.request([run.experiment for run in runs], budget.ON_SCREEN)
    assert peak < request.size() and peak < 8 * runs[0].dataset.x.nbytes


def test_a_batch_of_frames_is_bounded_whatever_is_asked_for():
    tab = Tab(samples=4, hidden="128,128,128", epochs=2000)
    tab.tell(kind="frames", start=0, count=1000, flowing=False)
    assert max(batch["numbers"].nbytes for batch in tab.batches) < 2.1e6


@pytest.mark.parametrize("page", ["", "compare"])
@pytest.mark.parametrize(
    "leave", [lambda t: t.lab.disconnect(), lambda t: t.set("samples", 19_000)]
)
def test_large_rows_go_when_they_are_replaced_or_the_visitor_leaves(page, leave):
    gc.disable()  # they must not wait for a collection
    try:
        tab = Tab(page, **MEDIUM)
        rows = weakref.ref(tab.lab.screen.display.stream.runs[0].dataset)
        leave(tab)
        assert rows() is None
    finally:
        gc.enable()


def test_turning_to_another_page_ends_all_work_and_drops_what_the_page_kept():
    tab = Tab("take-it-home")
    state = tab.lab.state
    state.jobs.start("history", state.start_run(Experiment(epochs=100_000)).to_the_end())
    state.kept["scripts"] = state.lasting["uploads"] = None, object()
    tab.go_to("your-data")
    assert "history" not in state.jobs and not state.kept and state.lasting


def test_too_many_probabilities_give_way_to_that_of_the_predicted_class():
    x = np.random.RandomState(0).randn(200, 2)
    run = Run.from_arrays(x, np.arange(200) % 9, task="classification", epochs=2)
    run.finish()
    whole, brief = predictions(run).to_pandas(), predictions(run, most=1000).to_pandas()
    assert (brief["probability"] == whole.filter(like="probability of").max(axis=1)).all()
    assert brief.filter(like="predicted").equals(whole.filter(like="predicted"))


def test_a_crowds_quick_frames_agree_to_more_digits_than_are_shown():
    run = Run(Experiment(epochs=20))
    run.finish()
    lane, arguments = FrameEncoder(run), ([run.step], run.parameters[None])
    np.testing.assert_allclose(lane.frames(*arguments, quick=True), lane.frames(*arguments), 1e-5)


def test_step_by_step_names_a_batch_small_enough_for_all_that_it_keeps():
    large = {"hidden": "128,128", "dropout": 0.1, "samples": 8000, "batch_size": "full"}
    assert not Tab(**large).alerts
    (refusal,) = Tab("step-by-step", **large).alerts
    most = re.search(r"batch_size must be at most ([\d,]+)", refusal)[1].replace(",", "")
    tracemalloc.start()
    tab = Tab("step-by-step", **large | {"batch_size": most}, stage="gradient-1", update=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not tab.alerts and peak < budget.SHARE


@pytest.mark.parametrize("page", ["step-by-step", "compare"])
def test_a_run_too_large_for_another_page_is_named_by_its_label_and_kept(page):
    tab = Tab(hidden="128,128", dropout=0.1, samples=8000, batch_size="full")
    before = tab.query
    tab.go_to(page)
    assert tab.alerts[0].startswith("Batch size must be at most")
    tab.set("to-playground")
    assert not tab.alerts and (tab.page, tab.query) == ("", before)
