import pytest

from descentlab import Experiment, Run
from descentlab.figures.stepping.stages import stage_names
from tests import calculator
from tests.live.tab import Tab

PAGE, SMALL = "step-by-step", {"samples": 40, "epochs": 20, "hidden": "3"}


def results(tab, key="workings"):
    return {line.name: float(line.result) for line in calculator.lines(tab.nodes[key]["html"])}


def test_a_newcomer_gets_the_worked_example_and_each_run_keeps_its_place():
    tab = Tab()
    experiment = tab.query
    tab.watch_to_the_end()
    tab.go_to(PAGE)
    tab.press("Next")
    assert tab.query["worked"] == "1" and results(tab)["z-1-1-1"] == 0.7
    assert results(tab.reloaded()) == results(tab)
    tab.press("Your run")
    assert tab.query == experiment | {"update": "1", "stage": "minibatch"}
    tab.press("Worked example")
    assert tab.query["stage"] == "forward"


@pytest.mark.parametrize(
    "fields", [SMALL, {"dataset": "linear", "learning_rate": 3}, {"dataset": "digits", "epochs": 1}]
)
def test_it_opens_on_the_first_update_unless_the_playground_was_paused(fields):
    tab = Tab(**fields)
    for tick, playing, update in ((2, True, "1"), (2, False, "3"), (10**12, False, "1")):
        tab.batches.clear()
        tab.watch_to(tick, playing)
        tab.go_to(PAGE)
        assert tab.query["update"] == update and "worked" not in tab.query
        tab.go_to("")


def test_the_choices_are_in_the_link_and_outlive_a_reload_and_back():
    tab = Tab(PAGE, **SMALL, update=5, stage="gradient-2")
    assert tab.nodes["where"]["text"] == "of 60: epoch 2, batch 2 of 3"
    tab.press("Chain rule")
    tab.set("example", 4)
    tab.set("diagram", "edge-1-3-2")
    tab.set("weight-source", 3)
    tab.set("workings", "delta-2-1-4")
    chosen = {"stage": "chain-rule", "example": "4", "weight": "1-3-3", "number": "delta-2-1-4"}
    assert chosen.items() <= tab.query.items()
    assert tab.reloaded().nodes["number"] == tab.nodes["number"]
    tab.set("number", "p-1-4")
    assert list(results(tab, "number")) == ["p-1-4"]
    tab.back()
    assert list(results(tab, "number")) == ["delta-2-1-4"]
    tab.press("Close")
    assert "number" not in tab.nodes and "number" not in tab.query


def test_quick_steps_all_count_and_every_stage_has_its_code():
    tab = Tab(PAGE, **SMALL)
    names = stage_names(Experiment(**SMALL))
    tab.at_once(*[{"kind": "control", "key": "next"}] * (2 * len(names) + 1))
    assert (tab.query["update"], tab.query["stage"]) == ("3", "forward")
    tab.press("NumPy code")
    for position in range(len(names)):
        tab.set(f"stage-{position}")
        assert "<pre" in tab.nodes["workings"]["html"]


def test_a_far_update_is_the_runs_own_and_one_past_the_end_is_the_last():
    tab, run = Tab(PAGE, stage="update", epochs=50), Run(Experiment(epochs=50))
    tab.set("update", "1,000,000")
    run.finish()
    assert tab.query["update"] == str(run.step) and tab.nodes["next"]["disabled"]
    assert results(tab)["new-1-1-1"] == pytest.approx(run.parameters[0], 1e-4)
    tab.set("update", "0")
    assert "whole number from 1" in tab.alerts[0]


def test_a_diverging_run_stops_at_its_last_sound_update():
    fields = {"dataset": "linear", "learning_rate": 3}
    tab, run = Tab(PAGE, **fields, update=500), Run(Experiment(**fields))
    run.finish()
    assert tab.nodes["update"]["value"] == str(run.step) and "diverges" in tab.alerts[0]
    steep = {"true_weights": "1,0", "scale_ratio": 1000, "init": "large", "learning_rate": 1000}
    assert "first update" in Tab(PAGE, **fields | steep).alerts[0]


def test_choices_beyond_this_update_fall_on_the_nearest():
    tab = Tab(PAGE, **SMALL, stage="forward", example=99, weight="9-9-9", number="z-7-1-1")
    keys = ("example", "weight-layer", "weight-unit", "weight-source")
    assert [tab.nodes[key]["value"] for key in keys] == ["10", "2", "2", "4"]
    assert not tab.alerts and "number" not in tab.nodes


@pytest.mark.parametrize("key", ["update", "stage", "example", "weight", "number", "worked"])
def test_a_bad_link_names_its_fault(key):
    tab = Tab(PAGE, **{key: "-1"})
    assert f"{key} must be" in tab.alerts[0]
    tab.press("Start afresh")
    assert "workings" in tab.nodes


def test_a_click_that_arrives_with_the_move_to_the_page_counts():
    tab = Tab(**SMALL)
    tab.at_once({"kind": "open", "page": PAGE}, {"kind": "control", "key": "next"})
    assert tab.query["stage"] == "forward"
