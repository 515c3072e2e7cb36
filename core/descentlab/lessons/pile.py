"""Pile: the homework that a teacher has dropped on the page so far, and its marks."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from descentlab.errors import InputError
from descentlab.lessons.catalogue import first_edition_of
from descentlab.lessons.checker import Row
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.marking import Marking
from descentlab.lessons.results import read_signature
from descentlab.lessons.submissions import (
    MAX_FILES,
    MAX_UNPACKED,
    Submission,
    is_system_file,
    unpacked,
)
from descentlab.training.work import Work


class Pile:
    def __init__(self) -> None:
        self.lesson: Lesson | None = None
        self.submissions: list[Submission] = []
        self.marking: Marking | None = None
        self.rows: list[Row] | None = None  # None until all are marked
        self._given: set[Submission] = set()  # under the names that they came with
        self._titles: Counter[str] = Counter()

    def choose(self, lesson: Lesson) -> None:
        self.lesson, self.rows = lesson, None

    def add(self, name: str, data: bytes) -> None:
        """A file that is dropped twice counts once, and two files with one name both count."""
        found = [] if is_system_file(name) else unpacked(name, data)
        new = [one for one in dict.fromkeys(found) if one not in self._given]
        together = [*self.submissions, *new]
        if len(together) > MAX_FILES or sum(len(one.data) for one in together) > MAX_UNPACKED:
            raise InputError(
                f"{name} was left out: the page holds up to {MAX_FILES:,} files and "
                f"{MAX_UNPACKED // 10**6} MB. Download these marks, and clear the results"
            )
        names = Counter(one.name for one in self._given)
        for one in new:
            names[one.name] += 1
            number = f" ({names[one.name]})" if names[one.name] > 1 else ""
            self.submissions.append(one._replace(name=one.name + number))
            with suppress(InputError):
                self._titles[read_signature(one.data).lesson] += 1
        self._given.update(new)
        self.rows = None

    def clear(self) -> None:
        """Of the results. The lesson stays."""
        self.submissions, self._given, self._titles = [], set(), Counter()
        self.marking = self.rows = None

    @property
    def title(self) -> str:
        """Of the lesson that most of the results were made for."""
        return next((title for title, _ in self._titles.most_common() if title), "")

    def lesson_among(self, lessons: Mapping[str, Lesson]) -> Lesson | None:
        """The one that the teacher has chosen, or else the one that the results name."""
        named = (
            lesson
            for lesson in lessons.values()
            if self.title in (lesson.title, (first_edition_of(lesson) or lesson).title)
        )
        return self.lesson or next(named, None)

    def mark(self, lesson: Lesson) -> Work[None]:
        self.marking = Marking(lesson, self.submissions, self.marking)
        yield from self.marking.work()
        self.rows = self.marking.rows()
