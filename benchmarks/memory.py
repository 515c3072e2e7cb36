"""How far the largest requests that the budget allows raise a process's peak memory (on Linux)."""

import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from descentlab.analysis.predictions import predictions_csv
from descentlab.analysis.rounding import twins
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import read_table
from descentlab.experiment.tables import table_experiment
from descentlab.live import memory
from descentlab.live.replay import replay_html
from descentlab.sharing.scripts import write_notebook
from descentlab.training.budget import MOST_PROBABILITIES
from descentlab.training.work import complete
from tests.live.tab import Tab

ROWS = {"dataset": "linear", "samples": 100_000, "inputs": 50, "epochs": 2, "batch_size": 256}
ROWS |= {"standardize": "true", "outliers": 0.01}
NET = {"hidden": ",".join(["128"] * 8), "optimizer": "adam", "activation": "gelu", "epochs": 2}
NET |= {"samples": 2100, "test_share": 0.8, "batch_size": 32}
BATCH = {"hidden": "128,128", "activation": "gelu", "dropout": 0.1, "epochs": 2}
BATCH |= {"samples": 16_000, "batch_size": "full"}


def megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 977


def count_from_here():
    memory.give_back()
    Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak
    return megabytes("VmRSS")


def largest(page="", **query):
    """A tab on the link, with whatever is refused lowered to what the refusal allows."""
    tab = Tab(page, **query)
    if tab.alerts:
        name, most = re.search(r"(\w+) must be at most ([\d,]+)", tab.alerts[0]).groups()
        return largest(page, **query | {name: most.replace(",", "")})
    return tab


def watched(tab):
    """To the end, and back to the start, which takes a second trainer for each run."""
    tab.watch_to_the_end()
    tab.watch_to(tab.playhead["tick"] // 2)
    return tab


def swept(tab):
    while tab.nodes["sweep"]["status"] == "training":
        tab.set("progress")


def changing_rows():
    tab = watched(largest(**ROWS))
    tab.set("noise", 1)
    watched(tab)


def race_of_networks():
    for count in range(8, 1, -1):
        tab = Tab("compare", **NET, vary="learning_rate", values=f"0.001 to 0.01 in {count}")
        if not tab.alerts:
            return watched(tab)
    raise AssertionError(tab.alerts)


def step_by_step():
    tab = largest("step-by-step", **BATCH, stage="gradient-1")
    tab.set("update", 2)
    assert tab.query["update"] == "2"


def taken_home(query, script=False):
    tab = largest(**query)
    tab.go_to("take-it-home")
    experiment = tab.lab.state.experiment
    dataset = tab.lab.state.dataset(experiment)
    if script:
        return write_notebook(experiment, dataset, "numpy").encode()
    next(trial := twins(experiment, dataset, 2))  # it is under way beside the download
    return trial, complete(replay_html(tab.lab.state.start_run(experiment))).encode()


def many_classes():
    random, rows = np.random.RandomState(0), 500_000
    lines = (f"{x:.3f},c{row % 100}" for row, x in enumerate(random.randn(rows)))
    table = read_table("\n".join(["x,kind", *lines]).encode(), Reading(), "classes.csv")
    experiment = table_experiment(table, {"target": "kind", "epochs": 1, "batch_size": 1024})
    state = Tab().lab.state
    state.set_table(table)
    run = state.start_run(experiment)
    before = count_from_here()
    run.finish()
    predictions_csv(run, most=MOST_PROBABILITIES)
    return before


RACE = {"vary": "learning_rate", "values": "0.001 to 0.01 in 8"}
SWEEP = {"mode": "sweep", "seeds": 1, "values": "0.1, 0.2"}
CASES = {
    "100,000 × 50, and then other noise": changing_rows,
    "a race of 8 on 100,000 × 50": lambda: watched(largest("compare", **ROWS | RACE)),
    "a race of 8 on different rows": lambda: watched(
        largest("compare", **ROWS, vary="noise", values="0.1 to 1 in 8")
    ),
    "a race of the largest networks": race_of_networks,
    "the largest batch": lambda: watched(largest(**BATCH)),
    "a sweep over rows": lambda: swept(largest("compare", **ROWS | SWEEP, vary="noise")),
    "a sweep with the largest batch": lambda: swept(largest("compare", **BATCH | SWEEP, vary="l2")),
    "Step by step with the largest batch": step_by_step,
    "twins and a replay with the largest batch": lambda: taken_home(BATCH),
    "a notebook that carries 100,000 × 50": lambda: taken_home(ROWS, script=True),
    "500,000 rows of 100 classes, and their predictions": many_classes,
}


def added(name):
    threadpool_limits(1)
    watched(Tab(epochs=1))  # what any first visitor loads
    before = count_from_here()
    result = CASES[name]()
    return megabytes("VmHWM") - (result if isinstance(result, float) else before)


def main():
    print("| Request | MB added at the peak |\n|---|---|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in CASES:
            print(f"| {name} | {pool.submit(added, name).result():.0f} |", flush=True)
