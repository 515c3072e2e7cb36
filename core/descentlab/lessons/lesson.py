"""Lesson: words, an experiment, what a student may change in it, and the goals to reach."""

import unicodedata
from collections.abc import Collection, Mapping
from hashlib import blake2b
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    field_validator,
    model_validator,
)

from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment, parse
from descentlab.experiment.presets import preset
from descentlab.experiment.settings import shown
from descentlab.experiment.version_1 import with_its_model
from descentlab.figures.scene import OPTIONAL_PANELS, VIEWS
from descentlab.lessons.budget import check_budget
from descentlab.lessons.goals import MEASURES, Goal
from descentlab.lessons.prose import Line, Prose
from descentlab.training.run import TrainingRun

# name -> label. Besides the settings that have a widget, there is what a student does by hand.
CONTROLS = {
    **{name: setting.label for name, setting in SETTINGS.items() if setting.section},
    "weights": "Weights, by hand",
    "points": "Points, by hand",
}
MAX_RIVALS, MAX_QUESTIONS = 7, 10
LETTERS = "ABCDEF"  # of a question's choices


def playable(given: Any) -> Experiment:
    if isinstance(given, Mapping):
        fields = dict(given)
        name = fields.pop("preset", None)
        given = parse(with_its_model(fields)) if name is None else preset(str(name), **fields)
    if not isinstance(given, Experiment):
        raise ValueError("must be a table of settings")
    if given.dataset == "table":
        raise InputError("a lesson cannot carry your own table: choose a built-in dataset")
    return given


def plain_id(typed: str) -> str:
    """A student ID, whatever its letter case and spaces."""
    return "".join(unicodedata.normalize("NFKC", typed).casefold().split())


def _mistake(place: str, in_a_file: str, on_screen: str) -> InputError:
    return InputError(f"{place}: {in_a_file}", on_screen=f"{place}: {on_screen}")


def _one_of(names: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"must be one of {', '.join(names)} (got {shown(name)})")
        return name

    return AfterValidator(check)


View = Annotated[str, _one_of(VIEWS)]
Panel = Annotated[str, _one_of(OPTIONAL_PANELS)]


# Written with every field, so that a saved lesson outlives a change of defaults.
Settings = Annotated[Experiment, PlainValidator(playable), PlainSerializer(Experiment.to_fields)]
Controls = Annotated[
    tuple[Annotated[str, _one_of(CONTROLS)], ...],
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)


class Question(_Part):
    text: Line
    choices: tuple[Line, ...] = Field(min_length=2, max_length=6)
    answer: int | None = None  # a position, from 1; a student copy has none

    @field_validator("answer")
    @classmethod
    def _among_choices(cls, answer: int | None, info: ValidationInfo) -> int | None:
        choices = info.data.get("choices")
        if choices and answer is not None and not 1 <= answer <= len(choices):
            raise ValueError(f"must be a position from 1 to {len(choices)} (got {answer})")
        return answer


class Rival(_Part):
    """A fixed run that races the student's."""

    label: Line
    settings: dict[str, Any]  # where it differs from the lesson's experiment


class Lesson(_Part):
    title: Line
    unit: Line | None = None  # lessons that follow each other with one unit are listed under it
    text: Prose = ""
    hint: Prose = ""
    explanation: Prose = ""
    view: View = "overview"
    views: tuple[View, ...] = ()  # the tabs on offer; with none named, all that fit
    hide: tuple[Panel, ...] = ()
    timing: bool = False  # offers to time a loop against a vector operation
    controls: Controls = ()  # what a student may change; all else is locked
    locked: Controls = ()  # locked settings that are shown all the same
    budget: int | None = Field(None, ge=1, le=100_000)  # in epochs
    questions: tuple[Question, ...] = Field((), alias="question", max_length=MAX_QUESTIONS)
    written: Line | None = None  # a question to answer in the student's own words
    own_data: bool = False  # each student's rows are seeded from the student's ID
    marked: bool = False  # students get neither the answers nor the explanation
    goal: tuple[Goal, ...] = Field(min_length=1, max_length=6)
    experiment: Settings
    compare: tuple[Rival, ...] = Field((), max_length=MAX_RIVALS)

    @property
    def question(self) -> Question | None:
        """The first, which is the one that a class's board shows."""
        return self.questions[0] if self.questions else None

    @property
    def lacks_answers(self) -> bool:
        return any(question.answer is None for question in self.questions)

    def student_copy(self) -> Self:
        if not self.marked:
            return self
        questions = tuple(asked.model_copy(update={"answer": None}) for asked in self.questions)
        return self.model_copy(update={"questions": questions, "explanation": ""})

    def for_student(self, student_id: str) -> Self:
        """On this student's own data, if the lesson gives that. Saved results rest on this seed."""
        if not (self.own_data and plain_id(student_id)):
            return self
        text = f"{self.experiment.data_seed}:{plain_id(student_id)}"
        seed = int.from_bytes(blake2b(text.encode(), digest_size=4).digest())
        return self.model_copy(update={"experiment": self.experiment.replace(data_seed=seed)})

    @property
    def rivals(self) -> list[tuple[str, Experiment]]:
        return [(rival.label, self._rival(rival)) for rival in self.compare]

    def _rival(self, rival: Rival) -> Experiment:
        return playable({**self.experiment.to_fields(), **rival.settings})

    @field_validator("goal", "questions", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return [given] if isinstance(given, Mapping) else () if given is None else given

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        for number, question in enumerate(self.questions, 1):
            if question.answer is None and not self.marked:
                raise InputError(f"question.{number}.answer: is missing")
        if self.own_data and "data_seed" in self.controls:
            raise _mistake(
                "own_data",
                "the student's ID sets data_seed, so it cannot be in controls",
                "the student's ID sets the Data seed, so students cannot change it",
            )
        for name in self.locked:
            if name in self.controls:
                raise _mistake(
                    "locked",
                    f"{name} is in controls too, and can be in only one",
                    f"students may change {CONTROLS[name]}, so it cannot be locked too",
                )
        return self

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        place = "experiment"
        try:
            check_budget(self.experiment, self.budget)
            start = TrainingRun(self.experiment)
            for number, rival in enumerate(self.compare, 1):
                place = f"compare.{number}.settings"
                check_budget(other := self._rival(rival), None)
                # What the lesson's own experiment lacks must not be left to later defaults.
                for name, value in other.to_fields().items():
                    if not self.experiment.applies(name):
                        rival.settings[name] = value
        except ValueError as error:
            raise _mistake(place, str(error), getattr(error, "on_screen", str(error))) from None
        for number, goal in enumerate(self.goal, 1):
            measure = MEASURES[goal.measure]
            if measure.of(start) is None:
                place, needs = f"goal.{number}.measure", f"needs {measure.needs}"
                raise _mistake(place, f"{goal.measure} {needs}", f"{measure.label} {needs}")
        return self
