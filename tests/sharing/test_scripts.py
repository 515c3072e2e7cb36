"""Exported scripts are run, and end where the app does."""

import ast
import io
import json
import re
import subprocess
import sys
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import Experiment, InputError, Run, preset
from descentlab.data.catalogue import DATASETS
from descentlab.model.activations import ACTIVATIONS
from descentlab.model.network import STARTS
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.model.schedules import SCHEDULES
from descentlab.sharing.scripts import STYLES, notebook, script, sections, write_script

SMALL = {"samples": 60, "batch_size": 16, "epochs": 4}  # 45 rows: a short last batch
STOPS = {**SMALL, "validation_share": 0.3, "patience": 2, "learning_rate": 1, "epochs": 40}
PENALISED = {"l1": 0.02, "l2": 0.01}
CHANGES = [
    {"step": 0, "settings": {"learning_rate": 0.05}, "weights": [[0, 1, 0, 1.5]]},
    {"step": 2, "settings": {"optimizer": "adam", "batch_size": "full", "l1": 0.01}},
    {"step": 4, "settings": {"dropout": 0.2, "batch_size": 7, "schedule": "cosine"}},
    {"step": 9, "settings": {"optimizer": "momentum", "l2": 0.1}, "weights": [[1, 0, 8, -1]]},
    {"step": 12, "settings": {"optimizer": "adam", "epochs": 7, "dropout": 0}},
]
CASES = {
    **{name: {"dataset": name, "samples": 60, "epochs": 2} for name in DATASETS if name != "table"},
    **{f"{name} units": {**SMALL, "activation": name} for name in ACTIVATIONS},
    **{name: {**SMALL, "optimizer": name, **PENALISED} for name in OPTIMIZERS},
    **{name: {**SMALL, "schedule": name} for name in SCHEDULES},
    **{name: {**SMALL, "init": name} for name in STARTS},
    "linear data": {**SMALL, "dataset": "linear", "inputs": 5, "features": "x4,x2"},
    "absolute": {**SMALL, "dataset": "linear", "loss": "absolute", "outliers": 0.1},
    "huber": {**SMALL, "dataset": "linear", "loss": "huber", "correlation": 0.5},
    "each layer": {**SMALL, "hidden": (4, 3, 5), "activation": "relu,gelu,sigmoid"},
    "dropout": {**SMALL, "dropout": 0.3, "l2": 0.01},
    "dropout by layer": {**SMALL, "hidden": (4, 3, 5), "dropout": "0.2,0,0.5"},
    "dropout by layer later": {
        **SMALL,
        "changes": [
            {"step": 2, "settings": {"dropout": [0.1, 0.4]}},
            {"step": 5, "settings": {"dropout": 0.2}},
        ],
    },
    "less momentum": {**SMALL, "optimizer": "nesterov", "momentum": 0.5, **PENALISED},
    "starting scale": {**SMALL, "init_scale": 2.5, "activation": "sine,relu"},
    "unshuffled": {**SMALL, "shuffle": False},
    "shifted": {**SMALL, "shift": 1},
    "degree": {**SMALL, "dataset": "curve", "model": "linear", "degree": 4},
    "many inputs": {**SMALL, "dataset": "linear", "inputs": 200, "true_weights": 0.01},
    "full batch": {**SMALL, "batch_size": "full", "test_share": 0, "dropout": 0.1},
    "features": {**SMALL, "features": "x2,x1^2,x1*x2,sin(x2)", "standardize": True},
    "powers": {**SMALL, "dataset": "curve", "model": "linear", "features": "x1,x1^3,x1^12"},
    "columns": {"dataset": "wine", "features": "proline,alcohol", "epochs": 3},
    "unscaled": {"dataset": "iris", "standardize": False, "epochs": 3},
    "points": {**SMALL, "added": [[0.5, 1, 1], [2, 0, 0]], "removed": (3, 17, 18)},
    "float32": {**SMALL, "precision": "float32", "dropout": 0.2, "optimizer": "adam"},
    "float32 regression": {"dataset": "diabetes", "precision": "float32", "epochs": 3},
    "validation": {"dataset": "diabetes", "validation_share": 0.2, "epochs": 3},
    "early stopping": {**STOPS, "dropout": 0.1},
    "early stopping, changed": {
        **STOPS,
        "dataset": "xor",
        "changes": [{"step": 25, "settings": {"learning_rate": 2}}],
    },
    "logistic": {**SMALL, **PENALISED, "model": "logistic", "init": "zero", "positive": 0},
    "logistic float32": {**STOPS, "model": "logistic", "precision": "float32", "threshold": 0.7},
    "threshold": {**SMALL, "imbalance": 0.2, "threshold": 0.3, "test_share": 0},
    "changes": {**SMALL, "changes": CHANGES},
    "cut short": {
        **SMALL,
        "schedule": "step",
        "changes": [{"step": 7, "settings": {"epochs": 1}}],
    },
}


@pytest.fixture(params=STYLES)
def style(request):
    if request.param == "numpy":
        yield request.param
        return
    torch = pytest.importorskip("torch")
    yield request.param
    torch.set_default_dtype(torch.float32)


def execute(source):
    """The script's lines of output, and its variables."""
    if "import torch" in source:
        sys.modules["torch"].set_default_dtype(sys.modules["torch"].float32)
    output, variables = io.StringIO(), {}
    with redirect_stdout(output), np.errstate():
        exec(source, variables)
    return output.getvalue().splitlines(), variables


def assert_ends_as_the_app(lines, run):
    run.finish()
    assert run.status == "finished"
    tolerance = 1e-9 if run.experiment.precision == "float64" else 1e-6
    assert float(lines[-1].split()[-1]) == pytest.approx(run.metrics["train_loss"], abs=tolerance)
    if (test_loss := run.metrics["test_loss"]) is not None:
        assert float(lines[-2].split()[-1]) == pytest.approx(test_loss, rel=1e-4)
    shares = [line.split() for line in lines if "precision" in line or "recall" in line]
    assert shares or (run.experiment.model != "logistic" and run.experiment.threshold == 0.5)
    for part, name, value in shares:
        wanted = run.metrics[f"{part.removesuffix('ing')}_{name}"]
        assert float(value) == pytest.approx(wanted, abs=1e-5)
    if run.experiment.patience:
        assert run.step < run.plan.steps and f"keeping epoch {run.best_epoch}" in lines


@pytest.mark.parametrize("case", CASES)
def test_a_script_ends_at_the_apps_loss(case, style):
    experiment = Experiment(**CASES[case])
    lines, _ = execute(script(experiment, style))
    assert_ends_as_the_app(lines, Run(experiment))


_settings = st.fixed_dictionaries(
    {},
    optional={
        "optimizer": st.sampled_from(list(OPTIMIZERS)),
        "schedule": st.sampled_from(list(SCHEDULES)),
        "learning_rate": st.sampled_from([0.003, 0.01]),
        "batch_size": st.sampled_from([7, 15, "full"]),
        "epochs": st.integers(4, 6),
        "l1": st.sampled_from([0, 0.01]),
        "l2": st.sampled_from([0, 0.1]),
        "dropout": st.sampled_from([0, 0.2, (0, 0.3)]),
        "momentum": st.sampled_from([0, 0.5, 0.9]),
    },
)


@pytest.mark.parametrize("name", STYLES)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(start=_settings, changes=st.dictionaries(st.integers(0, 4), _settings, max_size=3))
def test_any_series_of_changes_is_followed(name, start, changes):
    torch = None if name == "numpy" else pytest.importorskip("torch")
    steps = [{"step": step, "settings": changes[step]} for step in sorted(changes)]
    experiment = Experiment(**{**SMALL, "learning_rate": 0.01, **start}, changes=steps)
    lines, _ = execute(script(experiment, name))
    if torch:
        torch.set_default_dtype(torch.float32)
    assert_ends_as_the_app(lines, Run(experiment))


def test_a_script_runs_by_itself(style, tmp_path):
    experiment = preset("linear-from-scratch")
    (tmp_path / "train.py").write_text(script(experiment, style))
    done = subprocess.run(
        [sys.executable, "train.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stderr == ""
    assert len(done.stdout.split()[-1].lstrip("0.")) >= 10
    assert_ends_as_the_app(done.stdout.splitlines(), Run(experiment))


@pytest.mark.parametrize("target", ["price", "kind"])
def test_a_tables_names_stay_text(style, target):
    names = ['a"""\n# %% b\nraise SystemExit', "{{ 7 * 7 }}\\", "größe'"]
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(50, 10, (40, 3)), columns=names)
    frame["kind"] = random.choice(["it's", '"so"', "#"], 40)
    frame["price"] = 1000 * frame[names[2]] + random.normal(0, 100, 40)
    run = Run.from_table(frame, target=target, epochs=3)
    source = script(run.experiment, style, run.table)
    lines, variables = execute(source)
    assert_ends_as_the_app(lines, run)
    assert variables["columns"] == list(run.dataset.input_names)
    assert list(sections(source)) == list(sections(script(Experiment(), style)))


@pytest.mark.parametrize("name", STYLES)
def test_a_script_holds_only_what_it_uses(name):
    source = script(Experiment(), name)
    modules = {
        (getattr(node, "module", None) or node.names[0].name).split(".")[0]
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert modules == {"numpy", "sklearn", *(() if name == "numpy" else ["torch"])}
    for unused in ("adam", "relu", "dropout", "l1", "l2", "schedule", "spread[", "step +="):
        assert unused not in source.lower()
    assert len([line for line in source.splitlines() if line]) < 85


def test_a_diverging_script_stops_and_says_so(style):
    experiment = Experiment(dataset="linear", learning_rate=1000, batch_size=1)
    lines, _ = execute(script(experiment, style))
    assert lines == ["Diverged: lower the learning rate."]


def test_a_script_diverges_in_the_same_epoch_as_the_app(style):
    run = Run(Experiment(dataset="linear", batch_size="full", learning_rate=2.5, epochs=200))
    run.finish()
    _, variables = execute(script(run.experiment, style))
    assert run.diverged and variables["epoch"] == run.epoch
    assert "Expect this run to diverge" in variables["__doc__"]


def stated(variables):
    words = " ".join(variables["__doc__"].split()).partition("training loss")[2]
    return words, [float(number) for number in re.findall(r"\d+\.?\d*", words)]


def test_a_script_states_the_loss_that_it_ends_on(style):
    lines, variables = execute(script(Experiment(**SMALL), style))
    assert stated(variables)[1] == [pytest.approx(float(lines[-1].split()[-1]), abs=1e-6)]


def test_a_script_that_magnifies_rounding_states_a_range_and_why():
    source = script(Experiment(samples=100, epochs=60, learning_rate=3), "numpy")
    words, (low, high) = stated(execute(source)[1])
    assert "magnifies rounding" in words and 0 < low < high


def test_a_notebooks_cells_are_the_script_and_two_pictures():
    experiment = Experiment(**SMALL, dataset="xor")
    cells = json.loads(notebook(experiment, "numpy"))["cells"]
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    for cell in code:
        ast.parse(cell)
    assert len(code) > 4
    assert_ends_as_the_app(execute("\n".join(code[:-2]))[0], Run(experiment))


@pytest.mark.parametrize("dataset", ["moons", "spiral"])
def test_the_script_on_the_page_runs(dataset):
    run = Run(Experiment(dataset=dataset, epochs=2))
    source = write_script(run.experiment, run.dataset, "numpy", abridged=True)
    assert_ends_as_the_app(execute(source)[0], run)


def test_a_script_with_too_many_rows_for_the_page_says_so_when_run():
    run = Run(Experiment(dataset="xor", samples=30_000))
    with pytest.raises(SystemExit, match="Download the script"):
        execute(write_script(run.experiment, run.dataset, "numpy", abridged=True))


def test_what_cannot_be_exported_is_refused_with_its_cause():
    with pytest.raises(InputError, match="style must be one of numpy, autograd, torch"):
        script(Experiment(), "jax")
    with pytest.raises(InputError, match="layer 9"):
        script(Experiment(changes=[{"step": 1, "weights": [[9, 0, 0, 1]]}]), "numpy")
