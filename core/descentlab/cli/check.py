"""`descentlab check`"""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from descentlab.cli import lessons
from descentlab.cli.experiment_flags import read_file
from descentlab.cli.output import add_output_flag, same_file, writing
from descentlab.errors import InputError
from descentlab.experiment.settings import shown
from descentlab.lessons.catalogue import load_lesson
from descentlab.lessons.checker import write_rows
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.marking import NO_ANSWERS, Marking
from descentlab.lessons.progress import begin, source_of_link
from descentlab.lessons.submissions import Submission, is_system_file, most_bytes, unpacked

_BAR = "{l_bar}{bar}| {remaining} left"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="a lesson's name, file or link")
    about = "result files, or folders or zip files of them"
    parser.add_argument("results", type=Path, nargs="+", metavar="RESULT", help=about)
    add_output_flag(parser, "FILE.csv")
    lessons.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    lesson, output = _lesson(options), options.output
    if output and output.suffix.lower() != ".csv":  # or a slip could overwrite someone's homework
        raise InputError(f"--output must end in .csv (got {output})")
    paths = dict.fromkeys(path for given in options.results for path in _files(given))
    named = [Path(options.lesson), *options.results]
    # Marks that an earlier check left in a folder may be replaced, and nothing else in it.
    inputs = [*named, *(path for path in paths if not _is_marks(path))]
    own = [path for path in (output, named[0]) if path]
    files = [path for path in paths if not any(same_file(path, other) for other in own)]
    if lesson.lacks_answers:
        print("descentlab:", NO_ANSWERS, file=sys.stderr)
    # The byte order mark is how Excel knows that names are in UTF-8.
    with writing(output, inputs, "utf-8-sig") as file, threadpool_limits(1):
        marking = Marking(lesson, (one for path in files for one in _submissions(path)))
        with tqdm(total=1, bar_format=_BAR, delay=1, disable=None, leave=False) as bar:
            for done in marking.work():
                bar.update(done - bar.n)
        write_rows(lesson, marking.rows(), file)


def _is_marks(path: Path) -> bool:
    """Whether it starts as `check` writes it, or as a spreadsheet saves that again."""
    with suppress(InputError):
        if path.suffix.lower() == ".csv":
            return bool(re.match(rb"\W*file\W+student\W+status\W", read_file(path)))
    return False


def _lesson(options: argparse.Namespace) -> Lesson:
    if options.lesson.startswith(("http://", "https://")):
        return begin(source_of_link(options.lesson), lessons.catalogue_from(options).lessons).lesson
    path = Path(options.lesson)
    if path.is_file() or path.suffix.lower() == ".toml":
        return load_lesson(path)
    if lesson := lessons.catalogue_from(options).lessons.get(options.lesson):
        return lesson
    raise InputError(f"there is no lesson {shown(options.lesson)}: `descentlab lessons` lists them")


def _files(given: Path) -> list[Path]:
    """Every file in a folder, at any depth: a wrong kind of file is homework to be told of too."""
    if not given.exists():
        raise InputError(f"there is no file or folder {given}")
    if not given.is_dir():
        return [given]
    found = [
        path
        for path in sorted(given.rglob("*"))
        if path.is_file() and not is_system_file(path.relative_to(given).as_posix())
    ]
    if not found:
        raise InputError(f"there are no files in {given}")
    return found


def _submissions(path: Path) -> Iterator[Submission]:
    try:
        with path.open("rb") as file:
            yield from unpacked(str(path), file.read(most_bytes(path.name) + 1))
    except OSError as error:
        yield Submission(str(path), problem=f"cannot read {path}: {error.strerror}")
