"""A run that is small enough to write out whole: two examples, and twelve round weights."""

from descentlab.experiment.experiment import parse

_LAYERS = (  # a row a unit, with its bias last
    ((0.5, -0.4, 0.1), (0.3, 0.8, -0.2)),
    ((0.7, -0.6, 0.2), (-0.5, 0.9, -0.1)),
)
_WEIGHTS = [
    (layer, unit, source, value)
    for layer, rows in enumerate(_LAYERS)
    for unit, row in enumerate(rows)
    for source, value in enumerate(row)
]

WORKED_EXAMPLE = parse(
    {
        "dataset": "moons",
        "samples": 4,
        "test_share": 0,
        "removed": (0, 1, 2, 3),
        "added": ((2, 1, 0), (-1, 0.5, 1)),
        "hidden": (2,),
        "activation": "tanh",
        "optimizer": "sgd",
        "learning_rate": 0.5,
        "batch_size": "full",
        "epochs": 20,
        "changes": [{"step": 0, "weights": _WEIGHTS}],
    }
)
