"""Dataset: rows to train, validate and test on, with the scaling fitted on the training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descentlab.arrays import Array
from descentlab.data.features import Feature
from descentlab.errors import InputError

# Spreadsheets keep 15 digits, and a little arithmetic spoils the last of them.
_ROUNDING = 5e-14
_ROWS_AT_ONCE = 4096  # scaling all rows at once would take three more copies of them


@dataclass(frozen=True, eq=False)
class Truth:
    """What a generator knows and the learner does not."""

    # Rows of inputs -> (rows, 1) noiseless targets, or (rows, classes) log densities.
    function: Callable[[Array], Array]
    # (outputs, inputs + 1), the bias last, where the truth is linear.
    weights: Array | None = None
    # The standard deviation of the noise on a regression target.
    noise: float | None = None


@dataclass(frozen=True, eq=False)
class Scaling:
    """value -> (value − offset) / scale, column by column."""

    offset: Array
    scale: Array

    @classmethod
    def fit(cls, columns: Array) -> Scaling:
        """Mean 0 and standard deviation 1. A constant column becomes exactly 0."""
        constant = np.ptp(columns, axis=0) == 0
        return cls(
            np.where(constant, columns[0], columns.mean(axis=0)),
            np.where(constant, 1.0, columns.std(axis=0)),
        )

    @classmethod
    def identity(cls, width: int) -> Scaling:
        return cls(np.zeros(width), np.ones(width))

    def apply(self, values: Array) -> Array:
        scaled: Array = (values - self.offset) / self.scale
        return scaled

    def undo(self, scaled: Array) -> Array:
        values: Array = scaled * self.scale + self.offset
        return values


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows in their own units: the training rows, then the validation rows, then the test rows."""

    inputs: Array  # (rows, inputs) float64, categories already one-hot
    targets: Array  # (rows,) float64, or integer positions in class_names
    train_rows: int
    row_ids: Array  # (rows,) each row's position in its source, from 0
    input_names: tuple[str, ...]
    target_name: str
    class_names: tuple[str, ...] = ()  # empty for regression
    features: tuple[Feature, ...] = ()  # empty: the model sees the inputs as they are
    scale_inputs: bool = False
    scale_target: bool = False
    rows_left_out: int = 0  # rows of the source that lack a value
    positive: int = 1  # of two classes, the one that precision, recall and a lone logit are about
    truth: Truth | None = None
    image_side: int = 0  # the inputs are the pixels of a square picture this wide
    validation_rows: int = 0

    @property
    def rows(self) -> int:
        return len(self.targets)

    @property
    def train(self) -> slice:
        return slice(0, self.train_rows)

    @property
    def validation(self) -> slice:
        return slice(self.train_rows, self.train_rows + self.validation_rows)

    @property
    def test(self) -> slice:
        return slice(self.validation.stop, self.rows)

    @property
    def test_rows(self) -> int:
        return self.rows - self.train_rows - self.validation_rows

    @property
    def held_out_name(self) -> str:
        """Which rows are watched in training. Validation rows keep the test rows out of sight."""
        return "validation" if self.validation_rows else "test"

    @property
    def held_out(self) -> slice:
        return self.validation if self.validation_rows else self.test

    @property
    def two_classes(self) -> bool:
        return len(self.class_names) == 2

    @property
    def outputs(self) -> int:
        return len(self.class_names) or 1

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features) or self.input_names

    @property
    def feature_labels(self) -> tuple[str, ...]:
        return tuple(feature.label for feature in self.features) or self.input_names

    def featurise(self, inputs: Array) -> Array:
        """(rows, inputs) -> (rows, features), not yet scaled."""
        if not self.features:
            return inputs
        return np.column_stack([feature(inputs) for feature in self.features])

    @cached_property
    def constant_features(self) -> Array:
        """The positions of the features that never change in the training rows.

        Nothing can be learned of their effect, so the model always sees them as 0.
        """
        if self.features and not self.scale_inputs:  # generated rows are shown as they are
            return np.zeros(0, dtype=int)
        return np.flatnonzero(is_constant(self.featurise(self.inputs), self.train))

    @cached_property
    def input_scaling(self) -> Scaling:
        if not self.scale_inputs:
            return Scaling.identity(len(self.feature_names))
        scaling = Scaling.fit(self.featurise(self.inputs[self.train]))
        scaling.scale[self.constant_features] = 1
        return scaling

    @cached_property
    def target_scaling(self) -> Scaling:
        if self.class_names or not self.scale_target:
            return Scaling.identity(1)
        return Scaling.fit(self.targets[self.train, None])

    def encode(self, inputs: Array) -> Array:
        """(rows, inputs) -> (rows, features + 1): scaled features, then the constant 1."""
        encoded = np.ones((len(inputs), len(self.feature_names) + 1))
        for start in range(0, len(inputs), _ROWS_AT_ONCE):
            piece = slice(start, start + _ROWS_AT_ONCE)
            encoded[piece, :-1] = self.input_scaling.apply(self.featurise(inputs[piece]))
        encoded[:, self.constant_features] = 0
        return encoded

    @cached_property
    def x(self) -> Array:
        """(rows, features + 1): every row as the model sees it."""
        return self.encode(self.inputs)

    def x_in(self, precision: str) -> Array:
        """`x` as float64 or float32."""
        return self.x if precision == "float64" else self._single_x

    @cached_property
    def _single_x(self) -> Array:
        largest = max(self.x.max(), -self.x.min(), np.abs(self.y).max())
        if largest > float(np.finfo(np.float32).max):
            rule = f"must be float64 for data as large as {largest:.3g}"
            raise InputError(
                f"precision {rule}", on_screen=f"Precision {rule}", setting="precision"
            )
        return self.x.astype(np.float32)

    @cached_property
    def y(self) -> Array:
        """(rows,): class positions, or the scaled target."""
        return self.targets if self.class_names else self.target_scaling.apply(self.targets)

    def in_own_units(self, weights: Array) -> Array:
        """Undo the scaling in a linear layer (..., outputs, features + 1), the bias last."""
        slopes = weights[..., :-1] / self.input_scaling.scale
        slopes[..., self.constant_features] = 0
        bias = weights[..., -1:] - slopes @ self.input_scaling.offset[:, None]
        target = self.target_scaling
        return np.concatenate([slopes * target.scale, target.undo(bias)], axis=-1)


def is_constant(columns: Array, rows: slice = slice(None)) -> Array:
    """For each column, whether its values in `rows` differ by no more than rounding."""
    low, high = columns[rows].min(axis=0), columns[rows].max(axis=0)
    size = np.maximum(high, -low)
    # What rounding leaves of 0 has no size of its own, so there the other rows give it one.
    size = np.where(size < _ROUNDING, np.maximum(columns.max(axis=0), -columns.min(axis=0)), size)
    constant: Array = high - low <= _ROUNDING * size
    return constant
