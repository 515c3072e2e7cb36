import sys

import numpy as np
import pandas as pd
import pytest

from descentlab import Experiment, InputError, Run, playground
from descentlab.live import wire
from tests.live.tab import Tab


class Comm:
    """Stands between a Tab and a widget, and asks for turns as hosts/notebook.js does."""

    def __init__(self, widget, name):
        self.widget, self.name = widget, name

    def turn(self, *messages):
        sent = []
        self.widget.send = lambda content, buffers=(): sent.append((content, buffers))
        self.widget._handle_custom_msg(
            {"view": self.name, "wants": "turn", "messages": list(messages)}, []
        )
        return sent[-1]

    def handle(self, message):
        content, replies = self.turn(message)
        while content["more"]:
            content, more = self.turn()
            replies += more
        return replies


def view_of(widget, name="first"):
    return Tab(lab=Comm(widget, name))


def test_python_reads_back_what_was_set_and_where_the_player_was_paused():
    widget, heard = playground(Experiment(epochs=5)), []
    widget.observe(lambda change: heard.append(change.new.noise), "experiment")
    tab = view_of(widget)
    tab.set("noise", 0.5)
    tab.click("add-unit")
    expected = Run(Experiment(epochs=5, noise=0.5, hidden=(9, 8)))
    assert widget.experiment == expected.experiment and heard == [0.5, 0.5]
    tab.watch_to(17, playing=False)
    expected.advance(17)
    assert np.array_equal(widget.run.parameters, expected.parameters)
    tab.set("noise", 0.1)
    assert widget.run.status == "finished" and widget.run is widget.run


def test_the_views_of_one_widget_share_its_experiment_and_other_widgets_do_not():
    widget, other = playground(controls=["noise"]), playground()
    first, second = view_of(widget), view_of(widget, "second")
    first.set("noise", 0.5)
    second.tell(kind="frames")
    assert second.nodes["noise"]["value"] == "0.5" and "epochs" not in second.nodes
    widget.experiment = widget.experiment.replace(noise=1)
    for tab in (first, second, view_of(widget, "third")):
        tab.tell(kind="frames")
        assert tab.nodes["noise"]["value"] == "1"
    assert other.experiment == Experiment()


def test_a_forgotten_view_is_told_so_and_comes_back_with_the_latest_experiment():
    widget = playground(Experiment(epochs=2))
    tabs = [view_of(widget, str(name)) for name in range(9)]
    tabs[-1].set("noise", 0.5)
    assert tabs[0].lab.turn({"kind": "frames"})[0]["forgotten"]
    tabs[0].connect(tabs[0].lab)
    assert tabs[0].nodes["noise"]["value"] == "0.5"


def test_a_turn_ends_before_long_work_does():
    widget = playground(Experiment(epochs=100_000))
    tab = view_of(widget)
    request = {"kind": "frames", "start": 10**6, "count": 1, "playhead": tab.playhead}
    content, replies = tab.lab.turn(request | {"flowing": False})
    assert content["done"] and not any(wire.decode(reply)[0].get("ticks") for reply in replies)


@pytest.mark.parametrize("controls", [None, "learning_rate,features"])
def test_a_table_plays_and_its_run_predicts_in_the_tables_own_terms(controls):
    flats = pd.DataFrame({"size": range(40), "sold": [size > 20 for size in range(40)]})
    widget = playground(Run.from_table(flats, target="sold", epochs=20), controls)
    tab = view_of(widget)
    tab.set("learning_rate", 0.5)
    assert not tab.alerts and not {"features", "share", "pin", "to-lessons"} & set(tab.nodes)
    if controls is None:
        tab.set("dataset", "xor")
        assert widget.run.experiment.dataset == "xor"
        tab.set("dataset", "table")
    assert widget.experiment.learning_rate == 0.5
    assert widget.run.predict({"size": [1, 39]}).tolist() == [False, True]


def test_bad_input_names_its_cause():
    with pytest.raises(InputError, match="takes an Experiment or a Run"):
        playground("moons")
    with pytest.raises(InputError, match=r"controls must be among .*rate"):
        playground(controls=["rate"])
    widget = playground()
    with pytest.raises(InputError, match="layer 9"):
        widget.experiment = Experiment(changes=[{"step": 1, "weights": [[9, 0, 0, 1]]}])
    assert widget.experiment == Experiment()


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match="pip install anywidget"):
        playground()
