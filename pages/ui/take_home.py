"""The scripts on Take it home, which share one trial of the run."""

from dataclasses import dataclass

from descentlab.analysis.rounding import Expectation, expectation
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.sharing.scripts import write_notebook, write_script
from descentlab.training.work import Work


@dataclass
class Scripts:
    experiment: Experiment
    dataset: Dataset
    known: Expectation | None = None

    def expected(self) -> Work[Expectation]:
        self.known = self.known or (yield from expectation(self.experiment, self.dataset))
        return self.known

    def script(self, style: str) -> Work[str]:
        return write_script(self.experiment, self.dataset, style, (yield from self.expected()))

    def notebook(self, style: str) -> Work[str]:
        return write_notebook(self.experiment, self.dataset, style, (yield from self.expected()))
