"""`descentlab site`"""

import argparse
from functools import partial
from pathlib import Path

from descentlab.cli import lessons
from descentlab.errors import InputError
from descentlab.site.build import build


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a new folder, or one that an earlier build has made"
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=about)
    lessons.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    # A file that is no lesson may be private, and a site is public.
    if lessons.catalogue_from(options).mistakes:
        raise InputError(
            f"no site was built: mend these files, or move them out of {options.lessons}"
        )
    files = build(options.folder, options.lessons, partial(print, flush=True))
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote {len(files)} files, {megabytes:.0f} MB. Copy {options.folder} to any web space.")
