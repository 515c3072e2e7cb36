"""The datasets on offer, with the settings that each takes and the defaults that suit it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from descentlab.data import generators
from descentlab.data.bundled import bundled
from descentlab.data.generators import Recipe, Rows


@dataclass(frozen=True)
class Entry:
    label: str
    about: str
    make: Callable[[Recipe], Rows] | None  # None: the user brings the rows
    regression: bool = False
    # Defaults for Experiment's fields. `classes`, `inputs` and the like apply only where named.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    real: bool = False
    numbered_inputs: bool = True  # the inputs are x1, x2, ..., and features can be made of them
    inputs: int = 2  # unless it is a setting
    classes: int = 2  # unless it is a setting, or the target is a quantity
    most_classes: int = 6
    image_side: int = 0


def _real(label: str, about: str, name: str, defaults: Any, **more: Any) -> Entry:
    defaults = {"standardize": True, "batch_size": 16, "epochs": 100, "hidden": (16,), **defaults}
    make = bundled(name, more.get("regression", False))
    return Entry(label, about, make, defaults=defaults, real=True, numbered_inputs=False, **more)


_SOFTMAX = {"model": "softmax"}
# One added point can leave a last batch of one row, which throws plain SGD but not Adam.
_SMOOTH = {"optimizer": "adam", "schedule": "cosine", "epochs": 300}
_LINEAR_DATA = {"inputs": 2, "true_bias": 4.2, "outliers": 0, "correlation": 0, "scale_ratio": 1}

DATASETS = {
    "moons": Entry(
        "Moons", "Two interleaved half circles.", generators.moons, defaults={"learning_rate": 0.03}
    ),
    "circles": Entry("Circles", "One ring inside another.", generators.circles),
    "xor": Entry(
        "XOR", "Opposite corners belong together.", generators.xor, defaults={"noise": 0.1}
    ),
    "spiral": Entry(
        "Spirals",
        "Arms wound around each other.",
        generators.spiral,
        defaults={
            "classes": 2,
            "samples": 600,
            "noise": 0.15,
            "hidden": (16, 16),
            "optimizer": "adam",
            "schedule": "cosine",
            "batch_size": 32,
            "epochs": 400,
        },
        most_classes=5,
    ),
    "blobs": Entry(
        "Blobs",
        "A round cloud a class.",
        generators.blobs,
        defaults={**_SOFTMAX, "classes": 3, "noise": 0.5, "epochs": 50},
    ),
    "softmax": Entry(
        "Softmax, known weights",
        "Labels drawn from softmax(Wx + b). More noise means smaller true weights.",
        generators.softmax,
        defaults={
            **_SOFTMAX,
            "inputs": 2,
            "classes": 3,
            "samples": 1000,
            "noise": 0.3,
            "epochs": 50,
        },
    ),
    "pixels": Entry(
        "Cat, chicken, dog",
        "2×2 grey pictures, with labels drawn from known weights.",
        generators.pixels,
        defaults={**_SOFTMAX, "samples": 2000, "noise": 0.5, "learning_rate": 0.2, "epochs": 50},
        numbered_inputs=False,
        classes=3,
        image_side=2,
    ),
    "linear": Entry(
        "Linear, known weights",
        "y = w·x + b + noise.",
        generators.linear,
        regression=True,
        defaults={
            **_LINEAR_DATA,
            "true_weights": (),
            "model": "linear",
            "noise": 0.5,
            "learning_rate": 0.01,
            "epochs": 30,
        },
    ),
    "curve": Entry(
        "Curve",
        "A wave with one input.",
        generators.curve,
        regression=True,
        defaults={**_SMOOTH, "samples": 200, "noise": 0.15},
        inputs=1,
    ),
    "surface": Entry(
        "Surface",
        "Hills and hollows over two inputs.",
        generators.surface,
        regression=True,
        defaults={**_SMOOTH, "noise": 0.05},
    ),
    "iris": _real("Iris", "150 flowers of three species (Fisher).", "iris", _SOFTMAX, classes=3),
    "wine": _real("Wine", "178 wines of three cultivars (Forina).", "wine", _SOFTMAX, classes=3),
    "breast_cancer": _real(
        "Breast cancer",
        "569 tumours (Wolberg, Street and Mangasarian).",
        "breast_cancer",
        {"model": "logistic", "learning_rate": 0.02},
    ),
    "diabetes": _real(
        "Diabetes",
        "442 patients, a year on (Efron, Hastie, Johnstone and Tibshirani).",
        "diabetes",
        {"model": "linear", "optimizer": "momentum", "schedule": "cosine"},
        regression=True,
    ),
    "digits": _real(
        "Digits",
        "1,797 handwritten digits of 8×8 pixels (Alpaydin and Kaynak).",
        "digits",
        {"hidden": (48,), "activation": "relu", "batch_size": 32, "epochs": 40, "l2": 0.001},
        classes=10,
        image_side=8,
    ),
    "table": Entry(
        "Your table",
        "Rows of your own.",
        None,
        defaults={"standardize": True, "hidden": (16,)},
        real=True,
        numbered_inputs=False,
    ),
}
