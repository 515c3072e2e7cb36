"""The lessons on offer: a teacher's folder, if one was given at start, then the built-in ones."""

import os
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from descentlab.errors import InputError
from descentlab.lessons.files import MAX_LESSON_BYTES, read_lesson
from descentlab.lessons.lesson import Lesson

BUILT_IN = Path(__file__).parent / "built_in"
# The lessons of the first release. Results and links that were saved with it still mean these.
FIRST_EDITION, FIRST_EDITION_SUFFIX = Path(__file__).parent / "first_edition", "@1"
FOLDER_VARIABLE = "DESCENTLAB_LESSONS"


class Catalogue(NamedTuple):
    lessons: dict[str, Lesson]  # by name, in order
    mistakes: list[str]  # each names a file and a field


def load_catalogue(folder: Path | None = None, with_answers: bool = False) -> Catalogue:
    """Files are read each time, so a teacher sees an edit on the next visit.

    Any visitor can open any page, so only a command may ask for a marked lesson's answers.
    """
    built_in = _load_folder(BUILT_IN)
    if not (given := folder or os.environ.get(FOLDER_VARIABLE)):
        return built_in
    own = _load_folder(Path(given))
    if not with_answers:
        own.lessons.update({name: lesson.student_copy() for name, lesson in own.lessons.items()})
    rest = {name: lesson for name, lesson in built_in.lessons.items() if name not in own.lessons}
    return Catalogue(own.lessons | rest, own.mistakes + built_in.mistakes)


def find(name: str, lessons: Mapping[str, Lesson]) -> Lesson | None:
    """A lesson by its name. `outliers@1` is the first edition of `outliers`."""
    if name in lessons or not name.endswith(FIRST_EDITION_SUFFIX):
        return lessons.get(name)
    return _shipped(FIRST_EDITION).get(name.removesuffix(FIRST_EDITION_SUFFIX))


def first_edition_of(lesson: Lesson) -> Lesson | None:
    """The lesson that a built-in one has taken the place of, if any."""
    name = next((name for name, own in _shipped(BUILT_IN).items() if own == lesson), "")
    first = _shipped(FIRST_EDITION).get(name) if name else None
    return None if first == lesson else first


def edition_of(lesson: Lesson) -> int:
    return 2 if first_edition_of(lesson) else 1


@cache
def _shipped(folder: Path) -> dict[str, Lesson]:
    return _load_folder(folder).lessons


def load_lesson(path: Path) -> Lesson:
    try:
        with path.open("rb") as file:
            return _read_once(file.read(MAX_LESSON_BYTES + 1))
    except OSError as error:
        raise InputError(f"{path.name}: cannot be read: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


_read_once = lru_cache(256)(read_lesson)


def lesson_files(folder: Path) -> list[Path]:
    return [p for p in folder.iterdir() if p.suffix.lower() == ".toml" and p.name[0] != "."]


def _load_folder(folder: Path) -> Catalogue:
    catalogue = Catalogue({}, [])
    try:
        paths = lesson_files(folder)
    except OSError as error:
        return Catalogue({}, [f"{folder.name}: the folder cannot be read: {error.strerror}"])
    # Numbers count as numbers, so that 2 comes before 10.
    for path in sorted(paths, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(9), p.name)):
        name = re.sub(r"^\d+[-_ ]+(?=.)", "", path.stem)
        try:
            if name in catalogue.lessons:
                raise InputError(f"{path.name}: an earlier file has the name {name} too")
            catalogue.lessons[name] = load_lesson(path)
        except InputError as error:
            catalogue.mistakes.append(str(error))
    return catalogue
