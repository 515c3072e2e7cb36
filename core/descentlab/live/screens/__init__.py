"""Screens: what a Lab shows on each page, and what that page's address holds."""

from descentlab.live.screens.compare import CompareScreen
from descentlab.live.screens.drafting import DraftScreen
from descentlab.live.screens.embed import EmbedScreen
from descentlab.live.screens.lessons import LessonScreen
from descentlab.live.screens.playground import PlaygroundScreen
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.stepping import SteppingScreen
from descentlab.live.state import LabState


def all_screens(state: LabState) -> dict[str, Screen]:
    """By the last part of each page's address."""
    playground = PlaygroundScreen(state)
    return {
        "": playground,
        "lessons": LessonScreen(state),
        "compare": CompareScreen(state),
        "step-by-step": SteppingScreen(playground),
        "your-data": Screen(state),
        "take-it-home": Screen(state),
        "make-a-lesson": DraftScreen(state),
        "mark-homework": Screen(state),
        "embed": EmbedScreen(state),
    }
