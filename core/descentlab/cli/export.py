"""`descentlab export`"""

import argparse
import io
import sys

from descentlab.cli.experiment_flags import add_experiment_flags, experiment_from
from descentlab.cli.output import add_output_flag, writing
from descentlab.sharing.scripts import STYLES, notebook, script


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = " ".join(f"{name}: {style.about}" for name, style in STYLES.items())
    parser.add_argument("--style", choices=STYLES, default="numpy", help=about)
    parser.add_argument("--notebook", action="store_true", help="write an .ipynb file instead")
    add_output_flag(parser)
    add_experiment_flags(parser)


def run(options: argparse.Namespace) -> None:
    output = options.output
    write = notebook if options.notebook or (output and output.suffix == ".ipynb") else script
    if not output and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as Python reads source, whatever the console's
    with writing(output, [options.file, options.data]) as file:
        experiment, table = experiment_from(options)
        file.write(write(experiment, options.style, table))
