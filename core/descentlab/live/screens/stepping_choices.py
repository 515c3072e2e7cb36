"""The controls with which Step by step's example and weight are chosen."""

from descentlab.analysis.one_update import Update
from descentlab.errors import InputError
from descentlab.figures.theme import short
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.screens.stepping_place import Place, read_count

_MOST_LISTED = 300  # an example of a larger batch is typed


def _counted(count: int, prefix: str = "") -> dict[str, str]:
    return {str(i): f"{prefix}{i:,}" for i in range(1, count + 1)}


def example_choice(place: Place, update: Update) -> Node:
    rows, now = len(update.rows), str(place.focus(update).example + 1)

    def choose(text: str) -> None:
        if (example := read_count("The example", text)) > rows:
            raise InputError(f"This batch has only {rows:,} examples")
        place.example, place.number = example - 1, ""

    if rows > _MOST_LISTED:
        return nodes.text_box("example", "Example", now, choose, most=12)
    return nodes.menu("example", "Example", _counted(rows), now, choose)


def weight_choices(place: Place, update: Update) -> list[Node]:
    weight, sizes = place.focus(update).weight, update.network.sizes
    layer = weight[0]
    inputs = {str(i): short(label) for i, label in enumerate(update.dataset.feature_labels, 1)}
    sources = _counted(sizes[layer], "unit ") if layer else inputs

    def menu(part: int, key: str, label: str, choices: dict[str, str]) -> Node:
        def choose(text: str) -> None:
            layer, unit, source = (int(text) - 1 if i == part else n for i, n in enumerate(weight))
            place.weight, place.number = (layer, unit, source), ""
            place.weight = place.focus(update).weight

        return nodes.menu(key, label, choices, str(weight[part] + 1), choose)

    return [
        menu(0, "weight-layer", "Weight in", _counted(len(sizes) - 1, "layer ")),
        menu(1, "weight-unit", "To", _counted(sizes[layer + 1], "unit ")),
        menu(2, "weight-source", "From", sources | {str(sizes[layer] + 1): "bias"}),
    ]
