import pytest

from descentlab import Experiment
from descentlab.experiment.datasets import make_dataset
from descentlab.figures.stepping.stages import stage_names
from descentlab.sharing.script_lines import stage_lines
from descentlab.sharing.scripts import write_script

SWITCH = [{"step": 2, "settings": {"optimizer": "adam", "schedule": "cosine"}}]


def by_stage(in_force=None, **fields):
    experiment = Experiment(epochs=2, **fields)
    source = write_script(experiment, make_dataset(experiment), "numpy", abridged=True)
    optimizer = in_force or experiment.optimizer
    return source, {name: stage_lines(source, name, optimizer) for name in stage_names(experiment)}


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"dataset": "linear", "loss": "huber", "batch_size": "full", "schedule": "step"},
        {"dataset": "iris", "optimizer": "rmsprop", "l1": 0.1, "l2": 0.1},
        {"hidden": (3, 3, 3), "activation": "gelu,relu,linear", "dropout": 0.2, "changes": SWITCH},
    ],
    ids=str,
)
def test_the_stages_show_only_the_scripts_lines_and_all_of_its_backpropagation(fields):
    source, stages = by_stage(**fields)
    shown = {line.strip() for code in stages.values() for line in code.splitlines()} - {"..."}
    assert shown <= {line.strip() for line in source.splitlines()}
    gradients = source[source.index("def gradients") :].split("\n\n")[0]
    assert {line.strip() for line in gradients.splitlines()} <= shown


def test_each_stage_has_its_own_lines_and_the_functions_that_they_call():
    _, stages = by_stage(activation="gelu", optimizer="nesterov")
    assert "def batches" in stages["Minibatch"]
    assert "def gelu(" in stages["Forward"] and "d3" not in stages["Forward"]
    assert "def log_softmax" in stages["Loss"] and "def loss" in stages["Loss"]
    assert "softmax(z) - y" in stages["Gradient 3"] and "d2" not in stages["Gradient 3"]
    assert "def gelu_slope" in stages["Gradient 1"] and "x.T @ d1" in stages["Gradient 1"]
    assert "(g + momentum * v)" in stages["Update"]


def test_the_update_is_that_of_the_optimiser_in_force():
    before, after = (by_stage(name, changes=SWITCH)[1]["Update"] for name in ("sgd", "adam"))
    assert "def sgd" in before and "def adam" not in before
    assert "def adam" in after and "def sgd" not in after
