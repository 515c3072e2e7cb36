"""`descentlab lessons`"""

import argparse
import os
import sys
from pathlib import Path

from descentlab.errors import InputError
from descentlab.lessons.catalogue import FOLDER_VARIABLE, Catalogue, load_catalogue
from descentlab.lessons.review import view_mistake


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="a folder of your lessons")


def catalogue_from(options: argparse.Namespace) -> Catalogue:
    """Mistakes in lesson files go to standard error, and the other lessons are in the catalogue."""
    if options.lessons and not options.lessons.is_dir():
        raise InputError(f"--lessons must be a folder (got {options.lessons})")
    catalogue = load_catalogue(options.lessons, with_answers=True)
    for mistake in catalogue.mistakes:
        print("descentlab:", mistake, file=sys.stderr)
    return catalogue


def offer_to_app(options: argparse.Namespace) -> None:
    if options.lessons:
        catalogue_from(options)
        os.environ[FOLDER_VARIABLE] = str(options.lessons.resolve())


def run(options: argparse.Namespace) -> None:
    lessons = catalogue_from(options).lessons
    width = max(map(len, lessons))
    for name, lesson in lessons.items():
        print(f"{name:{width}}  {lesson.title}")
        if mistake := view_mistake(lesson):
            print(f"descentlab: {name}: view: {mistake}", file=sys.stderr)
