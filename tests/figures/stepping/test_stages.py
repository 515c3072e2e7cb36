"""The equations on the page are true: their numbers are worked out again from the LaTeX."""

import math
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from descentlab import Experiment, Run
from descentlab.analysis.one_update import Stepper
from descentlab.figures.stepping import latex
from descentlab.figures.stepping.stages import move, stage, stage_names
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.training.work import complete


def stages(run, number=3):
    update = complete(Stepper(run.experiment, run.dataset).update(number))
    names = stage_names(run.experiment)
    return update, {name: stage(update, position) for position, name in enumerate(names)}


def value(text):
    """Evaluates LaTeX arithmetic on numbers and whole matrices."""

    def array(match):
        rows = [[float(cell) for cell in row.split("&")] for row in match[2].split(r"\\")]
        return f"(10.0**{match[1] or 0} * array({rows}))"

    text = re.sub(
        r"(?:10\^\{(-?\d+)\}\\!)?\\begin\{bmatrix\*\}\[r\](.*?)\\end\{\w+\*\}", array, text
    )
    for pattern, python in (
        (r"\{\\times\}10\^\{(-?\d+)\}", r"e\1"),
        (r"\^\{([^{}]*)\}", r"**(\1)"),
        (r"\^", "**"),
        (r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)"),
        (r"\\frac\{([^{}]*)\}\{([^{}]*)\} (?=[(\\])", r"(\1)/(\2) * "),
        (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)"),
        (r"\\text\{clip\}\((\S+), \{\\pm\}(\S+)\)", r"clip(\1, -\2, \2)"),
        (r"\\ln (\S+)", r"log(\1)"),
        (r"\\text\{softmax\}(.*)", r"softmax(\1)"),
        (r"\\[co]dot", "*"),
        (r"\\,|\\left|\\right", ""),
        (r"\) \(", ") @ ("),
    ):
        text = re.sub(pattern, python, text)
    names = {"array": np.array, "clip": np.clip, "sqrt": math.sqrt, "log": math.log, "e": math.e}
    return eval(text, {**names, "softmax": lambda z: np.exp(z) / np.exp(z).sum()})


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_line_of_the_update_adds_up_and_ends_at_the_runs_weights(optimizer):
    run = Run(Experiment(hidden=(2,), optimizer=optimizer, l1=0.01, schedule="cosine", epochs=3))
    *scalars, first, second = stages(run, 40)[1]["Update"].equations
    for equation in scalars:
        left, right = map(value, equation.numbers.split(" = "))
        assert left == pytest.approx(right, rel=1e-4), equation
    run.advance(40)
    assert np.abs(run.parameters - right).min() < 1e-5
    for equation, weights in zip((first, second), run.weights, strict=True):
        for side in equation.numbers.split(" = "):
            np.testing.assert_allclose(value(side), weights, atol=1.1e-3)


def test_the_passes_of_a_small_network_can_be_worked_by_hand():
    _, shown = stages(Run(Experiment(hidden=(2,), batch_size=2)))
    names = ("Forward", "Loss", "Gradient 2", "Gradient 1")
    equations = [equation for name in names for equation in shown[name].equations]
    assert len(equations) == 11
    for equation in equations:
        left, right = re.split(r" \\xrightarrow| \\qquad", equation.numbers)[0].split(" = ")
        np.testing.assert_allclose(value(left), value(right), atol=3e-3, err_msg=equation.symbols)


@pytest.mark.parametrize("positive", [0, 1])
def test_logistic_regression_can_be_worked_by_hand(positive):
    _, shown = stages(Run(Experiment(model="logistic", batch_size=2, positive=positive)), 20)
    equations = [one for name in ("Forward", "Loss", "Gradient") for one in shown[name].equations]
    assert any(r"\sigma" in equation.symbols for equation in equations)
    for equation in equations:
        left, right = equation.numbers.split(r" \qquad")[0].split(" = ")
        np.testing.assert_allclose(np.ravel(value(left)), np.ravel(value(right)), atol=3e-3)


@pytest.mark.parametrize(
    "fields",
    [
        {"dataset": "digits", "dropout": 0.2, "l1": 0.001},
        {"dataset": "curve", "loss": "huber", "hidden": (128,) * 8, "batch_size": 1},
        {"dataset": "linear", "inputs": 50, "loss": "absolute", "batch_size": "full"},
        {"dataset": "linear", "inputs": 5, "features": "x3"},
        {"dataset": "iris", "features": "1"},
        {"dataset": "pixels", "init": "zero", "precision": "float32"},
        {"dataset": "blobs", "hidden": (8,) * 8, "init": "large", "activation": "linear"},
        {"samples": 4, "test_share": 0.9},
    ],
    ids=str,
)
def test_any_shape_gives_a_figure_and_a_short_finite_excerpt(fields):
    for shown in stages(Run(Experiment(**fields, learning_rate=1e-9)), 1)[1].values():
        assert go.Figure(shown.figure).data
        for equation in shown.equations:
            assert len(equation.numbers) < 800
            assert not re.search("nan|inf", equation.numbers + shown.note)


def test_the_picture_marks_the_rows_of_the_batch():
    update, shown = stages(Run(Experiment()))
    marked = [t for t in shown["Minibatch"].figure["data"] if t.get("opacity") == 1]
    xs = np.concatenate(
        [np.frombuffer(b64decode(t["x"]["bdata"]), t["x"]["dtype"]) for t in marked]
    )
    np.testing.assert_allclose(sorted(xs), sorted(update.dataset.inputs[update.rows, 0]), 1e-6)


def test_a_tables_names_reach_the_picture_as_text_and_nothing_else():
    frame = pd.DataFrame({"<b>$x$": range(20), "kind": ["<i>a", "\\b"] * 10})
    _, shown = stages(Run.from_table(frame, target="kind", features=["<b>$x$"]))
    assert (
        shown["Minibatch"].figure["layout"]["xaxis"]["title"]["text"].startswith("&lt;b&gt;&#36;")
    )
    assert not any("<b>" in str(each) or "<i>" in str(each) for each in shown.values())


def test_moving_crosses_updates_and_stops_at_the_ends():
    assert move(1, 4, 1, stages=5, updates=3) == (2, 0)
    assert move(2, 0, -1, stages=5, updates=3) == (1, 4)
    assert move(1, 0, -1, stages=5, updates=3) == (1, 0)
    assert move(3, 4, 1, stages=5, updates=3) == (3, 4)


@pytest.mark.parametrize("size", [1e-9, 0.5, 50, 500, 1e7])
def test_a_matrix_keeps_three_digits_at_any_size(size):
    values = size * np.array([[1.234, -0.567], [0, 1 / 3]])
    np.testing.assert_allclose(value(latex.matrix(values)), values, atol=0.005 * size)


def test_an_excerpt_of_the_classes_holds_the_true_one():
    assert all(position in latex.around(10, position) for position in range(10))
