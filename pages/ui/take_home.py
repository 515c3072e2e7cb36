"""The scripts on Take it home, which share one trial of the run."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from descentlab.analysis.rounding import Expectation, expectation
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.sharing.scripts import as_notebook, write_script
from descentlab.training import turns


@dataclass
class Scripts:
    experiment: Experiment
    dataset: Dataset
    known: Expectation | None = None

    @staticmethod
    def of(experiment: Experiment, dataset: Dataset) -> "Scripts":
        """The same object as on the visitor's last rerun, if the experiment is the same."""
        kept: Scripts | None = st.session_state.get("scripts to take home")
        if kept is None or kept.experiment != experiment:
            kept = st.session_state["scripts to take home"] = Scripts(experiment, dataset)
        return kept

    def expected(self, progress: Callable[[float], object] | None = None) -> Expectation:
        """Streamlit stops the work inside `progress`, if the visitor has moved on."""
        if self.known is None:
            work = expectation(self.experiment, self.dataset)
            self.known = turns.complete(work, progress=progress)
        return self.known

    def script(self, style: str) -> str:
        return write_script(self.experiment, self.dataset, style, self.expected())

    def notebook(self, style: str) -> str:
        return as_notebook(self.script(style))
