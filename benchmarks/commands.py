"""The command and the library, at the usual size and at ten times the rows."""

import os
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
from threadpoolctl import threadpool_limits

from descentlab import Experiment, Run
from descentlab.analysis.one_update import Stepper
from descentlab.live.replay import replay_html
from descentlab.sharing.downloads import history_csv, weights_npz
from descentlab.sharing.links import from_query, to_query
from descentlab.sharing.scripts import script
from descentlab.training.work import complete

SAMPLES = (400, 4000)
COMMANDS = (
    "--help",
    "train --help",
    "lessons",
    "train --dataset circles --samples {} --json",
    "train --dataset digits --json",
    "export --dataset xor --samples {} --style torch",
)


def library(samples):
    experiment = Experiment(dataset="circles", samples=samples, hidden=(6, 6), data_seed=7)
    run = Run(experiment)
    run.finish()
    rows = np.random.RandomState(0).randn(25 * samples, 2)
    return {
        "`Run(...).finish()`": lambda: Run(experiment).finish(),
        "`history`": lambda: run.history,
        "`predict`, 25 times the rows": lambda: run.predict(rows),
        "`figures()`": run.figures,
        "`report()`": run.report,
        "a link, there and back": lambda: from_query(to_query(experiment)),
        "a script": lambda: script(experiment, "numpy"),
        "CSV and `.npz`": lambda: (history_csv(run), weights_npz(run)),
        "the HTML replay": lambda: complete(replay_html(run)),
        "the last update, by hand": lambda: complete(
            Stepper(experiment, run.dataset).update(run.step)
        ),
    }


def main():
    threadpool_limits(1)
    with TemporaryDirectory() as cache:
        # An installed package has its bytecode ready.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        start = partial(subprocess.run, check=True, capture_output=True, env=environment)
        sizes = [
            {
                f"`descentlab {line.replace(' --samples {}', '')}`": partial(
                    start, [sys.executable, "-m", "descentlab", *line.format(samples).split()]
                )
                for line in COMMANDS
                if "{}" in line or samples == SAMPLES[0]
            }
            | library(samples)
            for samples in SAMPLES
        ]
        print("| Milliseconds, the best of 4 | 400 rows | 4,000 rows |\n|---|---|---|")
        for name in sizes[0]:
            times = [min(repeat(work[name], number=1, repeat=4)) for work in sizes if name in work]
            print(f"| {name} | {' | '.join(f'{1000 * time:,.1f}' for time in times)} |", flush=True)
