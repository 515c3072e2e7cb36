"""The scripts on Take it home, which share one trial of the run."""

from dataclasses import dataclass

from descentlab.analysis.rounding import Expectation, expectation
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.sharing.scripts import write_notebook, write_script
from descentlab.training.work import Work


@dataclass
class Scripts:
    """It holds no rows, so it can be kept for the next visit to the page."""

    experiment: Experiment
    known: Expectation | None = None

    def expected(self, dataset: Dataset) -> Work[Expectation]:
        self.known = self.known or (yield from expectation(self.experiment, dataset))
        return self.known

    def script(self, dataset: Dataset, style: str) -> Work[str]:
        return write_script(self.experiment, dataset, style, (yield from self.expected(dataset)))

    def notebook(self, dataset: Dataset, style: str) -> Work[str]:
        return write_notebook(self.experiment, dataset, style, (yield from self.expected(dataset)))
