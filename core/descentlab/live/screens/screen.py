"""Screen: what every page of a Lab can do."""

from collections.abc import Mapping

from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment
from descentlab.live import gestures, nodes
from descentlab.live.display import LINK_KEYS, Display
from descentlab.live.lineup import Lineup
from descentlab.live.messages import Gesture
from descentlab.live.nodes import Node
from descentlab.live.state import LabState
from descentlab.sharing import links


class Screen:
    """As it stands, a page that plays nothing and whose address is the Playground's experiment."""

    def __init__(self, state: LabState) -> None:
        self.state, self.display = state, Display(state)
        self.news = False  # a job has changed what `describe` says

    def open(self, query: Mapping[str, str]) -> None:
        """Take the state from an address. Raises InputError if that cannot be done."""
        if fields := {key: text for key, text in query.items() if key not in LINK_KEYS}:
            self.state.experiment = links.from_query(fields)

    def come_back(self) -> None:
        """The visitor has turned to this page without a link."""

    def leave(self) -> None:
        """The visitor has turned to another page, or has gone. The Lab has ended all jobs."""
        self.display.leave()

    def start_afresh(self) -> None:
        """Give up a link that cannot be opened."""
        self.state.experiment = Experiment()

    def link(self) -> dict[str, str]:
        return links.to_query(self.state.experiment)

    def store(self) -> dict[str, str]:
        """What the browser should keep, by key. A key that starts with `tab:` is one tab's own."""
        return {}

    def restore(self, stored: Mapping[str, str]) -> None:
        """Take over what the browser has kept. What cannot be read is passed over."""

    def describe(self) -> Node:
        return nodes.group("empty")

    def lineup(self) -> Lineup | None:
        return None

    def start_jobs(self) -> None:
        """Start any work that the screen needs in its present state."""

    def poll(self) -> None:
        """Look for what others have changed. This is called whichever page is shown."""

    def watch(self, shown: Screen) -> None:
        """Take note of the page that is shown, whichever it is."""

    def banner(self, shown: Screen) -> Node | None:
        """A line above the page that is shown, whichever it is."""
        return None

    def take_news(self) -> bool:
        news, self.news = self.news, False
        return news

    def edit(self, experiment: Experiment) -> None:
        """Take an experiment that the visitor has changed. Raises InputError to refuse it."""
        self.state.check(experiment)
        self.state.experiment = experiment

    def gesture(self, gesture: Gesture) -> None:
        if (lineup := self.lineup()) is None:
            return
        experiment, stream = lineup.experiments[0], self.display.stream
        if gesture.action == "remedy" and lineup.permissions.settings and stream:
            if gesture.playhead.run == stream.id and experiment == stream.runs[0].experiment:
                remedy = stream.findings.remedy_at(gesture.playhead.tick)
                self.edit(editing.adjust(experiment, **remedy) if remedy else experiment)
            return
        if stream and gesture.playhead.tick == stream.runs[0].step:
            # Early stopping shows its best epoch at the end, so that is where a change starts.
            playhead = gesture.playhead.model_copy(update={"tick": stream.runs[0].kept_step})
            gesture = gesture.model_copy(update={"playhead": playhead})
        self.edit(gestures.apply(gesture, experiment, self.state, lineup.permissions))
        by_hand = self.display.options.view == "hand"
        self.display.pause_next = by_hand or gesture.action in gestures.PAUSING

    def go_to(self, key: str, label: str, page: str, **fields: object) -> Node | None:
        """A button that turns to another page, if this Lab has that page."""
        if page not in self.state.pages:
            return None
        return nodes.button(key, label, lambda: setattr(self.state, "page", page), **fields)

    def table_notice(self, experiment: Experiment) -> Node:
        name = experiment.table.name if experiment.table else "a table"
        return nodes.group(
            "notice",
            nodes.words(
                "no-table", f"This experiment trains on {name}. A link does not carry the rows."
            ),
            self.go_to("load-table", "Load the table", "your-data")
            or nodes.words("no-tables", "Only the full app can read a table of your own."),
        )
