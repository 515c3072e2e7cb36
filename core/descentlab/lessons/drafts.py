"""Draft: a lesson as far as its teacher has written it, which may be incomplete."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.lessons.files import squeeze, unsqueeze
from descentlab.lessons.goals import Goal
from descentlab.lessons.lesson import Controls, Lesson, Panel, Rival, View
from descentlab.validation import validated


class Draft(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str = ""
    text: str = ""
    question: str = ""
    choices: str = ""  # one a line
    answer: int = Field(1, ge=1, le=6)
    hint: str = ""
    explanation: str = ""
    controls: Controls = ()
    locked: Controls = ()
    budget: int | None = Field(None, ge=1, le=100_000)
    view: View = "overview"
    goal: tuple[Goal, ...] = ()
    # The form has no boxes for these. They come with a lesson that is edited.
    unit: str | None = None
    views: tuple[View, ...] = ()
    hide: tuple[Panel, ...] = ()
    timing: bool = False
    compare: tuple[Rival, ...] = ()

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        fields = lesson.model_dump(exclude={"experiment", "question"})
        if asked := lesson.question:
            choices = "\n".join(asked.choices)
            fields |= {"question": asked.text, "choices": choices, "answer": asked.answer}
        return cls.model_validate(fields)

    @classmethod
    def unpacked(cls, text: str) -> Self:
        data = unsqueeze(text)
        try:
            return cls.model_validate_json(data)
        except ValidationError:
            raise InputError("the draft in this link is damaged: copy the whole link") from None

    def packed(self) -> str:
        return squeeze(self.model_dump_json(exclude_defaults=True))

    def changed(self, **fields: Any) -> Self:
        return self.model_validate(dict(self) | fields)

    def lesson(self, experiment: Experiment) -> Lesson:
        """Raises InputError if something is missing or does not fit."""
        fields = self.model_dump(exclude={"question", "choices", "answer"})
        choices = [line for line in self.choices.splitlines() if line.strip()]
        if self.question or choices:
            fields["question"] = {"text": self.question, "choices": choices, "answer": self.answer}
        return validated(Lesson, fields | {"experiment": experiment})
