import pytest

from descentlab.live.lab import Lab
from descentlab.live.screens.embed import CONTROLS
from tests.live.tab import Tab, embed_screens


def settings(tab):
    return {node["setting"] for node in tab.nodes.values() if "setting" in node}


def test_only_the_listed_controls_show_and_work():
    tab = Tab("embed", controls="noise, learning_rate,noise,", epochs=5)
    assert settings(tab) == {"noise", "learning_rate"}
    tab.set("noise", 0.5)
    before = tab.lab.state.experiment
    tab.at_once({"kind": "control", "key": "epochs", "value": "7"})
    for action in ("add-unit", "add-point", "continue", "set-weight"):
        tab.click(action, point=[0, 0, 1])
        assert tab.alerts == ["That cannot be changed here."]
    assert tab.lab.state.experiment == before and (before.noise, before.epochs) == (0.5, 5)


def test_without_a_list_there_are_no_controls():
    for tab in (Tab("embed"), Tab(lab=Lab(embed_screens))):
        assert not settings(tab) and tab.start["playing"] and not tab.alerts


def test_clicks_in_the_charts_are_controls_too():
    tab = Tab("embed", controls="hidden,points", hidden="3")
    tab.click("add-unit")
    tab.click("add-point", point=[0, 0, 1])
    experiment = tab.lab.state.experiment
    assert (experiment.hidden, experiment.added) == ((4,), ((0, 0, 1),))


def test_a_restarted_server_goes_on_with_the_same_controls_and_view():
    tab = Tab("embed", controls="noise", view="network")
    tab.set("noise", 0.5)
    tab.connect(Lab())
    assert settings(tab) == {"noise"} and tab.lab.state.experiment.noise == 0.5
    assert tab.batches[-1]["options"]["view"] == "network"


@pytest.mark.parametrize("dataset", ["moons", "linear", "iris"])
def test_every_control_can_be_asked_for(dataset):
    tab = Tab("embed", dataset=dataset, controls=",".join(CONTROLS))
    assert not tab.alerts and {"dataset", "features", "l2"} <= settings(tab)


@pytest.mark.parametrize(
    ("query", "cause"),
    [({"controls": "rate"}, "controls must be among dataset"), ({"view": "x"}, "view must be")],
)
def test_a_wrong_link_names_its_fault(query, cause):
    assert cause in Tab("embed", **query).alerts[0]
