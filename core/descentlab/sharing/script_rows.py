"""How an exported script comes by its rows."""

import base64
import io
from dataclasses import dataclass

import numpy as np

from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import source_rows
from descentlab.experiment.experiment import Experiment

_PAGE_CELLS = 60_000  # every stop of the Samples slider, with two inputs


@dataclass(frozen=True)
class ScriptRows:
    """What templates/data.py.jinja asks."""

    experiment: Experiment
    dataset: Dataset
    abridged: bool = False  # for reading on a page: very many rows are left out

    @property
    def source(self) -> str:
        """Rows that a library call or one equation makes are made. The others are carried along."""
        e = self.experiment
        if e.added or e.removed or e.shift or e.imbalance != 0.5 or e.dataset == "table":
            return "embedded"
        if e.dataset == "linear" and (e.outliers, e.correlation, e.scale_ratio) == (0, 0, 1):
            return "linear"
        if e.dataset == "moons":
            return "moons"
        return "bundled" if e.entry.real else "embedded"

    @property
    def left_out(self) -> bool:
        return self.abridged and self.dataset.inputs.size + self.dataset.rows > _PAGE_CELLS

    @property
    def packed(self) -> str:
        file = io.BytesIO()
        np.savez_compressed(file, x=self.dataset.inputs, y=self.dataset.targets)
        return base64.b64encode(file.getbuffer()).decode()

    def positions(self, part: str) -> str:
        """Of the "validation" or the "test" rows, in their source."""
        return str(self.dataset.row_ids[getattr(self.dataset, part)].tolist())

    @property
    def columns(self) -> list[int]:
        """The chosen columns of a bundled set; none if it is used whole."""
        offer, chosen = source_rows(self.experiment).input_names, self.dataset.input_names
        return [] if chosen == offer else [offer.index(name) for name in chosen]

    @property
    def picked(self) -> list[int]:
        """The inputs that the model sees, if its features are a selection of the plain inputs."""
        inputs, features = self.dataset.input_names, self.dataset.feature_names
        if features == inputs or not set(features) <= set(inputs):
            return []
        return [inputs.index(name) for name in features]

    @property
    def features(self) -> list[str]:
        """An expression a feature, if any is more than a plain input."""
        names = self.dataset.feature_names
        if set(names) <= set(self.dataset.input_names):
            return []
        return [
            name.replace("*", " * ").replace("^", "**").replace("sin", "np.sin") for name in names
        ]

    @property
    def plotted(self) -> list[int]:
        """The features that span a picture: the plain inputs, if the others follow from them."""
        inputs, features = self.dataset.input_names, self.dataset.feature_names
        plain = inputs if self.features and set(inputs) <= set(features) else features
        return [features.index(name) for name in plain]

    @property
    def scaled(self) -> dict[str, bool]:
        """What is standardised, x or y, and whether it has a constant column."""
        data, scaled = self.dataset, {}
        if data.scale_inputs:
            scaled["x"] = len(data.constant_features) > 0
        if data.scale_target and not data.class_names:
            scaled["y"] = bool(np.ptp(data.targets[data.train]) == 0)
        return scaled
