"""A lesson as a TOML file, and as that same text packed into a link."""

import base64
import re
import tomllib
import zlib
from typing import Any

import tomli_w

from descentlab.errors import InputError
from descentlab.experiment.settings import MAX_DEPTH, too_deep
from descentlab.lessons.lesson import Lesson
from descentlab.sharing.files import TOO_DEEP, VERSIONS, check_format
from descentlab.validation import validated

MAX_LESSON_BYTES = 100_000
# TOML's four kinds of string, and a comment. One that is never closed matches too, in one pass.
_WORDS = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)


def write_lesson(lesson: Lesson) -> str:
    header = {"format": "descentlab-lesson", "version": VERSIONS["lesson"]}
    fields = lesson.model_dump(mode="json", exclude_none=True)
    text = tomli_w.dumps(header | fields, multiline_strings=True)
    _check_size(text.encode())
    return text


def read_lesson(data: bytes) -> Lesson:
    _check_size(data)
    try:
        document = _read_toml(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text: save it again as UTF-8") from None
    check_format(document, "lesson")
    del document["format"], document["version"]
    try:
        return validated(Lesson, document)
    except InputError as error:
        if isinstance(document.get("question"), dict):  # a lone [question] has no number
            raise InputError(re.sub(r"^question\.1\b", "question", str(error))) from None
        raise


def _read_toml(text: str) -> dict[str, Any]:
    # tomllib's memory grows with the square of the parts in a dotted key, so count them first.
    if any(key.count(".") > MAX_DEPTH for key in re.split(r"[=,\n]", _WORDS.sub("", text))):
        raise InputError(TOO_DEEP)
    try:
        document = tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"the file is not valid TOML: {str(error)[:200]}") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    if too_deep(document):
        raise InputError(TOO_DEEP)
    return document


def file_name(*words: str, suffix: str) -> str:
    return ("-".join(re.findall(r"\w+", " ".join(words).lower()))[:100] or "lesson") + suffix


def pack(lesson: Lesson) -> str:
    """A link is for students, so it always holds their copy."""
    return squeeze(write_lesson(lesson.student_copy()))


def unpack(text: str) -> Lesson:
    return read_lesson(unsqueeze(text))


def squeeze(text: str) -> str:
    """Letters, digits, - and _ only, which mail and course pages leave alone."""
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def unsqueeze(text: str) -> bytes:
    damaged = InputError("the lesson in this link is cut short or damaged: copy the whole link")
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_LESSON_BYTES + 1)
    except ValueError, zlib.error:
        raise damaged from None
    _check_size(data)
    if not unpacker.eof:
        raise damaged
    return data


def _check_size(data: bytes) -> None:
    if len(data) > MAX_LESSON_BYTES:
        raise InputError(f"the lesson is larger than {MAX_LESSON_BYTES // 1000} kB")
