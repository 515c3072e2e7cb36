"""What a student has done in each lesson, as the items that the browser keeps."""

from collections.abc import Mapping
from typing import Literal, get_args

from descentlab.lessons.progress import Source, source_key

Kind = Literal[
    "attempt",  # the settings and the prediction, as a query, so that an edited lesson still opens
    "solved",
    "shown",  # "hint" or "explanation", whichever the student has got to
    "tested",  # the test score of the first run that met the goal
    "written",  # the answer in the student's own words
]


class Records:
    """Each fact is an item of its own, so that two tabs never overwrite each other's."""

    def __init__(self) -> None:
        self.items: dict[str, str] = {}

    def get(self, kind: Kind, source: Source) -> str:
        return self.items.get(f"{kind}:{source_key(source)}", "")

    def set(self, kind: Kind, source: Source, text: str) -> None:
        self.items[f"{kind}:{source_key(source)}"] = text

    def restore(self, stored: Mapping[str, str]) -> None:
        self.items |= {k: text for k, text in stored.items() if k.split(":")[0] in get_args(Kind)}

    def forget(self, source: Source) -> None:
        for kind in get_args(Kind):
            self.set(kind, source, "")

    def forget_all(self) -> None:
        self.items = dict.fromkeys(self.items, "")
