"""Time a sweep of learning rates against one run, and against a loop over scikit-learn's MLP.

One thread, CPU time, the best of several. Setting up and the final measures are included.
"""

import warnings
from collections.abc import Callable
from time import process_time

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from descentlab import Experiment, Run, Sweep
from descentlab.experiment.datasets import make_dataset

RATES = np.geomspace(0.001, 1, 64).tolist()
# 2-8-8-2 on 250 training rows.
BASE = Experiment(dataset="moons", samples=333, hidden=(8, 8), batch_size=10, epochs=200)
REPEATS = 5


def seconds(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return process_time() - started


def fit_scikit_learn(rate: float) -> None:
    data = make_dataset(BASE)
    MLPClassifier(
        BASE.hidden,
        activation="tanh",
        solver="sgd",
        alpha=0,
        batch_size=BASE.batch_size,
        learning_rate_init=rate,
        momentum=0,
        max_iter=BASE.epochs,
        n_iter_no_change=BASE.epochs,  # or it would stop early
        random_state=0,
    ).fit(data.inputs[data.train], data.targets[data.train])


def main() -> None:
    assert make_dataset(BASE).train_rows == 250
    sampled = RATES[::16]  # a fit takes as long at any rate, and the whole loop takes minutes
    work = {
        "run": lambda: Run(BASE).finish(),
        "fits": lambda: [fit_scikit_learn(rate) for rate in sampled],
        1: lambda: Sweep(BASE, learning_rate=RATES).finish(),
        10: lambda: Sweep(BASE, learning_rate=RATES, seeds=10).finish(),
    }
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        # In rounds, so that a busy spell of the machine slows every contestant alike.
        rounds = [{name: seconds(job) for name, job in work.items()} for _ in range(REPEATS)]
    best = {name: min(times[name] for times in rounds) for name in work}
    fit = best["fits"] / len(sampled)
    print(f"one run: {best['run'] * 1000:.0f} ms")
    print(f"one scikit-learn fit: {fit * 1000:.0f} ms (the mean of {len(sampled)} of the rates)")
    for seeds in (1, 10):
        runs, sweep = len(RATES) * seeds, best[seeds]
        print(
            f"sweep of {runs} runs: {sweep:.2f} s, {sweep / best['run']:.1f}× one run, "
            f"{runs * fit / sweep:.0f}× faster than {runs} scikit-learn fits"
        )


if __name__ == "__main__":
    main()
