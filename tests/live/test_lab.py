import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from descentlab import Experiment, Run
from descentlab.data.catalogue import DATASETS
from descentlab.data.tables.table import read_table
from descentlab.experiment.tables import table_experiment
from descentlab.live.lab import Lab
from descentlab.sharing import links
from tests.live.tab import Tab

SMALL = {"samples": 40, "epochs": 20, "hidden": "3"}
V1 = Path(__file__).parents[1] / "fixtures" / "v1"


def control(key, value, held=False):
    return {"kind": "control", "key": key, "value": value, "held": held}


def test_a_link_opens_its_experiment_and_plays_it_from_the_start():
    tab = Tab(**SMALL, learning_rate=0.07)
    run = Run(Experiment(**SMALL, learning_rate=0.07))
    assert links.from_query(tab.query) == run.experiment and len(tab.history) == 1
    assert (tab.frames[0, -17:] == run.parameters.astype("f4")).all()
    assert tab.start == {"tick": 0, "playing": True}
    assert ["0.07", "0.07"] in tab.nodes["learning_rate"]["choices"]


@pytest.mark.parametrize("dataset", [name for name in DATASETS if name != "table"])
def test_every_setting_of_a_dataset_has_one_control_that_shows_its_value(dataset):
    tab = Tab(dataset=dataset)
    shown = {n["setting"]: n["value"] for n in tab.nodes.values() if {"setting", "value"} <= set(n)}
    assert {"dataset", "model", "learning_rate", "batch_size", "epochs", "seed"} <= set(shown)
    usual = {"breast_cancer": "malignant"}.get(dataset, "class 1")  # a link leaves it out
    assert shown.pop("positive", usual) == usual
    assert {name: str(value).lower() for name, value in shown.items()} == {
        name: tab.query[name] for name in shown
    }


def test_quick_clicks_all_count_and_each_is_a_step_in_the_history():
    tab = Tab(samples=40, hidden="10,4")
    tab.at_once(*[{"kind": "gesture", "action": "remove-unit", "layer": 0}] * 8)
    tab.at_once(*[{"kind": "gesture", "action": "add-unit", "layer": 1}] * 2)
    assert tab.query["hidden"] == "2,6" and len(tab.history) == 11
    tab.back()
    assert tab.nodes["hidden"]["value"] == "2,5"


def test_clicks_past_the_end_change_nothing_and_are_no_error():
    tab = Tab(samples=40, hidden="2")
    tab.at_once(*[{"kind": "gesture", "action": "remove-unit"}] * 4)
    assert tab.query["hidden"] == "1"
    tab.at_once(*[{"kind": "gesture", "action": "add-layer"}] * 12)
    assert tab.query["hidden"] == ",".join("1" * 8) and not tab.alerts


def test_features_that_are_switched_quickly_add_up():
    tab = Tab(**SMALL)
    tab.at_once(*(control(f"feature {name}", "true") for name in ("x1*x2", "x1^2")))
    tab.at_once(*(control(f"feature {name}", "false") for name in ("x1", "x2", "x1^2", "x1*x2")))
    assert tab.query["features"] == "x1*x2" and tab.alerts == ["Keep at least one feature."]


def test_a_message_that_is_sent_again_is_applied_once():
    tab = Tab(**SMALL)
    click = tab.numbered(kind="gesture", action="add-unit")
    tab.lab.handle(click)  # the connection drops before the reply arrives
    tab.lab.disconnect()
    tab.connect(tab.lab)
    tab.tell(**click)
    assert tab.query["hidden"] == "4" and tab.confirmed == 1


def test_a_change_made_while_the_server_restarts_is_kept():
    tab = Tab(**SMALL)
    tab.set("noise", 0.5)
    click = tab.numbered(kind="gesture", action="add-unit")
    tab.connect(Lab())
    tab.tell(**click)
    assert (tab.query["noise"], tab.query["hidden"]) == ("0.5", "4")


@pytest.mark.parametrize("restarted", [True, False])
def test_a_request_for_frames_that_arrives_with_the_hello_is_answered(restarted):
    tab = Tab(**SMALL)
    tab.lab = Lab() if restarted else tab.lab
    tab.lab.receive({"kind": "hello", "query": tab.query, "playhead": tab.playhead})
    tab.tell(kind="frames", start=30, count=1, flowing=False)
    assert tab.batches[-1]["answer"] and tab.batches[-1]["ticks"] == [30]


def test_a_new_connection_leaves_the_playhead_where_it_is():
    tab = Tab(**SMALL)
    tab.watch_to(30, playing=False)
    tab.batches.clear()
    tab.connect(Lab())
    assert tab.batches and not any("start" in batch for batch in tab.batches)


def test_a_refusal_uses_the_label_and_keeps_what_was_typed_until_the_next_change():
    tab = Tab(**SMALL)
    tab.set("hidden", "8,800")
    assert tab.alerts[0].startswith("Hidden layers must be") and tab.query["hidden"] == "3"
    tab.at_once({"kind": "view", "options": {"truth": True}})
    assert tab.nodes["hidden"]["value"] == "8,800"
    tab.set("hidden", "8 4")
    assert tab.nodes["hidden"]["value"] == "8,4" and not tab.alerts


@pytest.mark.parametrize("typed", ["3 -1", "3, −1", "3;-1"])
def test_true_weights_are_taken_as_people_type_them(typed):
    tab = Tab(dataset="linear")
    tab.set("true_weights", typed)
    assert tab.query["true_weights"] == "3,-1"


def test_a_network_comes_back_as_it_was_left():
    tab = Tab(dataset="blobs", hidden="5,2", activation="relu")
    tab.set("model", "softmax")
    tab.set("model", "network")
    assert (tab.query["hidden"], tab.query["activation"]) == ("5,2", "relu")


def test_new_starting_weights_change_the_weights_and_not_the_data():
    tab = Tab(**SMALL)
    before, first = tab.query, tab.frames[0, -17:]
    tab.press("New starting weights")
    assert tab.query == before | {"seed": "1"} and (tab.frames[0, -17:] != first).any()


def test_views_and_speed_go_into_the_address_without_a_step_in_the_history():
    tab = Tab(**SMALL)
    tab.at_once({"kind": "view", "options": {"view": "network"}, "speed": 3})
    assert (tab.query["view"], tab.query["speed"], len(tab.history)) == ("network", "3", 1)
    assert tab.reloaded().batches[-1]["options"]["view"] == "network"


@pytest.mark.parametrize("page", ["", "compare", "step-by-step", "take-it-home", "make-a-lesson"])
def test_a_bad_link_stays_in_the_address_until_the_visitor_gives_it_up(page):
    tab = Tab(page, epochs="many")
    assert "epochs must be" in tab.alerts[0] and tab.query == {"epochs": "many"}
    tab.press("Start afresh")
    assert not tab.alerts and tab.query["epochs"] == "200"


def test_links_of_the_first_release_open_without_a_refusal():
    saved = json.loads((V1 / "links.json").read_text())
    for link in [*(V1 / "compare-links.txt").read_text().split(), *saved]:
        parts = urlsplit(link)
        query = dict(parse_qsl(parts.query, keep_blank_values=True))
        assert not Tab(parts.path.strip("/"), **query).alerts, link


def test_the_playgrounds_experiment_outlives_a_reload_on_another_page():
    tab = Tab(**SMALL)
    experiment = tab.query
    tab.go_to("lessons")
    tab = tab.reloaded()
    tab.go_to("")
    assert tab.query == experiment


def test_a_draft_outlives_a_reload_in_the_playground():
    tab = Tab("make-a-lesson", **SMALL)
    tab.lab.state.draft = tab.lab.state.draft.changed(title="Rings")
    tab.lab.changed()
    tab.go_to("")
    assert tab.reloaded().lab.state.draft.title == "Rings"


def test_damaged_storage_is_passed_over():
    keys = ("pins", "draft", "tab:experiment", "tab:lesson", "attempt:linear-regression")
    for page in ("", "lessons", "compare"):
        tab = Tab(page, dict.fromkeys(keys, "epochs=[{"))
        assert tab.batches and not tab.alerts


def test_presenting_lasts_across_pages_and_reloads():
    tab = Tab(**SMALL)
    tab.press("Present")
    tab.go_to("lessons")
    tab = tab.reloaded()
    assert tab.presenting
    tab.press("Stop presenting")
    assert not tab.presenting and "present" not in tab.query


def test_a_remedy_is_offered_at_the_end_and_its_button_applies_it():
    tab = Tab(dataset="linear", learning_rate=5)
    tab.watch_to_the_end()
    advice = tab.batches[-1]["findings"][-1]
    tab.click("remedy")
    assert float(tab.query["learning_rate"]) == advice["fields"]["learning_rate"] < 5


def test_leaving_stops_all_work():
    tab = Tab(samples=2000, batch_size=1, epochs=2000)
    tab.lab.receive({"kind": "frames", "start": 10**6, "count": 1, "playhead": tab.playhead})
    tab.lab.step()
    assert tab.lab.urgency is not None
    tab.lab.disconnect()
    assert tab.lab.urgency is None


@pytest.mark.parametrize("message", ["", "[]", '{"kind":"x"}', '{"kind":"frames","count":1e9}'])
def test_what_is_not_a_message_is_refused_before_it_is_queued(message):
    lab = Lab()
    with pytest.raises(ValueError):
        lab.receive(message)
    assert lab.urgency is None


@pytest.mark.parametrize(
    "message",
    [
        {"kind": "view", "options": {"across": "up"}},
        {"kind": "gesture", "action": "fly"},
        {"kind": "gesture", "action": "add-point", "point": []},
        {"kind": "gesture", "action": "set-weight", "edits": [[9, 9, 9, 1]]},
        {"kind": "gesture", "action": "remove-point", "point": [0, 0], "reach": [0, 0]},
        control("dataset", "nothing"),
        control("no such control", "1"),
    ],
)
def test_a_message_that_makes_no_sense_changes_nothing(message):
    tab = Tab(**SMALL)
    before = tab.query
    try:
        tab.at_once(message)
    except ValueError:
        assert not tab.lab.waiting and not tab.confirmed  # refused on arrival
    tab.set("noise", 0.5)
    assert tab.query == before | {"noise": "0.5"}


def test_a_look_at_another_dataset_loses_nothing_that_was_chosen_for_a_table():
    table = read_table(b"x,y\n" + b"".join(b"%d,%d\n" % (i, i * i) for i in range(30)))
    tab = Tab()
    tab.lab.state.set_table(table)
    tab.lab.state.experiment = table_experiment(table, {"target": "y"})
    tab.lab.changed()
    tab.set("epochs", 7)
    mine = tab.query
    tab.set("dataset", "moons")
    tab.set("dataset", "table")
    assert tab.query == mine and mine["epochs"] == "7"
