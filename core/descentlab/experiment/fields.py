"""The fields of an Experiment. Each states its default, bounds and help here, once.

Controls, links, flags and saved files all derive from them. Which defaults suit which dataset is in
`data/catalogue.py`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
)

from descentlab.data.catalogue import DATASETS
from descentlab.data.features import MAX_POWER
from descentlab.data.tables.reference import TableReference
from descentlab.experiment.changes import Change
from descentlab.experiment.defaults import MAX_INPUTS, MODELS, PRECISIONS, TASKS
from descentlab.experiment.settings import (
    Layers,
    Names,
    Nested,
    Numbers,
    OneIfAlike,
    OneOrEach,
    Setting,
    ladder,
)
from descentlab.model.activations import ACTIVATIONS
from descentlab.model.losses import LOSSES
from descentlab.model.network import STARTS
from descentlab.model.optimizers import MOMENTUM, OPTIMIZERS
from descentlab.model.schedules import SCHEDULES

if TYPE_CHECKING:
    from descentlab.experiment.experiment import Experiment

MAX_LAYERS, MAX_UNITS = 8, 128
MAX_POINT_EDITS, MAX_CHANGES = 200, 50

Units = Annotated[int, Field(ge=1, le=MAX_UNITS)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
TrueWeight = Annotated[float, Field(ge=-1000, le=1000)]
Chance = Annotated[float, Field(ge=0, le=0.9)]
_SEED = Field(0, ge=0, le=2**32 - 1)
_PENALTIES = (0, *ladder(1e-5, 1))


def _generated(experiment: Experiment) -> bool:
    return not experiment.entry.real


def _takes(name: str) -> Callable[[Experiment], bool]:
    return lambda experiment: name in experiment.entry.defaults


def _has_layers(experiment: Experiment) -> bool:
    return experiment.model == "network" and bool(experiment.hidden)


def _two_classes(experiment: Experiment) -> bool:
    return experiment.two_classes


def _own_table(experiment: Experiment) -> bool:
    return experiment.dataset == "table"


def _clickable(experiment: Experiment) -> bool:
    return experiment.entry.numbered_inputs and experiment.input_count <= 2


def _one_input(experiment: Experiment) -> bool:
    return experiment.entry.numbered_inputs and experiment.input_count == 1


# fmt: off
class Fields(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    dataset: Annotated[str, Setting(
        "Dataset", "The rows to learn from.", "data", choices=DATASETS)] = "moons"
    classes: Annotated[int, Setting(
        "Classes", "How many classes there are (arms, for spirals).", "data",
        range(2, 7), applies=_takes("classes"))] = Field(2, ge=2, le=6)
    noise: Annotated[float, Setting(
        "Noise", "How far the rows stray from the truth.", "data",
        (0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3, 5),
        applies=_generated)] = Field(0.2, ge=0, le=100)
    samples: Annotated[int, Setting(
        "Samples", "Rows in all, before the test rows are set aside.", "more data",
        (10, 20, 30, 50, 100, 200, 300, 400, 500, 600, 1000, 2000, 5000, 10_000, 20_000),
        applies=_generated)] = Field(400, ge=4, le=100_000)
    test_share: Annotated[float, Setting(
        "Test share", "The share of rows kept out of training, to judge the model.", "more data",
        (0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9))] = Field(0.25, ge=0, le=0.9)
    validation_share: Annotated[float, Setting(
        "Validation share", "The share of all rows to tune on. The test score then stays hidden "
        "until you ask for it.", "more data",
        (0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5))] = Field(0.0, ge=0, le=0.9)
    inputs: Annotated[int, Setting(
        "Inputs", "How many input columns the data has.", "more data",
        (*range(1, 21), 25, 30, 40, 50, 75, 100, 150, MAX_INPUTS),
        applies=_takes("inputs"))] = Field(2, ge=1, le=MAX_INPUTS)
    true_weights: Annotated[tuple[TrueWeight, ...], Numbers, Setting(
        "True weights", "The weights that make the data: one for all inputs, or one each.",
        "more data", expects=f"1 to {MAX_INPUTS} numbers from -1,000 to 1,000, such as 2, -3.4",
        applies=_takes("true_weights"))] = Field((), max_length=MAX_INPUTS)
    true_bias: Annotated[float, Setting(
        "True bias", "The bias that makes the data.", "more data",
        applies=_takes("true_bias"))] = Field(0.0, ge=-1000, le=1000)
    outliers: Annotated[float, Setting(
        "Outliers", "The share of rows whose target is far too high.", "more data",
        (0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3),
        applies=_takes("outliers"))] = Field(0.0, ge=0, le=0.5)
    correlation: Annotated[float, Setting(
        "Correlation", "How alike any two inputs are.", "more data",
        (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1),
        applies=_takes("correlation"))] = Field(0.0, ge=0, le=1)
    scale_ratio: Annotated[float, Setting(
        "Scale ratio", "How many times wider the last input spreads than the first.", "more data",
        ladder(1, 1000), applies=_takes("scale_ratio"))] = Field(1.0, ge=1, le=1000)
    imbalance: Annotated[float, Setting(
        "Imbalance", "The positive class's share of the rows. At 0.5 the classes are left as they "
        "are drawn.", "more data", (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9),
        applies=lambda e: _generated(e) and e.two_classes)] = Field(0.5, ge=0.001, le=0.999)
    positive: Annotated[str, Setting(
        "Positive class", "Of two classes, the one to find: precision, recall and the threshold "
        "are about it.", "more data", expects="the name of one of the two classes",
        applies=_two_classes)] = Field("", max_length=1000)
    shift: Annotated[float, Setting(
        "Shift", "How far the test rows move along the first input, in standard deviations.",
        "more data", (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5),
        applies=lambda e: e.entry.numbered_inputs)] = Field(0.0, ge=0, le=10)
    data_seed: Annotated[int, Setting(
        "Data seed", "Sets the generated rows and the split.", "more data")] = _SEED
    added: Annotated[tuple[tuple[Coordinate, ...], ...], Nested, Setting(
        "Added points", "Extra training rows, each its inputs and then its target or class.",
        expects=f"up to {MAX_POINT_EDITS} rows of numbers, such as [[0.5,1,0]]",
        applies=_clickable)] = Field((), max_length=MAX_POINT_EDITS)
    removed: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Numbers, Setting(
        "Removed points", "Positions, from 0, of generated rows to leave out.",
        expects=f"up to {MAX_POINT_EDITS} row positions, such as 3,17",
        applies=_clickable)] = Field((), max_length=MAX_POINT_EDITS)
    table: Annotated[TableReference | None, Nested, Setting(
        "Table", "The name and fingerprint of your table.",
        expects="a table's name and fingerprint", applies=_own_table)] = None
    target: Annotated[str, Setting(
        "Target", "The column to predict: a name, or a position from 1.",
        expects="a column's name or position", applies=_own_table)] = Field("", max_length=1000)
    task: Annotated[str, Setting(
        "Task", "Whether the target is a quantity or a class.",
        choices=TASKS, applies=_own_table)] = "regression"

    model: Annotated[str, Setting(
        "Model", "What learns. Only models that fit the data are offered.", "model",
        choices=MODELS)] = "network"
    hidden: Annotated[tuple[Units, ...], Layers, Setting(
        "Hidden layers", "The units in each hidden layer, such as 8,8.", "model",
        expects=f"0 to {MAX_LAYERS} layers of 1 to {MAX_UNITS} units, such as 8,8",
        applies=lambda e: e.model == "network")] = Field((), max_length=MAX_LAYERS)
    activation: Annotated[str, Setting(
        "Activation", "The bend in each hidden unit: one for all layers, or one each.", "model",
        choices=ACTIVATIONS, applies=_has_layers)] = "tanh"
    features: Annotated[tuple[str, ...], Names, Setting(
        "Features", "What the model is shown. With none chosen it sees every plain input.",
        "model", expects="a list of names, such as x1,x2,x1*x2")] = Field((), max_length=2000)
    degree: Annotated[int, Setting(
        "Degree", "The model is shown every power of a single input up to this one.", "more model",
        range(1, MAX_POWER + 1), applies=_one_input)] = Field(1, ge=1, le=MAX_POWER)
    standardize: Annotated[bool, Setting(
        "Standardise", "Scale each feature to mean 0 and spread 1 on the training rows.",
        "more model", expects="true or false")] = False
    init: Annotated[str, Setting(
        "Starting weights", "Their spread: 1/√inputs (scaled), 0.01 (small), 3 (large) or 0.",
        "more model", choices=STARTS)] = "scaled"
    init_scale: Annotated[float, Setting(
        "Starting scale", "Multiplies the starting weights.", "more model",
        (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 10, 30, 100),
        applies=lambda e: e.init != "zero")] = Field(1.0, ge=0.001, le=1000)
    dropout: Annotated[Chance | tuple[Chance, ...], OneOrEach, OneIfAlike, Setting(
        "Dropout", "The chance that a hidden unit sits out a row in training.", "more model",
        (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7), applies=_has_layers,
        expects="a number from 0 to 0.9, or one for each hidden layer, such as 0.2,0.5")] = 0.0
    threshold: Annotated[float, Setting(
        "Threshold", "The probability above which a row is called positive. It changes no weight.",
        "more model", [n / 100 for n in range(101)], applies=_two_classes)] = Field(0.5, ge=0, le=1)

    learning_rate: Annotated[float, Setting(
        "Learning rate", "How far each update steps against the gradient.", "training",
        ladder(1e-5, 10, (1, 2, 3, 5)))] = Field(0.1, ge=1e-12, le=1000)
    batch_size: Annotated[Annotated[int, Field(ge=1, le=1_000_000)] | Literal["full"], Setting(
        "Batch size", "Rows in each update; full means all of them.", "training",
        (1, 2, 5, 10, 16, 32, 64, 128, 256, "full"),
        expects="a whole number from 1 to 1,000,000, or full")] = 10
    epochs: Annotated[int, Setting(
        "Epochs", "How many times training goes through all the training rows.", "training",
        ladder(1, 20_000, (1, 2, 3, 5)))] = Field(200, ge=1, le=100_000)
    optimizer: Annotated[str, Setting(
        "Optimiser", "How a gradient becomes a step.", "more training", choices=OPTIMIZERS)] = "sgd"
    momentum: Annotated[float, Setting(
        "Momentum", "The share of its velocity that a step keeps from the one before.",
        "more training", (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99),
        applies=lambda e: OPTIMIZERS[e.optimizer].has_velocity)] = Field(MOMENTUM, ge=0, le=0.999)
    shuffle: Annotated[bool, Setting(
        "Shuffle", "Put the training rows in a new order for each epoch.", "more training",
        expects="true or false")] = True
    schedule: Annotated[str, Setting(
        "Schedule", "How the learning rate falls: not at all, tenfold each third, or smoothly.",
        "more training", choices=SCHEDULES)] = "constant"
    loss: Annotated[str, Setting(
        "Loss", "What a wrong prediction costs.", "more training",
        choices=LOSSES)] = "cross_entropy"
    l2: Annotated[float, Setting(
        "L2 penalty", "Adds l2/2·Σw² to the objective, which keeps weights small.",
        "more training", (*_PENALTIES, 2, 3, 5, 10))] = Field(0.0, ge=0, le=100)
    l1: Annotated[float, Setting(
        "L1 penalty", "Adds l1·Σ|w| to the objective, which sets weights to exactly 0.",
        "more training", _PENALTIES)] = Field(0.0, ge=0, le=100)
    patience: Annotated[int, Setting(
        "Patience", "Stop after this many epochs without a better validation loss, and keep the "
        "best epoch. 0 never stops early.", "more training",
        (0, *ladder(1, 1000)))] = Field(0, ge=0, le=100_000)
    seed: Annotated[int, Setting(
        "Seed", "Sets the starting weights and the order of the batches.", "more training")] = _SEED
    precision: Annotated[str, Setting(
        "Precision", "float32 is quicker on wide layers; float64 keeps more digits.",
        "more training", choices=PRECISIONS)] = "float64"
    changes: Annotated[tuple[Change, ...], Nested, Setting(
        "Changes", "Weights and settings that are changed part of the way through the run.",
        expects=f'up to {MAX_CHANGES} changes, such as [{{"step":100,"settings":{{"l2":0.1}}}}]',
        )] = Field((), max_length=MAX_CHANGES)
    # fmt: on
