import csv
import io

from descentlab import Experiment, Run
from descentlab.sharing import links
from tests.live.tab import Tab, finish_sweep

SMALL = {"samples": 40, "epochs": 10, "hidden": "3"}


def test_pins_outlive_a_reload_in_any_mode():
    tab = Tab(**SMALL)
    tab.press("Pin")
    tab.set("activation", "relu")
    tab.press("Pin")
    tab.go_to("compare")
    tab.set("mode", "race")
    tab = tab.reloaded()
    tab.set("mode", "pinned")
    assert dict(tab.nodes["race-table"]["columns"])["Activation"] == ["tanh", "ReLU"]


def test_a_race_is_found_where_it_was_left():
    tab = Tab("compare", **SMALL)
    tab.watch_to(12, playing=False)
    tab.go_to("lessons")
    tab.go_to("compare")
    assert (tab.start["tick"], tab.start["playing"]) == (12, False)
    tab.watch_to_the_end()
    results = tab.nodes["race-table"]
    tab.go_to("")
    tab.back()
    assert tab.nodes["race-table"] == results and not tab.start["playing"]


def test_a_races_table_has_the_results_of_lone_runs():
    tab = Tab("compare", vary="learning_rate", values="0.1, 1", **SMALL)
    tab.watch_to_the_end()
    runs = [Run(Experiment(**SMALL, learning_rate=rate)) for rate in (0.1, 1)]
    for run in runs:
        run.finish()
    losses = dict(tab.nodes["race-table"]["columns"])["Training loss"]
    assert losses == [f"{run.metrics['train_loss']:.4g}" for run in runs]


def test_a_list_that_is_refused_stays_in_its_box():
    tab = Tab("compare", **SMALL)
    before = tab.query
    tab.set("values-1", "0.1, fast")
    assert tab.nodes["values-1"]["value"] == "0.1, fast" and tab.alerts and tab.query == before


def test_a_sweep_trains_only_when_asked_and_a_mark_opens_its_run():
    tab = Tab("compare", mode="sweep", vary="learning_rate", values="0.1, 1", seeds=2, **SMALL)
    assert tab.nodes["sweep"]["done"] == 0 and tab.lab.urgency is None
    finish_sweep(tab)
    tab.press("Results as CSV")
    last = list(csv.DictReader(io.StringIO(tab.downloads["sweep.csv"])))[-1]
    tab.set("sweep", f"{tab.nodes['sweep']['id']},1,1")
    run = Run(links.from_query(tab.query))
    run.finish()
    assert tab.page == "" and abs(run.metrics["test_loss"] - float(last["test_loss"])) < 1e-12
    tab.back()
    assert tab.nodes["sweep"]["status"] == "finished"


def test_a_ready_made_example_leaves_later_sweeps_on_the_visitors_own_experiment():
    tab = Tab("compare", mode="sweep", **SMALL)
    tab.press("Weight error by rows")
    assert tab.query["dataset"] == "linear"
    tab = tab.reloaded()
    tab.press("Rate × batch size")
    assert (tab.query["dataset"], tab.query["samples"]) == ("moons", "40")
