"""Result: what a student hands in. It holds settings, and the checker works out the numbers."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from descentlab.lessons.lesson import MAX_QUESTIONS, Settings
from descentlab.sharing.files import check_format, read_json, write_document
from descentlab.validation import validated

MAX_NAME, MAX_WRITTEN = 100, 4000
_Position = Annotated[int, Field(ge=1, le=6)]  # among a question's choices, from 1


class Signature(BaseModel):
    """Whose result this is, which can be told even where the rest is broken."""

    model_config = ConfigDict(frozen=True)

    student: str = Field("", max_length=MAX_NAME)
    student_id: str = Field("", max_length=MAX_NAME)
    lesson: str = Field("", max_length=300)  # the title
    edition: int = Field(1, ge=1)  # 2 for a built-in lesson that has a first edition too
    prediction: _Position | None = None  # for the first question
    later_predictions: tuple[_Position, ...] = Field((), max_length=MAX_QUESTIONS - 1)
    written: str = Field("", max_length=MAX_WRITTEN)

    @property
    def predictions(self) -> tuple[int, ...]:
        return (self.prediction, *self.later_predictions) if self.prediction else ()


class Result(Signature):
    experiment: Settings


def write_result(result: Result) -> str:
    return write_document("result", **result.model_dump(mode="json"))


def read_signature(data: bytes) -> Signature:
    document = read_json(data)
    check_format(document, "result")
    return validated(Signature, document)


def read_result(data: bytes) -> Result:
    read_signature(data)
    return validated(Result, read_json(data))
