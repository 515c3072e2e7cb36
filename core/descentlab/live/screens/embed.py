"""The player alone, for a frame in another page, with only the controls that its link names."""

from collections.abc import Iterable, Mapping

from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.settings import shown
from descentlab.figures.scene import Permissions
from descentlab.live import nodes
from descentlab.live.display import LINK_KEYS
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import reveal
from descentlab.live.screens.line_sliders import line_sliders
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.settings import Remembered, SettingControls
from descentlab.live.state import LabState
from descentlab.sharing import links

# Labels by name. The last two are changed by clicks inside the charts.
CONTROLS = {name: setting.label for name, setting in SETTINGS.items() if setting.section} | {
    "points": "Add and remove points",
    "weights": "Set weights by hand",
}


def read_controls(names: str | Iterable[str]) -> tuple[str, ...]:
    """Takes names, or one text of names separated by commas."""
    listed = [str(name).strip() for name in (names.split(",") if isinstance(names, str) else names)]
    for name in filter(None, listed):
        if name not in CONTROLS:
            raise InputError(f"controls must be among {', '.join(CONTROLS)} (got {shown(name)})")
    return tuple(dict.fromkeys(filter(None, listed)))


def permissions(controls: tuple[str, ...], experiment: Experiment) -> Permissions:
    layers = "hidden" in controls and experiment.applies("hidden")
    return Permissions(
        points="points" in controls,
        weights="weights" in controls,
        layers=layers,
        threshold="threshold" in controls,
    )


class EmbedScreen(Screen):
    def __init__(self, state: LabState, controls: tuple[str, ...] = ()) -> None:
        super().__init__(state)
        self.controls, self._remembered = controls, Remembered()

    def open(self, query: Mapping[str, str]) -> None:
        self.controls = read_controls(query.get("controls", ""))
        self.display.read_link(query)
        own = (*LINK_KEYS, "controls", "runs")
        fields = {key: text for key, text in query.items() if key not in own}
        self.state.experiment = links.from_query(fields)

    def link(self) -> dict[str, str]:
        controls = {"controls": ",".join(self.controls)} if self.controls else {}
        return super().link() | self.display.link() | controls

    def lineup(self) -> Lineup:
        experiment = self.state.experiment
        return Lineup((experiment,), (), permissions(self.controls, experiment))

    def describe(self) -> Node:
        settings = SettingControls(self.state, self.state.experiment, self.edit, self._remembered)
        # A table's columns are chosen on a page of their own.
        absent = ("features",) if self.state.experiment.dataset == "table" else ()
        controls = settings.each(n for n in self.controls if n in SETTINGS and n not in absent)
        controls += filter(None, [reveal.test_score(self.display)])
        controls += line_sliders(self.display, self.state.experiment, self.edit)
        return nodes.group(
            "embed",
            nodes.group("embed-controls", controls, label="Settings") if controls else None,
            nodes.stage(),
        )
