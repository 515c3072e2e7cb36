"""Generated data, each with the truth that it was drawn from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from descentlab.arrays import Array
from descentlab.data.dataset import Truth


@dataclass(frozen=True)
class Recipe:
    """The settings that a generator may use."""

    samples: int
    noise: float
    data_seed: int
    inputs: int
    classes: int
    true_weights: tuple[float, ...]
    true_bias: float
    outliers: float
    correlation: float
    scale_ratio: float

    def stream(self, purpose: int) -> RandomState:
        """Inputs, noise and outliers draw apart, so that changing one leaves the others."""
        return RandomState([self.data_seed, 10 + purpose])

    def jitter(self, *shape: int) -> Array:
        return self.noise * self.stream(1).standard_normal(shape)


class Rows(NamedTuple):
    inputs: Array
    targets: Array
    class_names: tuple[str, ...] = ()
    truth: Truth | None = None
    input_names: tuple[str, ...] = ()  # empty: x1, x2, ...
    target_name: str = ""


def _numbered(classes: int) -> tuple[str, ...]:
    return tuple(f"class {k}" for k in range(classes))


def _linear_truth(weights: Array, noise: float | None = None) -> Truth:
    return Truth(lambda x: x @ weights[:, :-1].T + weights[:, -1], weights, noise)


def _regression(recipe: Recipe, x: Array, truth: Truth) -> Rows:
    return Rows(x, truth.function(x)[:, 0] + recipe.jitter(len(x)), truth=truth)


def linear(recipe: Recipe) -> Rows:
    x = recipe.stream(0).standard_normal((recipe.samples, recipe.inputs))
    shared = recipe.stream(2).standard_normal((recipe.samples, 1))
    x = np.sqrt(1 - recipe.correlation) * x + np.sqrt(recipe.correlation) * shared
    scales = np.geomspace(1, recipe.scale_ratio, recipe.inputs)
    weights = np.array([[*recipe.true_weights, recipe.true_bias]])
    rows = _regression(recipe, x * scales, _linear_truth(weights, recipe.noise))
    # Outliers all lie above the truth, most of all on the right, so they bend a squared loss.
    wrong = recipe.stream(3).permutation(recipe.samples)[: round(recipe.outliers * recipe.samples)]
    rows.targets[wrong] += (rows.targets.std() or 1.0) * (5 + 1.5 * x[wrong, 0])
    return rows


def curve(recipe: Recipe) -> Rows:
    x = recipe.stream(0).uniform(-1, 1, (recipe.samples, 1))
    return _regression(recipe, x, Truth(lambda x: np.sin(4 * x) + x / 2, noise=recipe.noise))


def surface(recipe: Recipe) -> Rows:
    def height(x: Array) -> Array:
        heights: Array = np.sin(1.5 * x[:, :1]) * np.cos(1.2 * x[:, 1:])
        return heights

    x = recipe.stream(0).uniform(-2, 2, (recipe.samples, 2))
    return _regression(recipe, x, Truth(height, noise=recipe.noise))


def _blurred(shapes: list[Array], noise: float) -> Truth:
    """Each class is a set of equally likely places (places, 2), blurred by normal noise."""
    variance = max(noise, 0.01) ** 2

    def log_density(x: Array) -> Array:
        columns = []
        for places in shapes:
            # −‖x − place‖²/2σ² without its term in ‖x‖², which is the same for every class
            closeness = (x @ places.T - 0.5 * np.square(places).sum(axis=1)) / variance
            nearest = closeness.max(axis=1)
            spread = np.exp(np.maximum(closeness - nearest[:, None], -50)).mean(axis=1)
            columns.append(nearest + np.log(spread))
        return np.column_stack(columns)

    return Truth(log_density)


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _moon(label: int, points: int) -> Array:
    arc = _polar(1.0, np.linspace(0, np.pi, points))
    return 1 - arc - [0, 0.5] if label else arc


def moons(recipe: Recipe) -> Rows:
    """Point for point scikit-learn's `make_moons`, whose stream is not promised to stay."""
    random = RandomState(recipe.data_seed)
    sizes = [recipe.samples // 2, recipe.samples - recipe.samples // 2]
    order = random.permutation(recipe.samples)
    x = np.vstack([_moon(label, size) for label, size in enumerate(sizes)])[order]
    x += random.normal(scale=recipe.noise, size=x.shape)
    truth = _blurred([_moon(0, 40), _moon(1, 40)], recipe.noise)
    return Rows(x, np.repeat([0, 1], sizes)[order], _numbered(2), truth)


def _along(recipe: Recipe, shapes: list[Array], every: int = 1) -> Rows:
    """Classes in turn, each row at a random place of its shape. The truth uses every nth place."""
    labels = np.arange(recipe.samples) % len(shapes)
    places = recipe.stream(0).randint(len(shapes[0]), size=recipe.samples)
    x = np.array(shapes)[labels, places] + recipe.jitter(recipe.samples, 2)
    truth = _blurred([shape[every // 2 :: every] for shape in shapes], recipe.noise)
    return Rows(x, labels, _numbered(len(shapes)), truth)


def blobs(recipe: Recipe) -> Rows:
    centres = _polar(2.0, 2 * np.pi * (np.arange(recipe.classes) / recipe.classes + 1 / 8))
    return _along(recipe, list(centres[:, None]))


def circles(recipe: Recipe) -> Rows:
    angles = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    return _along(recipe, [_polar(1.8, angles), _polar(0.7, angles)], every=10)


def spiral(recipe: Recipe) -> Rows:
    # With more arms each turns less, which keeps the gap between neighbours the same.
    reach, arms = np.linspace(0.12, 1, 1000), recipe.classes
    angles = [2 * np.pi * (3.5 * reach + arm) / arms for arm in range(arms)]
    return _along(recipe, [_polar(5 * reach, angle) for angle in angles], every=10)


def xor(recipe: Recipe) -> Rows:
    x = recipe.stream(0).uniform(-1.8, 1.8, (recipe.samples, 2))
    x += 0.2 * np.sign(x)
    labels = (x[:, 0] * x[:, 1] < 0).astype(int)
    places = np.linspace(0.2, 2, 40)[:, None]
    sides = _blurred([places, -places], recipe.noise).function

    def log_density(x: Array) -> Array:
        # The log odds that each input was above 0 before the noise. In class 0 the signs agree.
        u, v = (sides(column[:, None]) @ [1, -1] for column in x.T)
        return np.column_stack([np.logaddexp(u + v, 0), np.logaddexp(u, v)])

    return Rows(x + recipe.jitter(recipe.samples, 2), labels, _numbered(2), Truth(log_density))


def _drawn(recipe: Recipe, x: Array, weights: Array, class_names: tuple[str, ...]) -> Rows:
    """Labels drawn from softmax(Wx + b). The noise is a temperature: it divides the weights."""
    truth = _linear_truth(weights / max(recipe.noise, 0.01))
    luck = recipe.stream(1).gumbel(size=(len(x), len(weights)))
    return Rows(x, (truth.function(x) + luck).argmax(axis=1), class_names, truth)


def softmax(recipe: Recipe) -> Rows:
    x = recipe.stream(0).standard_normal((recipe.samples, recipe.inputs))
    # The first two inputs fan the classes out; any others, and the bias, matter less.
    weights = 0.3 * recipe.stream(2).standard_normal((recipe.classes, recipe.inputs + 1))
    fan = _polar(1.0, 2 * np.pi * (np.arange(recipe.classes) / recipe.classes + 0.05))
    weights[:, : min(2, recipe.inputs)] = fan[:, : recipe.inputs]
    return _drawn(recipe, x, weights, _numbered(recipe.classes))


def pixels(recipe: Recipe) -> Rows:
    """A cat is bright at the top, a chicken at the bottom left, a dog at the bottom right."""
    x = recipe.stream(0).uniform(0, 1, (recipe.samples, 4))
    weights = np.array([[2, 2, -2, -2, 0], [-1, -2, 4, -1, 0], [-1, 0, -2, 3, 0]])
    names = ("top left", "top right", "bottom left", "bottom right")
    return _drawn(recipe, x, weights, ("cat", "chicken", "dog"))._replace(input_names=names)
