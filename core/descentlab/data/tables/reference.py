"""What an experiment records of a table: enough to ask for it again and read it the same way."""

from pydantic import BaseModel, ConfigDict, Field


class Reading(BaseModel):
    """How to read a table. Whatever is left at its default is worked out from the table."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class TableReference(BaseModel):
    """Names a table without saying where it is: `name` is only ever shown, never opened."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(max_length=255)
    fingerprint: str = Field(pattern=r"^[0-9a-f]{16,64}$")
    reading: Reading = Reading()
