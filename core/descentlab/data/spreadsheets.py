"""Users' text stays text in a CSV file."""

import re

# Where a spreadsheet may start a cell: in much of the world it splits lines at semicolons.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def defused(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return _FORMULA.sub(r"\1'", text)
