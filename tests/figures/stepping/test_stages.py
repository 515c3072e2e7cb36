"""Every number on the page is worked out again from the numbers that are shown beside it."""

import re
from base64 import b64decode

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from descentlab import Experiment, Run
from descentlab.analysis.one_update import Stepper
from descentlab.figures.stepping import chain, sheet
from descentlab.figures.stepping.layout import Focus
from descentlab.figures.stepping.names import find
from descentlab.figures.stepping.stages import move, stage, stage_names
from descentlab.figures.stepping.worked_example import WORKED_EXAMPLE
from descentlab.model.activations import ACTIVATIONS
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.training.work import complete
from tests import calculator

FIRST = Focus(0, (0, 0, 0))
SMALL = {"hidden": (2, 2), "batch_size": 2, "samples": 20, "epochs": 3}


def stages(run, number=1, focus=FIRST):
    update = complete(Stepper(run.experiment, run.dataset).update(number))
    names = stage_names(run.experiment)
    return update, {name: stage(update, position, focus) for position, name in enumerate(names)}


def click_through(update, shown, most=10_000, rounding=0.0):
    """Check the stages, then click their numbers, and the numbers in those. Returns the lines."""
    pages, seen, checked = [each.sheet for each in shown.values()], set(), []
    for page in pages:
        for line in calculator.lines(page):
            calculator.check(line, rounding)
            checked.append(line)
        names = [name for name in dict.fromkeys(calculator.picks(page)) if name not in seen]
        for name in names[:: 1 + 12 * len(names) // most][: max(0, most - len(seen))]:
            seen.add(name)
            number = find(update, name)
            assert number.name == name
            pages.append(sheet.explained(number))
    return checked


def test_the_worked_example_hides_nothing():
    update, shown = stages(Run(WORKED_EXAMPLE))
    written = {line.name for each in shown.values() for line in calculator.lines(each.sheet)}
    for name in {name for each in shown.values() for name in calculator.picks(each.sheet)}:
        number = find(update, name)
        assert name in written or not number.workings() or "share" in name
    assert not any("⋯" in each.sheet or "dl-cells" in each.sheet for each in shown.values())
    first = calculator.lines(shown["Forward"].sheet)[0]
    assert (first.terms, first.result) == ("0.5 * 2 + (-0.4) * 1 + 0.1", "0.7")
    assert len(click_through(update, shown)) > 100


@pytest.mark.parametrize(
    "fields",
    [
        *({"activation": name} for name in ACTIVATIONS),
        *({"optimizer": name, "l1": 0.01, "l2": 0.02, "schedule": "cosine"} for name in OPTIMIZERS),
        *({"dataset": "curve", "loss": name} for name in ("squared", "absolute", "huber")),
        {"dataset": "linear", "loss": "huber", "hidden": (), "standardize": True},
        {"dataset": "blobs", "hidden": (), "schedule": "step"},
        *({"model": "logistic", "hidden": (), "positive": positive} for positive in (0, 1)),
        {"dropout": 0.3, "activation": "relu,tanh", "l2": 0.1},
        {
            "dropout": (0, 0.5),
            "optimizer": "nesterov",
            "momentum": 0.5,
            "shuffle": False,
            "l1": 0.1,
        },
        {"optimizer": "adam", "changes": [{"step": 10, "settings": {"optimizer": "momentum"}}]},
    ],
    ids=str,
)
def test_every_number_follows_from_the_numbers_shown(fields):
    run = Run(Experiment(**SMALL | fields))
    update, shown = stages(run, 11, Focus(1, (0, 0, 0)))
    results = {line.name: float(line.result) for line in click_through(update, shown)}
    run.advance(11)
    for layer, weights in enumerate(update.network.layers(run.parameters), 1):
        for (unit, source), weight in np.ndenumerate(weights):
            assert results[f"new-{layer}-{unit + 1}-{source + 1}"] == pytest.approx(weight, 5e-4)
    assert results["nudged-1-1-1"] == pytest.approx(results["g-1-1-1"], rel=2e-3, abs=1e-7)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"dataset": "digits", "dropout": 0.2, "l1": 0.001},
        {"dataset": "diabetes", "precision": "float32"},
        {"dataset": "curve", "loss": "huber", "hidden": (128,) * 8, "batch_size": 1, "l2": 0.01},
        {"dataset": "linear", "samples": 40_000, "loss": "absolute", "batch_size": "full"},
        {"dataset": "iris", "features": "1"},
        {"dataset": "pixels", "init": "zero", "precision": "float32"},
        {"dataset": "blobs", "hidden": (8,) * 8, "init": "large", "activation": "linear"},
        {"hidden": (8, 8), "init": "large", "activation": "sigmoid"},
        {"samples": 4, "test_share": 0.9},
    ],
    ids=str,
)
def test_any_run_has_short_stages_whose_numbers_open_to_all_their_terms(fields):
    update, shown = stages(Run(Experiment(**fields, learning_rate=1e-9)))
    click_through(update, shown, most=100, rounding=1e-6)
    for each in shown.values():
        assert isinstance(each.picture, str) or go.Figure(each.picture).data
        assert len(each.sheet) < 500_000
        assert not re.search(r"\b(nan|inf)\b", each.sheet)


def test_a_wide_layers_sum_has_every_term():
    update, _ = stages(Run(Experiment(hidden=(128,))))
    (line,) = calculator.lines(sheet.explained(find(update, "z-2-1-1")))
    assert line.terms.count(" * ") == 128


def test_the_paths_of_a_weight_add_up_to_pytorchs_gradient_for_that_example():
    torch = pytest.importorskip("torch")
    run = Run(Experiment(dataset="blobs", hidden=(3, 4), batch_size=5))
    update, shown = stages(run, 2, Focus(3, (0, 2, 1)))
    weights = [torch.tensor(w, requires_grad=True) for w in update.network.layers(update.before)]
    a = torch.tensor(update.dataset.inputs[update.rows[3]])
    for w in weights:
        a = (z := w[:, :-1] @ a + w[:, -1]).tanh()
    (-z.log_softmax(0)[update.dataset.y[update.rows[3]]] / 5).backward()
    paths = [n for n in calculator.lines(shown["Chain rule"].sheet) if n.name.startswith("path")]
    assert len(paths) == 4 * 3
    assert sum(float(n.result) for n in paths) == pytest.approx(weights[0].grad[2, 1].item(), 2e-3)


def test_the_diagram_lights_all_paths_of_the_weight_or_the_one_that_is_open():
    update, shown = stages(Run(Experiment(**SMALL)), focus=Focus(0, (0, 1, 0)))
    assert shown["Chain rule"].picture.count("dl-lit") == 2 + 4
    assert chain.lit(update, (0, 1, 0), "path-1-1-1-2-1-2") == [(0, 1, 0), (1, 0, 1), (2, 1, 0)]


@pytest.mark.parametrize(
    "name", ["z-9-1-1", "z-1-1", "z-0-1-1", "h-3-1-1", "m-1-1-1", "y-3-1", "path-1-1-1", "no", "",
             "batch_1", "velocity-1-1-1", "g-1-1-4", "z-1-1-1-1", "l1-1", "nudged-1-3-1"]
)  # fmt: skip
def test_a_name_that_the_update_lacks_finds_nothing(name):
    assert find(stages(Run(Experiment(**SMALL)))[0], name) is None


def test_the_picture_marks_the_rows_of_the_batch():
    update, shown = stages(Run(Experiment()))
    for trace in (t for t in shown["Minibatch"].picture["data"] if t.get("opacity") == 1):
        xs = np.frombuffer(b64decode(trace["x"]["bdata"]), trace["x"]["dtype"])
        rows = update.rows[np.ravel(trace["customdata"]) - 1]
        np.testing.assert_allclose(xs, update.dataset.inputs[rows, 0], 1e-6)


def test_a_tables_names_stay_text():
    frame = pd.DataFrame({"<b>$x$": range(20), "kind": ["<u>a", "\\b"] * 10})
    update, shown = stages(Run.from_table(frame, target="kind", features=["<b>$x$"]))
    names = {name for each in shown.values() for name in calculator.picks(each.sheet)}
    everything = str(shown) + "".join(sheet.explained(find(update, name)) for name in names)
    assert "&lt;b&gt;" in everything and "<b>" not in everything and "<u>" not in everything


def test_moving_crosses_updates_and_stops_at_the_ends():
    assert move(1, 4, 1, stages=5, updates=3) == (2, 0)
    assert move(2, 0, -1, stages=5, updates=3) == (1, 4)
    assert move(1, 0, -1, stages=5, updates=3) == (1, 0)
    assert move(3, 4, 1, stages=5, updates=3) == (3, 4)
