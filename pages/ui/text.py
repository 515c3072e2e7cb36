"""Users' text on a page stays text."""

import re

import streamlit as st

# A screen reader says a label's backslashes, so marks that are harmless where they stand get none.
_MARKUP = re.compile(r"""(?!(?<=[^\W_])_[^\W_]|[(,%/'"?;]|(?<!\d)\))[!-/:-@\[-`{-~]""")


def literal(text: str) -> str:
    """Text for anywhere that Streamlit reads Markdown: labels, captions, messages."""
    escaped = _MARKUP.sub(lambda mark: "\\" + mark.group(), text)
    # Links, emoji and arrows are found after escapes are read; a word joiner hides them.
    return re.sub(r"(\\[:@<>]|(?<=www)\\\.)(?=\S)", "\\1\u2060", escaped)


def show_error(error: Exception | str) -> None:
    message = str(error)
    st.error(literal(message + ("" if message.endswith((".", "?")) else ".")))
