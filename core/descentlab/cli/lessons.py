"""`descentlab lessons`"""

import argparse
import os
import sys
from pathlib import Path

from descentlab.errors import InputError
from descentlab.lessons.shelf import FOLDER_VARIABLE, Shelf, load_shelf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="a folder of your lessons")


def shelf_from(options: argparse.Namespace) -> Shelf:
    """Mistakes in lesson files go to standard error, and the other lessons are on the shelf."""
    if options.lessons and not options.lessons.is_dir():
        raise InputError(f"--lessons must be a folder (got {options.lessons})")
    shelf = load_shelf(options.lessons)
    for mistake in shelf.mistakes:
        print("descentlab:", mistake, file=sys.stderr)
    return shelf


def offer_to_app(options: argparse.Namespace) -> None:
    if options.lessons:
        shelf_from(options)
        os.environ[FOLDER_VARIABLE] = str(options.lessons.resolve())


def run(options: argparse.Namespace) -> None:
    lessons = shelf_from(options).lessons
    width = max(map(len, lessons))
    for name, lesson in lessons.items():
        print(f"{name:{width}}  {lesson.title}")
