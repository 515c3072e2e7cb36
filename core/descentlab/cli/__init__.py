"""The `descentlab` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import descentlab.one_thread  # noqa: F401
from descentlab.errors import InputError

COMMANDS = {
    "serve": "start the app (the default)",
    "train": "train without a browser",
    "export": "write a stand-alone script for an experiment",
    "site": "build a static site, which needs no server",
    "lessons": "list the lessons",
    "check": "replay handed-in results and write a CSV",
}
_LIST_FLAGS = ("--hidden", "--true-weights", "--removed")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _joined_lists(arguments: list[str]) -> list[str]:
    """A shell cuts `--true-weights 3 -1` at the space. This makes the list one argument again."""
    joined: list[str] = []
    for argument in arguments:
        in_list = len(joined) > 1 and joined[-2] in _LIST_FLAGS
        if in_list and re.fullmatch(r"[-+−]?\.?\d[-+−\d.e,;x]*", argument):
            joined[-1] += f" {argument}"
        else:
            joined.append(argument)
    return joined


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a table's names may be in any script
    arguments = list(sys.argv[1:] if argv is None else argv)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "serve")
    parser = _Parser(prog="descentlab", description="Watch models learn.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, about in COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if name == arguments[0]:  # only the chosen command pays for its imports
            module = import_module(f"descentlab.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    try:
        try:
            options = parser.parse_args(_joined_lists(arguments))
            options.run(options)
        finally:
            sys.stdout.flush()
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        # Python flushes again as it exits, and would report the same fault once more.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # as in `descentlab train --json | head`
            return _refuse(f"{error.filename or 'cannot finish'}: {error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    return 0


def _refuse(reason: str) -> int:
    print("descentlab:", " ".join(reason.splitlines()), file=sys.stderr)
    return 2
