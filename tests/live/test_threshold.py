"""The threshold moves under a run, which is never trained again for it."""

import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.lessons.files import pack
from descentlab.lessons.lesson import Lesson
from descentlab.training.trainer import Trainer
from tests.live.tab import Tab

CANCER = {"dataset": "breast_cancer", "epochs": 5}


@pytest.fixture
def forbid_training(monkeypatch):
    return lambda: monkeypatch.setattr(Trainer, "update", lambda *_: pytest.fail("it trained"))


def shown(tab, column):
    return tab.frames[-1, tab.parts[tab.batches[-1]["show"]]["lanes"][0]["columns"][column]]


def panels(tab):
    return {(spec := tab.parts[one["part"]])["kind"]: spec for one in tab.batches[-1]["panels"]}


def test_a_moved_threshold_keeps_the_run_and_is_in_the_link(forbid_training):
    wanted = Run(Experiment(**CANCER, threshold=0.1))
    wanted.finish()
    tab = Tab(**CANCER, view="threshold")
    tab.watch_to_the_end()
    run, before = tab.playhead["run"], len(tab.batches)
    forbid_training()
    tab.set("threshold", 0.3, held=True)
    tab.set("threshold", 0.3)
    tab.click("set-threshold", point=[0.1])
    assert tab.query["threshold"] == "0.1"
    assert shown(tab, "test_score") == pytest.approx(wanted.metrics["test_accuracy"])
    tab.back()
    assert tab.batches[-1]["cuts"][0]["threshold"] == 0.3
    assert all(batch["run"] == run and "start" not in batch for batch in tab.batches[before:])


def test_a_playing_run_and_its_changes_go_on_under_a_new_threshold():
    tab = Tab(epochs=4, changes='[{"step":30,"settings":{"l2":0.01}}]')
    tab.watch_to(50)
    stream, changes = tab.lab.screen.display.stream, tab.query["changes"]
    tab.set("threshold", 0.8)
    assert tab.lab.screen.display.stream is stream and tab.query["changes"] == changes
    tab.watch_to_the_end()
    again = tab.reloaded()
    again.watch_to_the_end()
    np.testing.assert_array_equal(tab.frames[-1], again.frames[-1])


def test_the_view_counts_validation_rows_and_never_hidden_test_rows():
    tab = Tab(**CANCER, view="threshold", validation_share=0.2)
    data = tab.lab.screen.display.stream.runs[0].dataset
    assert panels(tab)["scores"]["title"] == f"Scores of {data.validation_rows} validation rows"
    counted = tab.parts[tab.batches[-1]["cuts"][0]["rows"]]
    columns = tab.parts[tab.batches[-1]["show"]]["lanes"][0]["columns"]
    assert counted["judged"] == columns["validation_score"]
    assert set(map(int, counted["parts"])) == {columns["train_score"], counted["judged"]}


def test_costs_are_kept_in_the_link_and_bad_ones_are_refused():
    tab = Tab(**CANCER, view="threshold")
    tab.at_once({"kind": "view", "options": {"miss_cost": 12.5}})
    assert [cost["value"] for cost in panels(tab.reloaded())["scores"]["costs"]] == [12.5, 1]
    assert "alarm_cost" in Tab(alarm_cost="-1").alerts[0]


def test_a_flattering_accuracy_is_named_and_its_remedy_trains_nothing(forbid_training):
    tab = Tab(dataset="blobs", imbalance=0.05, noise=2.5, samples=2000, epochs=10)
    tab.watch_to_the_end()
    note = tab.batches[-1]["findings"][-1]
    assert note["kind"] == "larger_class"
    assert "always guessing the larger class, class 0 (95.0%)" in note["sentence"]
    run = tab.lab.screen.display.stream.runs[0]
    before = run.metrics["test_f1"]
    forbid_training()
    tab.click("remedy")
    assert float(tab.query["threshold"]) < 0.5 and run.metrics["test_f1"] > before
    assert not tab.batches[-1]["findings"]


@pytest.mark.parametrize("offered", [True, False])
def test_a_lesson_can_offer_the_threshold_and_ask_for_recall(offered, forbid_training):
    goal = {"measure": "test_recall", "at_least": 0.98}
    controls = ["threshold" if offered else "seed"]
    lesson = Lesson(title="Find", view="threshold", controls=controls, goal=goal, experiment=CANCER)
    tab = Tab("lessons", shared=pack(lesson))
    tab.watch_to_the_end()
    assert not any(key.startswith("solved") for key in tab.stored)
    forbid_training()
    tab.click("set-threshold", point=[0.03])
    assert panels(tab)["scores"]["movable"] == offered
    assert any(key.startswith("solved") for key in tab.stored) == offered
