"""Place: where a visitor stands on Step by step, and how a link says so."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from descentlab.analysis.one_update import Update
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown
from descentlab.figures.stepping.diagram import Edge
from descentlab.figures.stepping.layout import Focus
from descentlab.figures.stepping.names import NAME
from descentlab.figures.stepping.stages import stage_names

PLACE_KEYS = ("update", "stage", "example", "weight", "number")


def read_count(label: str, text: str) -> int:
    """A whole number from 1, which may have commas between its thousands."""
    if not re.fullmatch(r"[1-9][0-9]{0,11}|[1-9][0-9]{0,2}(,[0-9]{3}){1,3}", text.strip()):
        raise InputError(f"{label} must be a whole number from 1 (got {shown(text)})")
    return int(text.replace(",", ""))


def read_weight(text: str) -> Edge:
    if not re.fullmatch(r"[1-9](-[1-9][0-9]{0,4}){2}", text):
        raise InputError(
            f"weight must be a layer, a unit and an input, such as 1-2-1 (got {shown(text)})"
        )
    layer, unit, source = (int(part) - 1 for part in text.split("-"))
    return layer, unit, source


@dataclass
class Place:
    experiment: Experiment
    update: int = 1
    stage: int = 0
    example: int = 0
    weight: Edge = (0, 0, 0)
    number: str = ""

    @classmethod
    def read(cls, experiment: Experiment, query: Mapping[str, str]) -> Place:
        slugs = _slugs(experiment)
        if (slug := query.get("stage", slugs[0])) not in slugs:
            raise InputError(f"stage must be one of {', '.join(slugs)} (got {shown(slug)})")
        if (number := query.get("number", "")) and not NAME.fullmatch(number):
            raise InputError(f"number must be a name such as z-1-2-1 (got {shown(number)})")
        update, example = (read_count(key, query.get(key, "1")) for key in ("update", "example"))
        weight = read_weight(query.get("weight", "1-1-1"))
        return cls(experiment, update, slugs.index(slug), example - 1, weight, number)

    def link(self) -> dict[str, str]:
        query = {"update": str(self.update), "stage": _slugs(self.experiment)[self.stage]}
        if self.example:
            query["example"] = str(self.example + 1)
        if any(self.weight):
            query["weight"] = "-".join(str(part + 1) for part in self.weight)
        return query | ({"number": self.number} if self.number else {})

    def focus(self, update: Update) -> Focus:
        """The nearest example and weight that this update has: a last batch may be short."""
        layer = min(self.weight[0], len(update.layers) - 1)
        units, sources = update.network.shapes[layer]
        weight = layer, min(self.weight[1], units - 1), min(self.weight[2], sources - 1)
        return Focus(min(self.example, len(update.rows) - 1), weight)


def _slugs(experiment: Experiment) -> list[str]:
    return [name.lower().replace(" ", "-") for name in stage_names(experiment)]
