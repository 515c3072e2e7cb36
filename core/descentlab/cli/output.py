"""`--output`: a file that is written whole or not at all, and never over an input."""

import argparse
import errno
import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import TextIO

from descentlab.errors import InputError


def add_output_flag(parser: argparse.ArgumentParser, metavar: str = "FILE") -> None:
    about = "write this file, in UTF-8; default: standard output"
    parser.add_argument("-o", "--output", type=Path, metavar=metavar, help=about)


def same_file(one: Path, other: Path) -> bool:
    """By whatever name, link or letter case."""
    try:
        return one.samefile(other)
    except OSError:
        return False


@contextmanager
def writing(
    output: Path | None, inputs: Iterable[Path | None], encoding: str = "utf-8"
) -> Iterator[TextIO]:
    """Collects text, and hands it to the file or to standard output once all of it is there."""
    text = io.StringIO()
    if output is None:
        yield text
        sys.stdout.write(text.getvalue())
        return
    if any(path and same_file(path, output) for path in inputs):
        raise InputError(f"--output would overwrite the input {output}: give another name")
    with _naming(output):
        _check_writable(output)  # before work that may be long
    yield text
    with _naming(output):
        _replace(output, text.getvalue().encode(encoding, "backslashreplace"))


@contextmanager
def _naming(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from None


def _check_writable(output: Path) -> None:
    if output.is_dir():
        raise OSError(errno.EISDIR, "it is a folder")
    place = output if output.exists() else output.parent.resolve(strict=True)
    if not os.access(place, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _replace(output: Path, data: bytes) -> None:
    if output.exists() and not output.is_file():  # a pipe or a device has to stay what it is
        output.write_bytes(data)
        return
    target = Path(os.path.realpath(output))  # and so does a link
    draft = target.with_name(f".descentlab-{token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
