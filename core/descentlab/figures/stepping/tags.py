"""HTML and SVG elements as text."""

from html import escape


def tag(name: str, look: str, *inside: str, **attributes: object) -> str:
    """`inside` is markup, so a user's text must be escaped first. `look` names the classes."""
    named = {key.replace("_", "-"): value for key, value in attributes.items()}
    named["class"] = " ".join(f"dl-{word}" for word in look.split()) or None
    written = (
        f' {key}="{escape(str(value))}"' for key, value in named.items() if value is not None
    )
    return f"<{name}{''.join(written)}>{''.join(inside)}</{name}>"


def symbol(letter: str, *units: int, layer: int | None = None) -> str:
    """A letter with its layer above and its units below. Both are given from 0 and shown from 1."""
    above = "" if layer is None else tag("sup", "", f"({layer + 1})")
    below = tag("sub", "", ",".join(str(unit + 1) for unit in units)) if units else ""
    marks = tag("span", "indices", above, below) if above and below else above + below
    return tag("i", "", letter) + marks
