"""HTML and SVG elements as text."""

from functools import lru_cache
from html import escape


def tag(name: str, look: str, *inside: str, **attributes: object) -> str:
    """`inside` is markup, so a user's text must be escaped first. `look` names the classes."""
    start = name
    for key, value in attributes.items():
        if value is not None:
            start += f' {key.replace("_", "-")}="{escape(str(value))}"'
    if look:
        start += f' class="dl-{" dl-".join(look.split())}"'
    return f"<{start}>{''.join(inside)}</{name}>"


@lru_cache(4096)
def symbol(letter: str, *units: int, layer: int | None = None) -> str:
    """A letter with its layer above and its units below. Both are given from 0 and shown from 1."""
    above = "" if layer is None else tag("sup", "", f"({layer + 1})")
    below = tag("sub", "", ",".join(str(unit + 1) for unit in units)) if units else ""
    marks = tag("span", "indices", above, below) if above and below else above + below
    return tag("i", "", letter) + marks
