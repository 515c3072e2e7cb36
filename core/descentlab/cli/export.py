"""`descentlab export`"""

import argparse
import sys

from descentlab.cli.experiment_flags import add_experiment_flags, experiment_from
from descentlab.sharing.scripts import STYLES, notebook, script


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = " ".join(f"{name}: {style.about}" for name, style in STYLES.items())
    parser.add_argument("--style", choices=STYLES, default="numpy", help=about)
    parser.add_argument("--notebook", action="store_true", help="print an .ipynb file instead")
    add_experiment_flags(parser)


def run(options: argparse.Namespace) -> None:
    experiment, table = experiment_from(options)
    write = notebook if options.notebook else script
    # Python reads source as UTF-8, whatever the console's encoding.
    sys.stdout.buffer.write(write(experiment, options.style, table).encode())
