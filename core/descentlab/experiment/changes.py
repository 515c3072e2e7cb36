"""Change: what someone did to a run part of the way through."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

# Settings that leave the data and the network's shape alone, so that training can go on.
CHANGEABLE = (
    "learning_rate",
    "batch_size",
    "epochs",
    "optimizer",
    "momentum",
    "schedule",
    "l2",
    "l1",
    "dropout",
)

_Pairs = BeforeValidator(lambda v: sorted(v.items()) if isinstance(v, Mapping) else v)
_Value = int | float | str | tuple[float, ...]
_Position = Annotated[int, Field(ge=0)]
# (layer, unit, input, value), counted from 0. The input after the last one is the bias.
WeightEdit = tuple[_Position, _Position, _Position, Annotated[float, Field(ge=-1e4, le=1e4)]]


class Change(BaseModel):
    """After `step` updates these weights are set, and these settings hold from then on.

    A new batch size waits for the next epoch. A new optimiser starts with empty moments.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    step: int = Field(ge=0, le=10**12)
    settings: Annotated[tuple[tuple[str, _Value], ...], _Pairs] = ()
    weights: tuple[WeightEdit, ...] = Field((), max_length=200)

    def to_fields(self) -> dict[str, Any]:
        parts = {"settings": dict(self.settings), "weights": [list(w) for w in self.weights]}
        return {"step": self.step, **{name: part for name, part in parts.items() if part}}
