"""Python source on a page. `st.code` would first load a megabyte of other languages' rules."""

import html
import re

import streamlit as st
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_LEXER, _SPANS = PythonLexer(stripnl=False, ensurenl=False), HtmlFormatter(nowrap=True)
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
    spans: str = highlight(code, _LEXER, _SPANS)
    return spans if code.endswith("\n") else spans.removesuffix("\n")
