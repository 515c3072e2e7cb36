"""Pydantic's errors as one line that names the field the way its writer sees it."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError

from descentlab.errors import InputError

_PLAINER = {
    "missing": "is missing",
    "tuple_type": "must be a list",
    "model_type": "must be a table of fields",
    "string_too_short": "must not be empty",
    "too_short": "must have at least {min_length}",
    "too_long": "may have at most {max_length}",
}


def validated[Model: BaseModel](
    model: type[Model], fields: Mapping[str, Any], noun: str = "field"
) -> Model:
    """The model with these fields, or an InputError about the first that is wrong."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
    path, context = list(first["loc"]), first.get("ctx", {})
    if first["type"] == "extra_forbidden":
        name = str(path.pop())[:60]
        near = get_close_matches(name, () if path else model.model_fields, 1)
        hint = f"; did you mean {near[0]}?" if near else ""
        cause = InputError(f"there is no {noun} called {name!r}{hint}")
    elif isinstance(context.get("error"), InputError):
        cause = context["error"]
    elif first["type"] in _PLAINER:
        cause = InputError(_PLAINER[first["type"]].format(**context))
    else:
        complaint = first["msg"].removeprefix("Value error, ")
        cause = InputError(re.sub(r"^(Input |String )?should", "must", complaint))
    if path in ([], [cause.setting]):
        raise cause from None
    parts = [str(part + 1) if isinstance(part, int) else repr(part)[1:-1][:60] for part in path]
    field = model.model_fields.get(parts[0])
    label = (field and field.title) or parts[0].replace("_", " ").capitalize()
    raise InputError(
        f"{'.'.join(parts)}: {cause}",
        on_screen=f"{' '.join([label, *parts[1:]])}: {cause.on_screen}",
        setting=parts[0],
    )
