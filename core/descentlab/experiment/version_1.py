"""What a link, file or lesson of version 1 means by a model that it leaves out."""

from collections.abc import Mapping
from typing import Any

from descentlab.experiment.defaults import with_defaults

_TWO_CLASS_SETTINGS = {"threshold", "positive", "imbalance"}


def with_its_model(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Softmax regression, where two classes now get logistic regression by default.

    Its result stays, and so homework that was handed in for it still counts.
    """
    silent = not {"model", *_TWO_CLASS_SETTINGS} & set(fields)
    if silent and with_defaults(fields).get("model") == "logistic":
        return {**fields, "model": "softmax"}
    return dict(fields)
