"""SiteLab: the Lab of a static site, with the pages that need no server and a bar over them."""

from collections.abc import Mapping

from descentlab.lessons.progress import source_in
from descentlab.live import nodes
from descentlab.live.lab import Lab
from descentlab.live.nodes import Node
from descentlab.live.screens import all_screens
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.stepping_place import PLACE_KEYS
from descentlab.live.state import LabState
from descentlab.sharing.comparison_links import names_comparison
from descentlab.site.saving import Saving

PAGES = {"lessons": "Lessons", "step-by-step": "Steps", "": "Playground", "compare": "Compare"}
_TOO_LARGE = "This run is too large for this browser's memory. Take fewer rows or a smaller network"


def site_screens(state: LabState) -> dict[str, Screen]:
    return {page: one for page, one in all_screens(state).items() if page in (*PAGES, "embed")}


class SiteLab(Lab):
    def __init__(self) -> None:
        super().__init__(site_screens)
        self._saving = Saving(self)
        self._embedded = False

    def page_for(self, page: str, query: Mapping[str, str]) -> str:
        """All pages share index.html, so the query says which one it is for."""
        self._embedded = page == "embed"
        if source_in(query):
            return "lessons"
        if self._embedded:
            return "embed"
        if query.keys() & {*PLACE_KEYS, "worked"}:
            return "step-by-step"
        return "compare" if names_comparison(query) else ""

    def framed(self, screen: Node) -> Node:
        if self._embedded:
            return screen
        bar = nodes.group(
            "site-bar",
            nodes.words("site-name", "Descent Lab", "site-name"),
            nodes.tiles("site-page", "Page", PAGES, self.state.page, self._turn, look="site-pages"),
            nodes.group("site-files", self._saving.describe(), look="actions"),
        )
        return nodes.group("site", None if self.state.presenting else bar, screen)

    def step(self) -> list[bytes]:
        try:
            return super().step()
        except MemoryError:
            self.disconnect()
            self.link_error = _TOO_LARGE
            self.changed(new_entry=False)
            return []

    def _turn(self, page: str) -> None:
        if page != self.state.page:
            self.state.page, self.link_error = page, ""
