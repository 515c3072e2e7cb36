"""A lesson's words: Markdown that cannot make a reader's browser fetch anything."""

import re
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

# Patterns, not a parser: what a second parser took for plain text, the page's might still draw.
_REFUSED = {
    r"!\[": "must not hold an image, which starts with ![",
    # Diagram blocks can load pictures, and a language's name can be spelt in many ways.
    r"(```|~~~)(?![`~]|(python|text)? *$)": "may mark a code block only as python or text",
    r"[\x00-\x08\x0b-\x1f\x7f]": (
        "holds a control character: put text that has backslashes between ''' and '''"
    ),
}


def _checked(text: str) -> str:
    for pattern, complaint in _REFUSED.items():
        if re.search(pattern, text, re.MULTILINE):
            raise ValueError(complaint)
    return text


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=4000), AfterValidator(_checked)
]
Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=300),
    AfterValidator(_checked),
    AfterValidator(_on_one_line),
]
