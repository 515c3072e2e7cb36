"""The small real datasets that ship inside scikit-learn."""

from collections.abc import Callable
from functools import cache

from descentlab.data.generators import Recipe, Rows


@cache
def _load(name: str, target_name: str) -> Rows:
    from sklearn import datasets  # a second to import, which generated data should not pay

    loader = getattr(datasets, f"load_{name}")
    bunch = loader(scaled=False) if name == "diabetes" else loader()
    class_names = tuple(map(str, bunch.get("target_names", ())))
    targets = bunch.target if class_names else bunch.target.astype(float)
    inputs = tuple(map(str, bunch.feature_names))
    return Rows(bunch.data, targets, class_names, input_names=inputs, target_name=target_name)


def bundled(name: str, target_name: str) -> Callable[[Recipe], Rows]:
    return lambda recipe: _load(name, target_name)
