import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.live import display
from descentlab.training.trainer import Trainer
from tests.live.tab import Tab

SMALL = {"samples": 40, "epochs": 20, "hidden": "3"}  # 3 updates an epoch


@pytest.fixture(autouse=True)
def however_busy_the_computer(monkeypatch):
    monkeypatch.setattr(display, "FOLLOW_SECONDS", 1e9)


def parameters(epochs_done, **fields):
    run = Run(Experiment(**SMALL | fields))
    run.advance(run.plan.step_at(epochs_done))
    return run.parameters.astype("f4")


@pytest.mark.parametrize(
    ("name", "values"),
    [("learning_rate", [0.1, 0.3, 0.1]), ("batch_size", [5, 2, "full"]), ("noise", [0.3, 0.5])],
)
def test_each_held_value_shows_where_it_gets_to_by_the_epoch_on_screen(name, values):
    tab = Tab(**SMALL)
    tab.watch_to(21)
    for value in values:
        tab.set(name, value, held=True)
        assert tab.frames[-1, 0] == 7 and not tab.start["playing"]
        assert (tab.frames[-1, -17:] == parameters(7, **{name: value})).all()
        assert tab.batches[-1]["records"][0] >= 8  # the loss curve so far
    assert len(tab.history) == 1
    held_at = tab.start["tick"]
    tab.set(name, values[-1])
    assert (tab.start["tick"], tab.start["playing"]) == (held_at, True)
    assert len(tab.history) == 2 and tab.query[name] == str(values[-1])


def test_at_the_end_of_a_run_each_value_shows_its_own_end():
    tab = Tab(**SMALL)
    tab.watch_to_the_end()
    for epochs in (30, 5):
        tab.set("epochs", epochs, held=True)
        assert (tab.frames[-1, -17:] == parameters(epochs, epochs=epochs)).all()
    tab.set("epochs", 5)
    assert not tab.start["playing"] and tab.batches[-1]["end"]["status"] == "finished"


def test_a_held_value_has_a_coarse_curve_and_gets_every_epoch_when_released():
    tab = Tab(**SMALL | {"epochs": 200})
    tab.watch_to_the_end()
    tab.set("learning_rate", 0.1, held=True)
    held = tab.frames[-1].copy()
    assert 20 < tab.batches[-1]["records"][0] < 50
    tab.set("learning_rate", 0.1)
    np.testing.assert_array_equal(tab.frames[-1], held)
    assert [batch for batch in tab.batches if "start" in batch][-1]["records"] == [201]


def test_while_the_finger_rests_the_next_stops_are_trained(monkeypatch):
    tab = Tab(**SMALL)
    tab.watch_to(21)
    tab.set("learning_rate", 0.05, held=True)
    wanted = parameters(7, learning_rate=0.1)
    tab.lab.state.crowd = lambda: 30  # in which nothing is trained ahead
    monkeypatch.setattr(Trainer, "update", None)
    tab.set("learning_rate", 0.1, held=True)
    assert (tab.frames[-1, -17:] == wanted).all()


def test_of_several_waiting_values_only_the_last_is_shown():
    tab = Tab(**SMALL)
    tab.watch_to(21)
    tab.batches.clear()
    held = {"kind": "control", "key": "learning_rate", "held": True}
    tab.at_once(*(held | {"value": value} for value in ("0.05", "0.1", "0.2")))
    assert len(tab.batches) == 1 and tab.confirmed == 3
    assert (tab.frames[-1, -17:] == parameters(7, learning_rate=0.2)).all()


def test_a_drag_that_ends_where_it_began_leaves_no_step_in_the_history():
    tab = Tab(**SMALL)
    tab.watch_to(21)
    tab.set("learning_rate", 0.1, held=True)
    tab.set("learning_rate", 0.03)
    assert len(tab.history) == 1 and (tab.start["tick"], tab.start["playing"]) == (21, True)


def test_a_click_or_a_key_plays_from_the_start_even_after_a_drag():
    tab = Tab(**SMALL)
    tab.watch_to(21)
    tab.set("learning_rate", 0.1, held=True)
    tab.set("learning_rate", 0.1)
    tab.set("learning_rate", 0.2)
    assert tab.start == {"tick": 0, "playing": True}


def test_a_value_that_diverges_shows_its_last_sound_update():
    tab = Tab(dataset="linear", samples=40)
    tab.watch_to(60)
    tab.set("learning_rate", 10, held=True)
    assert tab.batches[-1]["end"]["status"] == "diverged" and tab.start["tick"] < 60


def test_a_run_too_large_to_follow_plays_from_the_start_and_goes_on_when_released(monkeypatch):
    monkeypatch.setattr(display, "FOLLOW_SECONDS", 0)
    tab = Tab(**SMALL)
    tab.watch_to_the_end()
    tab.set("epochs", 20000, held=True)
    assert (tab.start["tick"], tab.start["playing"]) == (0, True)
    tab.batches.clear()
    tab.set("epochs", 20000)
    assert not any("start" in batch for batch in tab.batches) and tab.query["epochs"] == "20000"
