"""A lesson as a TOML file, and as that same text packed into a link."""

import base64
import tomllib
import zlib

import tomli_w

from descentlab.errors import InputError
from descentlab.lessons.lesson import Lesson
from descentlab.sharing.files import VERSIONS, check_format
from descentlab.validation import validated

MAX_LESSON_BYTES = 100_000


def write_lesson(lesson: Lesson) -> str:
    header = {"format": "descentlab-lesson", "version": VERSIONS["lesson"]}
    fields = lesson.model_dump(mode="json", exclude_none=True)
    text = tomli_w.dumps(header | fields, multiline_strings=True)
    _check_size(text.encode())
    return text


def read_lesson(data: bytes) -> Lesson:
    _check_size(data)
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text: save it again as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"the file is not valid TOML: {str(error)[:200]}") from None
    check_format(document, "lesson")
    del document["format"], document["version"]
    return validated(Lesson, document)


def pack(lesson: Lesson) -> str:
    return squeeze(write_lesson(lesson))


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
    except (ValueError, zlib.error):
        raise damaged from None
    _check_size(data)
    if not unpacker.eof:
        raise damaged
    return data


def _check_size(data: bytes) -> None:
    if len(data) > MAX_LESSON_BYTES:
        raise InputError(f"the lesson is larger than {MAX_LESSON_BYTES // 1000} kB")
