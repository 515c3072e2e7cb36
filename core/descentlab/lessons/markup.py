"""A lesson's Markdown and equations as HTML and MathML that hold nothing of the author's own."""

import re
import tomllib
from functools import cache, lru_cache
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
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
_FACTOR = "0-9A-Za-zΑ-ω₀-₉²³"
_PRODUCT = re.compile(rf"(?<=[{_FACTOR})\]])(\*(?=-?[{_FACTOR}(\[])|\*\*(?=-?[0-9(]))")


def _product(state: StateInline, silent: bool) -> bool:
    """The stars in x1*x2 and x**2 are arithmetic, where Markdown would see emphasis."""
    if not (stars := _PRODUCT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


_MARKDOWN.inline.ruler.before("emphasis", "product", _product)


@cache
def glossary() -> dict[str, str]:
    """Each term's meaning as HTML."""
    terms = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text("utf-8"))
    return {term: line_html(meaning) for term, meaning in sorted(terms.items())}


@cache
def glossary_html() -> str:
    entries = (f"<dt>{escape(term)}</dt><dd>{html}</dd>" for term, html in glossary().items())
    return f"<dl>{''.join(entries)}</dl>"


def _link(renderer: RendererHTML, tokens: list[Token], at: int, *rest: Any) -> str:
    """A link to `term:epoch` becomes a word that shows its meaning when it is tapped."""
    opening = next(token for token in tokens[at::-1] if token.type == "link_open")
    scheme, _, term = unquote(str(opening.attrs["href"])).partition(":")
    if scheme != "term":
        return renderer.renderToken(tokens, at, *rest)
    if (meaning := glossary().get(term.replace("_", " "))) is None:
        return ""
    if tokens[at] is opening:
        return '<span class="dl-term" tabindex="0">'
    return f'<span role="tooltip">{meaning}</span></span>'


_MARKDOWN.add_render_rule("link_open", _link)
_MARKDOWN.add_render_rule("link_close", _link)


@lru_cache(512)
def prose_html(text: str) -> str:
    return str(_MARKDOWN.render(text))


@lru_cache(512)
def line_html(text: str) -> str:
    return str(_MARKDOWN.renderInline(text))
