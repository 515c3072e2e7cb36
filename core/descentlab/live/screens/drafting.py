"""Make a lesson: the draft that a teacher is writing. The page's host draws the form."""

from collections.abc import Mapping
from contextlib import suppress

from descentlab.errors import InputError
from descentlab.lessons.drafts import Draft
from descentlab.lessons.progress import Source
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.screens.lessons import LessonScreen
from descentlab.live.screens.screen import Screen


class DraftScreen(Screen):
    tried: Source | None = None  # the draft's lesson, while its teacher tries it as a student

    def banner(self, shown: Screen) -> Node | None:
        trying = self.tried and isinstance(shown, LessonScreen) and shown.is_in(self.tried)
        if not trying or self.state.presenting:
            return None
        return nodes.group(
            "trying",
            nodes.words("trying-text", "This is your lesson as a student gets it."),
            self.go_to("to-form", "Back to the form", "make-a-lesson", look="link"),
            look="banner",
        )

    def open(self, query: Mapping[str, str]) -> None:
        super().open({key: text for key, text in query.items() if key != "draft"})
        if "draft" in query:
            self.state.draft = Draft.unpacked(query["draft"])

    def link(self) -> dict[str, str]:
        return super().link() | {key: text for key, text in self.store().items() if text}

    def store(self) -> dict[str, str]:
        return {"draft": "" if self.state.draft == Draft() else self.state.draft.packed()}

    def restore(self, stored: Mapping[str, str]) -> None:
        if "draft" in stored:
            with suppress(InputError):
                self.state.draft = Draft.unpacked(stored["draft"]) if stored["draft"] else Draft()
