"""LabState: what one visitor has made, which all of the visitor's pages share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from descentlab.compare.comparison import Comparison
from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import data_key, make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.lessons.drafts import Draft
from descentlab.live.jobs import Jobs
from descentlab.live.outbox import Address, Outbox
from descentlab.sharing.addresses import Addresses
from descentlab.training import budget
from descentlab.training.budget import Request, Shape
from descentlab.training.run import TrainingRun

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table

_KEPT_DATASETS = 8
LARGE = 4_000_000  # bytes; what is larger is kept only for as long as it is in use


@dataclass
class LabState:
    page: str = ""
    pages: frozenset[str] = frozenset()  # all that this Lab has
    on_table: Experiment | None = None  # the latest on the loaded table, to come back to
    comparison: Comparison = field(default_factory=Comparison)
    draft: Draft = field(default_factory=Draft)
    destination: Address | None = None  # where a screen wants the Lab to go next
    presenting: bool = False
    dialog: str = ""  # the key of the dialog that is open
    addresses: Addresses = field(default_factory=Addresses)  # as the host has told them
    embed_controls: frozenset[str] = frozenset({"learning_rate"})  # chosen under Share
    table: Table | None = None  # it lives in this memory and nowhere else
    # What pages have worked out, by name: (what it was made for, the thing).
    kept: dict[str, tuple[object, Any]] = field(default_factory=dict)  # until the page is left
    lasting: dict[str, tuple[object, Any]] = field(default_factory=dict)  # as long as the Lab
    # Each lets go of large runs. They are called before other large rows are made.
    holders: list[Callable[[], None]] = field(default_factory=list)
    jobs: Jobs = field(default_factory=Jobs)
    outbox: Outbox = field(default_factory=Outbox)
    # How many visitors are training on this computer at the moment, this one included.
    crowd: Callable[[], int] = lambda: 1
    _experiment: Experiment = field(default_factory=Experiment)
    _datasets: WeakValueDictionary[object, Dataset] = field(default_factory=WeakValueDictionary)
    _latest: list[Dataset] = field(default_factory=list)  # keeps a few of them from going
    _checked: TrainingRun | None = None  # still at update 0

    @property
    def experiment(self) -> Experiment:
        """The Playground's, on which the other pages work too."""
        return self._experiment

    @experiment.setter
    def experiment(self, experiment: Experiment) -> None:
        self._experiment = experiment
        if experiment.table and not self.needs_table(experiment):
            self.on_table = experiment

    def set_table(self, table: Table) -> None:
        self.table, self.on_table = table, None
        self._datasets.clear()
        self.let_go()

    def needs_table(self, experiment: Experiment) -> bool:
        """Whether the experiment trains on a table that this visitor has not loaded."""
        loaded = self.table and self.table.reference
        return experiment.dataset == "table" and (not loaded or loaded != experiment.table)

    def request(self, experiments: Sequence[Experiment], trainers: int) -> Request:
        """What these runs would take together. No generated rows are made to find out."""
        made: dict[object, Dataset] = {}

        def shape(e: Experiment) -> Shape:
            if e.applies("samples"):
                return Shape.of(e)
            if (source := (e.dataset, e.target, e.task, e.features)) not in made:
                made.clear()
                made[source] = self.rows_of(e)
            return Shape.of(e, made[source])

        return Request([(e, shape(e)) for e in experiments], trainers)

    def admit(self, experiments: Sequence[Experiment]) -> None:
        """Raises InputError unless one run, or a race of these, fits into the visitor's share."""
        self.request(experiments, budget.ON_SCREEN).check()

    def dataset(self, experiment: Experiment) -> Dataset:
        """The experiment's rows, or InputError if it cannot run here."""
        self.admit([experiment])
        return self.rows_of(experiment)

    def rows_of(self, experiment: Experiment) -> Dataset:
        """As `dataset`, if only the rows need fit. Runs on the same rows get the same object."""
        if (found := self._datasets.get(key := data_key(experiment))) is None:
            if experiment.applies("samples"):
                self.request([experiment], budget.ROWS_ALONE).check()
            if self._may_be_large(experiment):
                self._latest, self._checked = [], None
                self.kept.clear()
                for let_go in self.holders:
                    let_go()
            found = self._datasets[key] = make_dataset(experiment, self.table)
        small = [d for d in self._latest if d is not found and 2 * d.inputs.nbytes < LARGE]
        self._latest = [*small[1 - _KEPT_DATASETS :], found]
        return found

    def _may_be_large(self, e: Experiment) -> bool:
        if e.applies("samples"):
            return budget.dataset_bytes(e, Shape.of(e)) > LARGE
        return e.dataset == "table" and any(2 * d.inputs.nbytes > LARGE for d in self._latest)

    def check(self, experiment: Experiment) -> TrainingRun:
        """Raises InputError if the experiment cannot be trained here. The run is only to read."""
        self._checked = run = self.start_run(experiment)
        return run

    def start_run(self, experiment: Experiment) -> TrainingRun:
        """A run at update 0. Raises InputError if the experiment cannot be trained here."""
        if self._checked and self._checked.experiment == experiment:
            run, self._checked = self._checked, None
            return run
        return TrainingRun(experiment, self.dataset(experiment))

    def start_runs(self, experiments: Sequence[Experiment]) -> list[TrainingRun]:
        self.admit(experiments)
        return [self.start_run(experiment) for experiment in experiments]

    def leave_page(self) -> None:
        """All work stops, and what was worked out for the page goes."""
        self.jobs.cancel_all()
        self.kept.clear()

    def let_go(self) -> None:
        """Of the rows that are kept only to save making them again."""
        self._latest, self._checked = [], None

    def move_to(self, page: str, query: Mapping[str, str]) -> None:
        """Have the Lab open this address, as if the visitor had followed a link."""
        self.destination = page, dict(query)

    def open_in_playground(self, experiment: Experiment) -> None:
        self.experiment, self.page = experiment, ""
