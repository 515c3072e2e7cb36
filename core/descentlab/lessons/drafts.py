"""Draft: a lesson as far as its teacher has written it, which may be incomplete."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.lessons.files import squeeze, unsqueeze
from descentlab.lessons.goals import Goal
from descentlab.lessons.lesson import MAX_QUESTIONS, Controls, Lesson, Panel, Rival, View
from descentlab.validation import validated

# What the form calls each field of a lesson file. Its mistakes use the same words.
LABELS = {
    "title": "Title",
    "text": "A few sentences",
    "question.text": "A question to predict",
    "question.choices": "Its choices, one a line",
    "question.answer": "Which choice is right",
    "written": "A question for a written answer",
    "hint": "A hint",
    "explanation": "The explanation, for afterwards",
    "controls": "Students may change",
    "locked": "Shown, but locked",
    "budget": "Epoch budget",
    "view": "Opens on",
    "goal": "The goal is about",
    "own_data": "Each student gets their own data",
    "marked": "Marked: keep answers and explanation back",
    "experiment": "In the Playground",
    "compare": "The rival runs",
}


class DraftQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = ""
    choices: str = ""  # one a line
    answer: int | None = Field(1, ge=1, le=6)


class Draft(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str = ""
    text: str = ""
    questions: tuple[DraftQuestion, ...] = Field(
        (DraftQuestion(),), min_length=1, max_length=MAX_QUESTIONS
    )
    written: str = ""
    own_data: bool = False
    marked: bool = False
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

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, given: Any) -> Any:
        """Its links hold one question, as three fields of the draft."""
        names = {"question": "text", "choices": "choices", "answer": "answer"}
        if not isinstance(given, dict) or not names.keys() & given.keys():
            return given
        question = {new: given[old] for old, new in names.items() if old in given}
        return {n: value for n, value in given.items() if n not in names} | {
            "questions": [question]
        }

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        fields = lesson.model_dump(exclude={"experiment", "questions"}, exclude_none=True)
        questions = [dict(q) | {"choices": "\n".join(q.choices)} for q in lesson.questions]
        return cls.model_validate(fields | {"questions": questions or [{}]})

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
        """Raises InputError, in the form's words, if something is missing or does not fit."""
        asked = {
            number: dict(q) | {"choices": [line for line in q.choices.splitlines() if line.strip()]}
            for number, q in enumerate(self.questions, 1)
            if (q.text + q.choices).strip()
        }
        fields = self.model_dump(exclude={"questions"}) | {"written": self.written.strip() or None}
        fields |= {"question": list(asked.values()), "experiment": experiment}
        try:
            lesson = validated(Lesson, fields)
            for position, question in enumerate(lesson.questions, 1):
                if question.answer is None:
                    raise InputError(f"question.{position}.answer: is missing")
        except InputError as error:
            place = str(error).partition(": ")[0]
            parts = re.sub(r"\.\d+", "", place)
            label = LABELS.get(parts) or LABELS.get(parts.partition(".")[0], parts)
            if parts.startswith("question.") and len(self.questions) > 1:
                label += f" (question {list(asked)[int(place.split('.')[1]) - 1]})"
            raise InputError(f"{label}: {error.on_screen.partition(': ')[2]}") from None
        return lesson
