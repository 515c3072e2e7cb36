"""What training will cost, from its sizes alone, so that every computer plans the same work."""

from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.plan import Plan
from descentlab.model.network import Network
from descentlab.training.trainer import make_network

_MOST_RUNS = 64
_UPDATE_CELLS = 250_000  # numbers that one update touches; a larger stack falls out of the cache
_EPOCH_CELLS = 2_000_000  # numbers in every run's own shuffled copy of the rows
_OWN_CELLS = 300_000  # numbers in the datasets of runs that share none
_MEASURING = 1e8  # runs × rows × parameters in the final measurement, which is one piece of work


def stack_size(experiment: Experiment, dataset: Dataset, own_rows: bool = False) -> int:
    """How many runs like this one to train at once. With `own_rows`, each has its own dataset."""
    network = make_network(experiment, dataset)
    batch = max(stretch.batch for stretch in Plan(experiment, dataset.train_rows).stretches)
    fits = (
        _UPDATE_CELLS // (4 * batch * sum(network.sizes[1:]) + 4 * network.size),
        _EPOCH_CELLS // (dataset.train_rows * (network.sizes[0] + 2 * network.sizes[-1] + 3)),
        _EPOCH_CELLS // dataset.inputs.size,  # each run may bring a dataset of its own
        int(_MEASURING / (dataset.rows * (network.size + 100))),
        _OWN_CELLS // (dataset.rows * (network.sizes[0] + 3)) if own_rows else _MOST_RUNS,
    )
    return max(1, min(_MOST_RUNS, *fits))


def seconds_a_row(network: Network) -> float:
    """Roughly, for one row's forward and backward pass on a laptop's core."""
    return 3e-10 * network.size + 1e-8 * sum(network.sizes[1:]) + 2e-9 * network.sizes[0]


def training_seconds(experiment: Experiment, dataset: Dataset, runs: int = 1) -> float:
    """Roughly, for this many runs like this one. A stack shares the cost of calling NumPy."""
    network, plan = make_network(experiment, dataset), Plan(experiment, dataset.train_rows)
    stacks = -(-runs // stack_size(experiment, dataset))
    calls = plan.steps * 6e-6 * len(network.sizes)
    arithmetic = plan.steps * 5e-9 * network.size
    arithmetic += plan.epochs * dataset.train_rows * seconds_a_row(network)
    return stacks * calls + runs * arithmetic
