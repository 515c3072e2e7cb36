import json

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import Experiment, Run
from descentlab.data.catalogue import DATASETS
from descentlab.figures.scene import ViewOptions
from descentlab.live.messages import Frames
from descentlab.live.stream import Stream
from descentlab.live.wire import decode
from descentlab.training.work import complete
from tests.live.tab import Tab

SMALL = Experiment(samples=50, epochs=300, hidden=(3,), optimizer="adam", dropout=0.1)


def ask(stream, options=None, **request):
    frames = complete(stream.frames(Frames(flowing=False, **request), seconds=60))
    stream.findings.look_at(stream.timeline.reached)
    header, numbers = decode(stream.batch(frames, options or ViewOptions()).encode())
    rows = np.frombuffer(numbers, "<f4")[: len(frames) * stream.width]
    return header, rows.reshape(-1, stream.width)


def parameters_after(experiment, updates):
    run = Run(experiment)
    run.advance(updates)
    return run.parameters.astype("f4")


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 1300), st.floats(1, 200)), min_size=2, max_size=4))
def test_frames_are_the_runs_own_weights_in_whatever_order_they_are_asked_for(requests):
    stream = Stream([Run(SMALL)])
    for start, stride in requests:
        header, frames = ask(stream, start=start, stride=stride, count=3)
        assert header["ticks"][0] == min(start, 1200)
        for tick, frame in zip(header["ticks"], frames, strict=True):
            assert (frame[-17:] == parameters_after(SMALL, tick)).all()


def test_a_race_keeps_its_runs_epoch_for_epoch_and_outlives_one_that_diverges():
    base = Experiment(dataset="linear", samples=40, epochs=4)
    runners = [
        base.replace(batch_size=5),
        base.replace(batch_size="full"),
        base.replace(learning_rate=900),
    ]
    stream = Stream([Run(runner) for runner in runners], ["a", "b", "c"])
    for _ in ("trained", "replayed"):
        header, frames = ask(stream, start=12, stride=12, count=2)
        assert header["ticks"] == [12, 24]
        lanes = frames[0].reshape(3, -1)
        for runner, lane, updates in zip(runners, lanes, (12, 2, 6), strict=True):
            assert (lane[-3:] == parameters_after(runner, updates)).all()
    assert header["end"]["status"] == "finished"
    assert header["findings"][-1]["sentence"] == "Diverged: c."


def test_parts_that_the_browser_has_are_not_sent_again():
    tab = Tab(samples=50)
    tab.set("learning_rate", 1)
    first, second = tab.batches
    assert all(first["parts"].values()) and second["run"] != first["run"]
    assert list(second["parts"].values()) == [None] * len(first["parts"])


def test_gradient_sizes_match_finite_differences():
    run = Run(SMALL)
    stream = Stream([run])
    frame, at = ask(stream, start=10, count=1)[1][0], stream.lanes[0].columns["gradients"]
    nudges = 1e-6 * np.eye(run.network.size)
    up, down = (run.meter.measure(run.parameters + sign * nudges)[:, 0] for sign in (1, -1))
    layers = run.network.layers(np.abs(up - down) / 2e-6)
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    sizes = [np.quantile(layer[:, :-1], shares, method="nearest") for layer in layers]
    assert frame[at : at + 10] == pytest.approx(np.ravel(sizes), rel=1e-5)


def test_more_than_two_inputs_are_never_drawn_as_a_boundary():
    stream = Stream([Run(Experiment(dataset="iris", hidden=(4,)))])
    for view in stream.scene.views:
        header, _ = ask(stream, options=ViewOptions(view=view))
        assert not any("features" in json.loads(part) for part in header["parts"].values())


@pytest.mark.parametrize("dataset", [name for name in DATASETS if name != "table"])
def test_figures_are_valid_plotly_and_a_notebook_gets_them_with_their_marks(dataset):
    run = Run(Experiment(dataset=dataset, epochs=2))
    run.finish()
    figures = run.figures()
    assert all(isinstance(figure, go.Figure) for figure in figures.values())
    assert list(figures["loss"].data[0].y) == list(run.history["train_loss"])


def test_runs_that_come_back_open_on_the_frame_that_was_left():
    tab = Tab(epochs=50)
    tab.watch_to(700)
    left = tab.frames[0]
    tab.watch_to(1200)
    tab.playhead = tab.playhead | {"tick": 700}
    tab.go_to("step-by-step")
    tab.go_to("")
    assert tab.start["tick"] == 700 and len(tab.frames) == 1
    np.testing.assert_array_equal(tab.frames[0], left)
