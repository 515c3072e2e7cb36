"""Lesson: words, an experiment, what a student may change in it, and the goals to reach."""

from collections.abc import Collection, Mapping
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
MAX_RIVALS = 7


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
    model_config = ConfigDict(frozen=True, extra="forbid")


class Question(_Part):
    text: Line
    choices: tuple[Line, ...] = Field(min_length=2, max_length=6)
    answer: int  # a position, from 1

    @field_validator("answer")
    @classmethod
    def _among_choices(cls, answer: int, info: ValidationInfo) -> int:
        if (choices := info.data.get("choices")) and not 1 <= answer <= len(choices):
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
    question: Question | None = None
    goal: tuple[Goal, ...] = Field(min_length=1, max_length=6)
    experiment: Settings
    compare: tuple[Rival, ...] = Field((), max_length=MAX_RIVALS)

    @property
    def rivals(self) -> list[tuple[str, Experiment]]:
        return [(rival.label, self._rival(rival)) for rival in self.compare]

    def _rival(self, rival: Rival) -> Experiment:
        return playable({**self.experiment.to_fields(), **rival.settings})

    @field_validator("goal", mode="before")
    @classmethod
    def _one_or_several(cls, goal: Any) -> Any:
        return [goal] if isinstance(goal, Mapping) else goal

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for name in self.locked:
            if name in self.controls:
                raise ValueError(f"locked: {name} is in controls too, and can be in only one")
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
            raise ValueError(f"{place}: {error}") from None
        for number, goal in enumerate(self.goal, 1):
            measure = MEASURES[goal.measure]
            if measure.of(start) is None:
                raise ValueError(f"goal.{number}.measure: {goal.measure} needs {measure.needs}")
        return self
