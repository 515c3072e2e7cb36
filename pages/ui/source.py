"""Python source on a page. `st.code` would first load a megabyte of other languages' rules."""

import streamlit as st
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_LEXER, _SPANS = PythonLexer(), HtmlFormatter(nowrap=True)


def show_python(source: str) -> None:
    st.html(f'<pre class="python"><code>{highlight(source, _LEXER, _SPANS).rstrip()}</code></pre>')
