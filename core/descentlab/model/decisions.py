"""From a classifier's output to the class that it predicts.

Outputs are (..., outputs, rows). One output is the logit of the positive class.
"""

from typing import NamedTuple

import numpy as np

from descentlab.arrays import Array


class Cut(NamedTuple):
    """Of two classes, the positive one is predicted where its probability passes the threshold."""

    positive: int = 1
    threshold: float = 0.5

    def logits(self, output: Array) -> Array:
        """A logit for every class, since σ(z) is the softmax of z beside 0."""
        if output.shape[-2] > 1:
            return output
        pair = np.zeros_like(output), output
        return np.concatenate(pair if self.positive else pair[::-1], axis=-2)

    def log_odds(self, output: Array) -> Array:
        """ln(p / (1 − p)) for the positive class: (..., rows)."""
        if output.shape[-2] == 1:
            return output[..., 0, :]
        odds: Array = output[..., self.positive, :] - output[..., 1 - self.positive, :]
        return odds

    def passes(self, log_odds: Array) -> Array:
        """Whether each row is called positive. On the threshold itself, the first class wins."""
        with np.errstate(divide="ignore"):
            level = np.log(self.threshold) - np.log(1 - self.threshold)
        called: Array = log_odds > level if self.positive else log_odds >= level
        return called

    def classes(self, output: Array) -> Array:
        """(..., rows) positions. Of three or more classes, the likeliest is predicted."""
        if output.shape[-2] > 2:
            likeliest: Array = output.argmax(axis=-2)
            return likeliest
        called = self.passes(self.log_odds(output))
        return (called if self.positive else ~called).view(np.uint8)
