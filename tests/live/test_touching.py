import json

import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.figures.drawing import pixels_of
from descentlab.sharing import links
from tests.live.tab import Tab

LINE = {"dataset": "linear", "inputs": 1, "samples": 30, "view": "hand"}


def panel(tab, kind):
    return next(part for part in tab.parts.values() if part.get("kind") == kind)


def column(tab, name, count=1):
    at = tab.parts[tab.batches[-1]["show"]]["lanes"][0]["columns"][name]
    return tab.frames[0, at : at + count]


def experiment_of(tab):
    return links.from_query({key: text for key, text in tab.query.items() if key != "view"})


@pytest.mark.parametrize("standardize", [False, True])
def test_a_dragged_line_goes_through_its_handles_and_waits_for_descent(standardize):
    tab = Tab(**LINE, standardize=standardize)
    tab.watch_to_the_end()
    for height, held in ((3, True), (5, True), (5, False)):
        tab.click("set-line", point=[-1, 1, 1, height], held=held)
        assert (tab.start["tick"], tab.start["playing"]) == (0, False)
    assert column(tab, "weights", 2) == pytest.approx([2, 3], abs=2e-3) and len(tab.history) == 2
    assert Run(experiment_of(tab)).predict([[-1], [1]]) == pytest.approx([1, 5], abs=3e-3)


def test_the_sliders_move_the_same_line_and_never_the_axes_of_the_contours():
    tab = Tab(**LINE)
    figure = panel(tab, "path")["figure"]
    for name, stop in (("weight", 0), ("bias", -1), ("weight", -1)):
        tab.set(name, tab.nodes[name]["choices"][stop][0])
        assert panel(tab, "path")["figure"] == figure and not tab.start["playing"]
    shown = [float(tab.nodes[name]["value"]) for name in ("weight", "bias")]
    assert column(tab, "weights", 2) == pytest.approx(shown)


def test_the_arrow_is_the_negative_gradient_of_the_objective():
    tab = Tab(**LINE, l2=0.5)
    tab.click("set-start", edits=[[0, 0, 0, 1.5], [0, 0, 1, 1]])
    data = Run(experiment_of(tab)).dataset
    x, y = data.inputs[data.train, 0], data.targets[data.train]
    errors = 1.5 * x + 1 - y
    downhill = [-np.mean(errors * x) - 0.5 * 1.5, -np.mean(errors)]
    assert column(tab, "downhill", 2) == pytest.approx(downhill, rel=1e-5)


def test_descent_goes_on_from_a_start_that_is_dragged_on_the_contours():
    tab = Tab(dataset="linear", samples=30, view="surface")
    for held in (True, False):
        tab.click("set-start", edits=[[0, 0, 0, 1], [0, 0, 1, -2]], held=held)
    assert list(tab.frames[0, -3:-1]) == [1, -2] and tab.start["playing"]


def test_a_dragged_weight_shows_at_once_at_its_update_and_is_one_step_in_the_history():
    tab = Tab(samples=40, hidden="3")
    tab.watch_to(100, playing=False)
    for value, held in ((0.5, True), (2, True), (2, False)):
        tab.click("set-weight", edits=[[0, 0, 1, value]], held=held)
        assert (tab.start["tick"], tab.start["playing"]) == (100, False)
        assert tab.frames[-1, -16] == value
    assert json.loads(tab.query["changes"]) == [{"step": 100, "weights": [[0, 0, 1, 2]]}]
    assert len(tab.history) == 2


def arc(x, y, wide, tall, first, last):
    """Angles are in turns, clockwise from the top."""
    angles = 2 * np.pi * np.linspace(first, last, 16)
    return list(zip(x + wide * np.sin(angles), y - tall * np.cos(angles), strict=True))


DIGITS = {
    0: [arc(0.5, 0.5, 0.25, 0.4, 0, 1)],
    1: [[(0.35, 0.3), (0.55, 0.1), (0.55, 0.9)]],
    2: [[*arc(0.5, 0.3, 0.2, 0.2, -0.25, 0.35), (0.3, 0.9), (0.75, 0.9)]],
    3: [arc(0.45, 0.3, 0.22, 0.2, -0.2, 0.5) + arc(0.45, 0.7, 0.28, 0.2, 0, 0.7)],
    4: [[(0.5, 0.1), (0.25, 0.62), (0.8, 0.62)], [(0.62, 0.35), (0.55, 0.9)]],
    5: [[(0.75, 0.1), (0.3, 0.1), (0.3, 0.45), *arc(0.47, 0.67, 0.25, 0.23, 0, 0.65)]],
    6: [[(0.55, 0.1), (0.35, 0.35), *arc(0.5, 0.7, 0.22, 0.2, 0.75, -0.25)]],
    7: [[(0.25, 0.1), (0.72, 0.1), (0.4, 0.9)], [(0.3, 0.5), (0.8, 0.5)]],
    8: [arc(0.5, 0.29, 0.19, 0.19, 0, 1), arc(0.5, 0.7, 0.22, 0.21, 0, 1)],
    9: [arc(0.48, 0.3, 0.22, 0.2, 0.25, 1.25), [(0.7, 0.3), (0.7, 0.8), (0.35, 0.9)]],
}


def test_the_trained_model_reads_most_drawn_digits_wherever_and_however_large_they_are():
    run = Run(Experiment(dataset="digits", epochs=15))
    run.finish()
    pictures = [pixels_of(strokes, 8).ravel() for strokes in DIGITS.values()]
    assert np.sum(run.outputs(16 * np.array(pictures)).argmax(axis=1) == list(DIGITS)) >= 8
    small = [[(0.4 * x + 0.5, 0.4 * y) for x, y in stroke] for stroke in DIGITS[3]]
    assert pixels_of(small, 8).ravel() == pytest.approx(pictures[3])


def test_a_drawing_reaches_the_model_without_a_new_run_or_a_longer_address():
    tab = Tab(dataset="digits", view="draw", epochs=1)
    assert panel(tab, "drawing")["rows"] is None
    before = tab.query
    tab.at_once({"kind": "view", "options": {"drawing": [[(0.5, 0.5)] * 5000, *DIGITS[7]]}})
    assert panel(tab, "drawing")["rows"] and sum(map(len, panel(tab, "drawing")["strokes"])) == 1000
    assert tab.query == before and "start" not in tab.batches[-1]
