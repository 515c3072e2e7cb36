"""Whole runs against scikit-learn's MLP and PyTorch eager, on one thread.

Ours is timed twice: with the metrics of every epoch, and only updating, as the others do.
"""

import warnings
from functools import partial
from itertools import pairwise
from time import perf_counter

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_info, threadpool_limits

from descentlab import Experiment
from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import make_dataset
from descentlab.training.run import TrainingRun
from descentlab.training.trainer import Trainer, make_network

WIDE = {"dataset": "digits", "hidden": (128,), "batch_size": 128, "epochs": 5}
CASES = [
    {"dataset": "linear", "samples": 1000, "epochs": 60},
    {"samples": 1000, "model": "logistic", "epochs": 60},
    {"samples": 200, "hidden": (3,), "batch_size": 200, "epochs": 2000},
    {"samples": 250, "hidden": (8, 8), "epochs": 200},
    {"samples": 250, "hidden": (8,) * 6, "epochs": 100},
    {"dataset": "digits", "hidden": (64,), "batch_size": 32, "epochs": 40},
    WIDE,
    WIDE | {"precision": "float32"},
    # Not tuned to: other data, other activations, ten times the rows.
    {"dataset": "xor", "samples": 2500, "hidden": (6, 4), "activation": "relu", "epochs": 20},
    {"dataset": "blobs", "classes": 5, "samples": 2500, "hidden": (12,), "epochs": 20},
    {"dataset": "surface", "samples": 2500, "hidden": (16, 16), "batch_size": 32, "epochs": 40},
    {"dataset": "spiral", "samples": 600, "hidden": (16, 16), "optimizer": "adam", "epochs": 40},
]
PLAIN = {"test_share": 0, "activation": "tanh", "l2": 0, "optimizer": "sgd", "schedule": "constant"}


def wide_rows(rows=6000):
    """Random pictures of 784 pixels in 10 classes."""
    random = np.random.RandomState(0)
    x = random.randn(rows, 784)
    y = (x @ random.randn(784, 10)).argmax(axis=1)
    names = tuple(map(str, range(784)))
    return Dataset(x, y, rows, np.arange(rows), names, "class", names[:10])


def ours(experiment, data):
    run = TrainingRun(experiment, data)
    run.finish()
    assert run.status == "finished" and len(run.records()) == experiment.epochs + 1


def updates_alone(experiment, data):
    trainer = Trainer(experiment, data)
    trainer.advance(trainer.plan.steps)


def scikit_learn(experiment, data):
    model = (MLPClassifier if data.class_names else MLPRegressor)(
        hidden_layer_sizes=experiment.hidden,
        activation=experiment.activation,
        solver=experiment.optimizer,
        momentum=0,
        alpha=0,
        learning_rate_init=experiment.learning_rate,
        batch_size=experiment.batch_size,
        max_iter=experiment.epochs,
        n_iter_no_change=experiment.epochs,
        random_state=0,
    )
    model.fit(data.x[:, :-1].astype(experiment.precision), data.y)


def pytorch(experiment, data):
    """In float32, PyTorch's default and its quickest."""
    sizes, layers = make_network(experiment, data).sizes, []
    bend = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}[experiment.activation]
    for inputs, units in pairwise(sizes):
        layers += [torch.nn.Linear(inputs, units), bend()]
    model = torch.nn.Sequential(*layers[:-1])
    x = torch.tensor(data.x[:, :-1], dtype=torch.float32)
    y, loss = torch.tensor(data.y), torch.nn.CrossEntropyLoss()
    if sizes[-1] == 1:
        y = y[:, None].float()
        loss = torch.nn.BCEWithLogitsLoss() if data.class_names else torch.nn.MSELoss()
    kind = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[experiment.optimizer]
    optimizer = kind(model.parameters(), experiment.learning_rate)
    for _ in range(experiment.epochs):
        order = torch.randperm(len(x))
        batches = (rows[order].split(experiment.batch_size) for rows in (x, y))
        for inputs, targets in zip(*batches, strict=True):
            optimizer.zero_grad()
            loss(model(inputs), targets).backward()
            optimizer.step()


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def main():
    threadpool_limits(1)
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", ConvergenceWarning)
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"Microseconds an epoch, the best of 5 taken in turn. BLAS: {', '.join(kernels)}.\n")
    print("| Net, rows, batch | ours | scikit-learn | PyTorch | times faster | updates alone |")
    print("|---|---|---|---|---|---|")
    for case in CASES:
        experiment = Experiment(**PLAIN | case)
        data = wide_rows() if experiment.hidden == WIDE["hidden"] else make_dataset(experiment)
        trainers = (ours, scikit_learn, pytorch, updates_alone)
        rounds = [[seconds(partial(t, experiment, data)) for t in trainers] for _ in range(5)]
        *times, alone = np.min(rounds, axis=0)
        shape = "-".join(map(str, make_network(experiment, data).sizes))
        name = f"{shape}, {data.rows:,}, {experiment.batch_size}"
        name += ", float32" * (experiment.precision == "float32")
        name += ", logistic" * (experiment.model == "logistic")
        name += ", Adam" * (experiment.optimizer == "adam")
        cells = " | ".join(f"{1e6 * time / experiment.epochs:,.0f}" for time in times)
        rival = min(times[1:])
        print(f"| {name} | {cells} | {rival / times[0]:.1f} | {rival / alone:.1f} |", flush=True)
