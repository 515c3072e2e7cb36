import csv
import io
import json

import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.analysis.scores import revealed_sentence
from descentlab.compare.comparison import TEXTBOOK_SWEEPS
from descentlab.experiment import datasets
from descentlab.figures.scene import VIEWS
from descentlab.live import state
from descentlab.live.lab import Lab
from tests.live.tab import Tab, embed_screens, finish_sweep

OVERFITS = {"samples": 80, "noise": 0.4, "hidden": "16", "optimizer": "adam", "epochs": 100}
OVERFITS |= {"learning_rate": 0.05, "validation_share": 0.3}


def finished(experiment):
    run = Run(experiment)
    run.finish()
    return run


@pytest.mark.parametrize(("page", "query"), [("", {}), ("compare", {"vary": "patience"})])
def test_nothing_that_is_sent_depends_on_the_test_rows_answers(page, query, monkeypatch):
    def sent():
        tab = Tab(page, **OVERFITS, **query)
        tab.watch_to_the_end()
        last = tab.frames.tobytes(), tab.batches[-1]["findings"], tab.batches[-1]["end"]
        parts = []
        for view in VIEWS:
            tab.tell(kind="view", options={"view": view})
            parts.append(tab.parts)
        return last, parts, tab.nodes

    def with_flipped_test_labels(*arguments):
        dataset = datasets.make_dataset(*arguments)
        dataset.targets[dataset.test] ^= 1
        return dataset

    before = sent()
    monkeypatch.setattr(state, "make_dataset", with_flipped_test_labels)
    assert sent() == before


def test_the_test_score_is_revealed_at_the_end_on_request_and_for_that_run_alone():
    assert "reveal" not in Tab(epochs=1).nodes
    tab = Tab(**OVERFITS, patience=5)
    tab.set("reveal")
    assert "test-score" not in tab.nodes
    tab.watch_to_the_end()
    tab.set("reveal")
    assert tab.nodes["test-score"]["text"] == revealed_sentence(
        finished(Experiment(**OVERFITS, patience=5))
    )
    tab.set("threshold", 0.3)
    assert "test-score" not in tab.nodes
    tab.set("reveal")
    tab.set("l2", 0.01)
    tab.watch_to_the_end()
    assert "test-score" not in tab.nodes and not tab.nodes["reveal"]["disabled"]


def test_a_run_that_stops_early_ends_on_its_best_epoch_and_goes_on_from_there():
    tab, run = Tab(**OVERFITS, patience=5), finished(Experiment(**OVERFITS, patience=5))
    for _ in range(2):  # the second time is after a replay
        tab.batches.clear()
        tab.watch_to(3)
        tab.watch_to_the_end()
        assert tab.batches[-1]["end"]["best"] == tab.frames[-1, 0] == run.best_epoch
        assert np.allclose(tab.frames[-1, -run.network.size :], run.parameters)
    tab.click("continue")
    assert json.loads(tab.query["changes"]) == [{"step": run.kept_step}]


def test_an_embedded_player_can_reveal_its_test_score():
    tab = Tab(lab=Lab(embed_screens), **OVERFITS, patience=1)
    tab.watch_to_the_end()
    tab.set("reveal")
    assert tab.nodes["test-score"]["text"].startswith("On 20 test rows")


def test_a_race_shows_test_scores_only_on_request():
    tab = Tab("compare", vary="patience", values="0, 3", **OVERFITS)
    tab.watch_to_the_end()
    columns = dict(tab.nodes["race-table"]["columns"])
    run = finished(Experiment(**OVERFITS, patience=3))
    assert "Test loss" not in columns and columns["Epoch kept"] == ["100", str(run.best_epoch)]
    tab.set("reveal")
    shown = dict(tab.nodes["race-table"]["columns"])["Test loss"][1]
    assert shown == f"{run.metrics['test_loss']:.4g}"


def test_a_sweep_chooses_by_validation_and_tests_only_its_choice():
    def downloaded():
        tab.set("sweep-csv")
        return list(csv.DictReader(io.StringIO(tab.downloads["sweep.csv"])))

    tab = Tab("compare", mode="sweep", vary="l2", values="0, 0.03, 1", seeds=1, **OVERFITS)
    finish_sweep(tab)
    assert "test" not in json.dumps([tab.nodes["measure"], tab.nodes["sweep"], downloaded()])
    runs = [finished(Experiment(**OVERFITS, l2=l2)) for l2 in (0, 0.03, 1)]
    best = min(runs, key=lambda run: run.metrics["validation_loss"])
    tab.set("measure", "train_loss")
    assert f"Best: L2 penalty {best.experiment.l2:g}, validation" in tab.nodes["sweep"]["label"]
    tab.set("reveal")
    assert tab.nodes["test-score"]["text"] == revealed_sentence(best)
    assert float(downloaded()[0]["test_loss"]) == pytest.approx(runs[0].metrics["test_loss"])


def test_folds_outlive_a_reload():
    tab = Tab("compare", mode="sweep", vary="l2", values="0, 1", samples=40, epochs=3)
    tab.set("folds", 4)
    tab = tab.reloaded()
    finish_sweep(tab)
    assert tab.nodes["sweep"]["done"] == 8 and "mean validation" in tab.nodes["sweep"]["label"]


@pytest.mark.parametrize("name", TEXTBOOK_SWEEPS)
def test_a_textbook_plot_is_one_click_away_and_has_the_textbooks_shape(name):
    tab = Tab("compare", epochs=2)
    tab.press(name)
    finish_sweep(tab)
    traces = {t["name"]: t["y"] for t in json.loads(tab.nodes["sweep"]["figure"])["data"]}
    training, validation = traces["training"], traces["validation"]
    if name == "Error by rows":
        assert training[0] < training[-1] / 2 and validation[0] > 2 * validation[-1]
        assert validation[-1] == pytest.approx(training[-1], rel=0.1)
    else:
        assert min(validation) < 0.85 * min(validation[0], validation[-1])
        assert (training[0] < training[-1]) == (name == "Error by L2")


def test_refits_follow_their_sliders_and_leave_the_visitors_experiment_alone():
    def terms():
        return {name: float(text) for name, (text,) in tab.nodes["decomposition"]["columns"]}

    tab = Tab("compare", epochs=2)
    tab.press("Bias and variance")
    flexible = terms()
    tab.set("degree", 1)
    stiff = terms()
    assert stiff["Bias²"] > 10 * flexible["Bias²"] and stiff["Variance"] < flexible["Variance"]
    tab.set("dataset", "moons")
    assert "must be generated" in tab.alerts[0]
    tab = tab.reloaded()
    assert terms() == stiff
    tab.set("mode", "race")
    assert (tab.query["dataset"], tab.query["epochs"]) == ("moons", "2")
