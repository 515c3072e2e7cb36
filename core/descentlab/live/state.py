"""LabState: what one visitor has made, which all of the visitor's pages share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from descentlab.compare.comparison import Comparison
from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import data_key, make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.lessons.drafts import Draft
from descentlab.live.jobs import Jobs
from descentlab.live.outbox import Outbox
from descentlab.sharing.addresses import Addresses
from descentlab.training.run import TrainingRun
from descentlab.training.trainer import check_batch_fits

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table

_MOST_VALUES = 500_000  # rows of a batch × units: about 20 MB of a visitor's share
_KEPT_DATASETS, _KEPT_CELLS = 8, 500_000


@dataclass
class LabState:
    page: str = ""
    on_table: Experiment | None = None  # the latest on the loaded table, to come back to
    comparison: Comparison = field(default_factory=Comparison)
    draft: Draft = field(default_factory=Draft)
    presenting: bool = False
    dialog: str = ""  # the key of the dialog that is open
    addresses: Addresses = field(default_factory=Addresses)  # as the host has told them
    embed_controls: frozenset[str] = frozenset({"learning_rate"})  # chosen under Share
    table: "Table | None" = None  # it lives in this memory and nowhere else
    # What pages have worked out, by name: (what it was made for, the thing). It goes with the Lab.
    kept: dict[str, tuple[object, Any]] = field(default_factory=dict)
    jobs: Jobs = field(default_factory=Jobs)
    outbox: Outbox = field(default_factory=Outbox)
    # How many visitors are training on this computer at the moment, this one included.
    crowd: Callable[[], int] = lambda: 1
    _experiment: Experiment = field(default_factory=Experiment)
    _datasets: dict[object, Dataset] = field(default_factory=dict)

    @property
    def experiment(self) -> Experiment:
        """The Playground's, on which the other pages work too."""
        return self._experiment

    @experiment.setter
    def experiment(self, experiment: Experiment) -> None:
        self._experiment = experiment
        if experiment.table and not self.needs_table(experiment):
            self.on_table = experiment

    def set_table(self, table: "Table") -> None:
        self.table, self.on_table, self._datasets = table, None, {}

    def needs_table(self, experiment: Experiment) -> bool:
        """Whether the experiment trains on a table that this visitor has not loaded."""
        loaded = self.table and self.table.reference
        return experiment.dataset == "table" and (not loaded or loaded != experiment.table)

    def dataset(self, experiment: Experiment) -> Dataset:
        """The experiment's rows, or InputError if it cannot run here. The latest few are kept."""
        kept, key = self._datasets, data_key(experiment)
        found = kept.pop(key, None) or make_dataset(experiment, self.table)
        while (
            len(kept) >= _KEPT_DATASETS or sum(d.inputs.size for d in kept.values()) > _KEPT_CELLS
        ):
            del kept[next(iter(kept))]
        kept[key] = found
        check_batch_fits(experiment, found, _MOST_VALUES)
        return found

    def start_run(self, experiment: Experiment) -> TrainingRun:
        """A run at update 0. Raises InputError if the experiment cannot be trained here."""
        return TrainingRun(experiment, self.dataset(experiment))

    def open_in_playground(self, experiment: Experiment) -> None:
        self.experiment, self.page = experiment, ""
