"""A pydantic error as one line that names the field the way its writer sees it."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from descentlab.errors import InputError
from descentlab.experiment.settings import shown

Model = TypeVar("Model", bound=BaseModel)

_PLAINER = {
    "missing": "is missing",
    "extra_forbidden": "there is no such field",
    "tuple_type": "must be a list",
    "model_type": "must be a table of fields",
    "string_too_short": "must not be empty",
    "too_short": "must have at least {min_length}",
    "too_long": "may have at most {max_length}",
}


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
    place = ".".join(
        str(part + 1) if isinstance(part, int) else shown(part).strip("'") for part in first["loc"]
    )
    complaint = first["msg"].removeprefix("Value error, ").replace("Input should", "must")
    if first["type"] in _PLAINER:
        complaint = _PLAINER[first["type"]].format(**first.get("ctx", {}))
    raise InputError(f"{place}: {complaint}" if place else complaint)
