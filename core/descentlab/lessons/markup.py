"""A lesson's Markdown and equations as HTML and MathML that hold nothing of the author's own."""

from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The converter passes on what \href, \style and \class say, so only layout is let through.
_ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form"),
    *("height", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits"),
    *("rspace", "scriptlevel", "stretchy", "width"),
}


def _written(element: Element) -> str:
    kept = (f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES)
    inside = escape(unescape(element.text or "")) + "".join(map(_written, element))
    return f"<{element.tag}{''.join(kept)}>{inside}</{element.tag}>"


def _equation(latex: str, options: dict[str, Any]) -> str:
    display = "block" if options["display_mode"] else "inline"
    try:
        return _written(convert_to_element(latex, display=display))
    except Exception:  # the converter has no common error for an equation that it cannot read
        return f"<code>{escape(latex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable("image")
    .use(dollarmath_plugin, renderer=_equation, allow_labels=False, double_inline=True)
)


@lru_cache(512)
def prose_html(text: str) -> str:
    return str(_MARKDOWN.render(text))


@lru_cache(512)
def line_html(text: str) -> str:
    return str(_MARKDOWN.renderInline(text))
