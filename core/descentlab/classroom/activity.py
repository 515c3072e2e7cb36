"""Activity: a lesson or an experiment that a teacher has sent a class to, and how it is scored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from descentlab.experiment.experiment import Experiment, parse
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.progress import Source, begin, source_in
from descentlab.sharing import links


@dataclass(frozen=True)
class Activity:
    id: int
    page: str
    link: str  # the page's query
    title: str
    revealed: bool  # the predictions are on show, and no more are taken
    ranked: bool  # it has a leaderboard

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.link, keep_blank_values=True))

    @cached_property
    def source(self) -> Source | None:
        return source_in(self.query)

    @cached_property
    def lesson(self) -> Lesson | None:
        """Raises InputError if the lesson has left the teacher's folder."""
        return begin(self.source, load_catalogue().lessons).lesson if self.source else None

    @cached_property
    def experiment(self) -> Experiment:
        return self.lesson.experiment if self.lesson else links.from_query(self.query)

    @cached_property
    def measure(self) -> str:
        """What an attempt's score is: the first goal's measure, or else the plainest one."""
        if self.lesson:
            return self.lesson.goal[0].measure
        e = self.experiment
        rows = "validation" if e.validation_share else "test" if e.test_share else "train"
        return f"{rows}_{'r2' if e.regression else 'accuracy'}"

    @property
    def lower_is_better(self) -> bool:
        return self.lesson is not None and self.lesson.goal[0].at_least is None

    def differences(self, experiment: Experiment) -> dict[str, Any]:
        start = self.experiment.to_fields()
        return {n: value for n, value in experiment.to_fields().items() if start.get(n) != value}

    def with_differences(self, differences: dict[str, Any]) -> Experiment:
        return parse(self.experiment.to_fields() | differences)
