"""The built-in lessons, and playing them as a student can."""

from functools import cache

from descentlab.experiment.experiment import SETTINGS
from descentlab.lessons.catalogue import BUILT_IN, load_catalogue
from descentlab.lessons.goals import MEASURES, judge
from descentlab.lessons.rules import attempt, check_rules
from descentlab.training.run import COLUMNS, TrainingRun

LESSONS = load_catalogue(BUILT_IN).lessons


def by_hand(*weights):
    return {"changes": [{"step": 0, "weights": list(weights)}]}


def line(weight, bias):
    return by_hand([0, 0, 0, weight], [0, 0, 1, bias])


UPPER_UNIT = [[0, 0, 0, 1], [0, 0, 1, -1], [1, 0, 2, 2], [1, 1, 0, 2]]
LOWER_UNIT = [[0, 1, 0, -1], [0, 1, 1, 1], [1, 1, 1, 2]]
# Each is the one that the lesson's hint or explanation gives.
SOLUTIONS = {
    "line-by-hand": line(2, 1),
    "loss": line(-1.4, 1.9),
    "one-step": {"learning_rate": 1},
    "linear-regression": {"learning_rate": 0.3, "epochs": 20},
    "learning-rate-and-batch-size": {"batch_size": 32},
    "why-vectorise": {"batch_size": 128, "learning_rate": 0.5},
    "outliers": {"loss": "huber"},
    "scaling": {"standardize": True, "learning_rate": 0.3},
    "optimiser-race": {"optimizer": "momentum", "learning_rate": 0.2},
    "early-stopping": {"patience": 20},
    "bias-and-variance": {"degree": 4},
    "weight-decay": {"l2": 2},
    "l1-against-l2": {"l1": 0.2},
    "logistic-regression": {"epochs": 100},
    "thresholds": {"threshold": 0.25},
    "imbalance": {"threshold": 0.2},
    "softmax-regression": {"samples": 5000},
    "xor-by-hand": by_hand(*UPPER_UNIT, *LOWER_UNIT),
    "features-against-layers": {"features": ["x1^2", "x2^2"]},
    "why-a-non-linearity": {"activation": "tanh"},
    "backpropagation": {"learning_rate": 3, "epochs": 200},
    "capacity": {"hidden": [3]},
    "starting-weights": {"init": "scaled"},
    "vanishing-gradients": {"activation": "relu"},
    "overfitting": {"l2": 0.01},
    "dropout": {"dropout": 0.5},
    "spiral-challenge": {"hidden": [8, 8, 8], "optimizer": "adam"},
    "project": {"hidden": [32], "optimizer": "adam", "learning_rate": 0.01},
}


@cache
def trained(experiment):
    run = TrainingRun(experiment)
    run.finish()
    return run


def play(name, **fields):
    """From the lesson's start, with only its own controls and their stops."""
    for field, chosen in fields.items():
        assert not SETTINGS[field].stops or chosen in SETTINGS[field].stops
    experiment = attempt(LESSONS[name], fields)
    check_rules(LESSONS[name], experiment)
    assert experiment == LESSONS[name].experiment.replace(**fields)
    return trained(experiment)


def solved(name):
    return play(name, **SOLUTIONS[name])


def meets(name, **fields):
    return judge(LESSONS[name].goal, play(name, **fields)).met


def rivals(name):
    return {label: trained(experiment) for label, experiment in LESSONS[name].rivals}


def value(run, measure):
    return MEASURES[measure].of(run)


def curve(run, column):
    return run.records()[:, COLUMNS.index(column)]


def answer(name):
    question = LESSONS[name].question
    return question.choices[question.answer - 1]
