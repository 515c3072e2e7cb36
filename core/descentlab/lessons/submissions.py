"""Submissions: the files that a class hands in, loose or in a course system's zip."""

import zlib
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from descentlab.errors import InputError
from descentlab.sharing.files import MAX_BYTES

MAX_ARCHIVE, MAX_UNPACKED, MAX_FILES = 100_000_000, 50_000_000, 2000
_SYSTEM = ("__macosx", "thumbs.db", "desktop.ini")
_ENTRY_MARK = b"PK\x01\x02"  # starts each entry of a zip's directory
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class Submission(NamedTuple):
    name: str
    data: bytes = b""
    problem: str = ""  # why it has no data


class _TooMuchError(InputError):
    """It ends the unpacking of the outermost zip."""


def is_system_file(path: str) -> bool:
    parts = [part for part in PurePosixPath(path.lower()).parts if part != ".."]
    return any(part.startswith((".", "~$")) or part in _SYSTEM for part in parts)


def most_bytes(name: str) -> int:
    return MAX_ARCHIVE if _is_zip(name) else MAX_BYTES


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def unpacked(name: str, data: bytes) -> list[Submission]:
    """A file as it is, or the files in a zip. Nothing is written to disk."""
    if not _is_zip(name):
        return [Submission(name, data[: MAX_BYTES + 1])]
    try:
        return _Unpacker().archive(name, data, inner=False)
    except _TooMuchError as error:
        return [Submission(name, problem=f"the zip {error}: hand over its files in parts")]


class _Unpacker:
    def __init__(self) -> None:
        self._bytes = self._files = 0

    def archive(self, name: str, data: bytes, inner: bool) -> list[Submission]:
        if len(data) > MAX_ARCHIVE:
            raise _TooMuchError(f"is larger than {MAX_ARCHIVE // 10**6} MB")
        # Folders and system files have entries too. Reading millions would itself take long.
        if data.count(_ENTRY_MARK) > 10 * MAX_FILES:
            raise _TooMuchError(f"holds more than {MAX_FILES:,} files")
        try:
            archive = ZipFile(BytesIO(data))
        except _DAMAGE:
            return [Submission(name, problem="the zip is damaged or cut short")]
        found = []
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            path = member.filename.replace("\\", "/")
            if not path.endswith("/") and not is_system_file(path):
                found += self._member(archive, member, f"{name}/{path}", inner)
        return found or [Submission(name, problem="the zip holds no files")]

    def _member(
        self, archive: ZipFile, member: ZipInfo, name: str, inner: bool
    ) -> list[Submission]:
        """A student's own zip inside the course system's is opened, and none inside that."""
        self._files += 1
        if self._files > MAX_FILES:
            raise _TooMuchError(f"holds more than {MAX_FILES:,} files")
        opens = _is_zip(name) and not inner
        most = MAX_UNPACKED if opens else MAX_BYTES
        if member.file_size > most:
            return [Submission(name, problem=f"the file is larger than {most // 10**6} MB")]
        if member.flag_bits & 1:
            return [Submission(name, problem="the file is locked with a password")]
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without a bound
            return [Submission(name, problem="the file is packed in an unusual way: unzip it")]
        self._bytes += member.file_size
        if self._bytes > MAX_UNPACKED:
            raise _TooMuchError(f"unpacks to more than {MAX_UNPACKED // 10**6} MB")
        try:
            with archive.open(member) as file:
                data = file.read(member.file_size + 1)
        except _DAMAGE:
            return [Submission(name, problem="the file is damaged inside the zip")]
        return self.archive(name, data, inner=True) if opens else [Submission(name, data)]
