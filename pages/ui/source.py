"""Python source on a page. `st.code` would first load a megabyte of other languages' rules."""

import html
import re

import streamlit as st
from pygments import format as format_tokens
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text

_LEXER, _SPANS = PythonLexer(stripnl=False, ensurenl=False), HtmlFormatter(nowrap=True)
# The rest needs no element, and the browser takes its time over each.
_COLOURED = (Comment, Keyword, Name.Class, Name.Function, Number, Operator.Word, String)
_LONG_LINE = re.compile(r"^(.{36})(.{200,})$", re.MULTILINE)


def show_python(source: str) -> None:
    """The end of a long line of data takes no room, but is there for whoever copies the text."""
    pieces: list[str] = []
    code, *long_lines = _LONG_LINE.split(source.rstrip())
    for start, end, following in zip(*(long_lines[i::3] for i in range(3)), strict=True):
        pieces.append(f'{_coloured(code)}{html.escape(start)}<span class="folded">')
        pieces.append(f"{html.escape(end)}</span>")
        code = following
    st.html(f'<pre class="python"><code>{"".join(pieces)}{_coloured(code)}</code></pre>')


def _coloured(code: str) -> str:
    """Pygments ends every piece with a new line, and this keeps only the code's own."""
    tokens = (
        (kind if any(kind in family for family in _COLOURED) else Text, text)
        for kind, text in _LEXER.get_tokens(code)
    )
    spans: str = format_tokens(tokens, _SPANS)
    return spans if code.endswith("\n") else spans.removesuffix("\n")
