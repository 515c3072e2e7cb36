"""Revealing the test score, which validation rows keep hidden.

Frames never carry it. A screen shows `test_score`, which waits for the visitor to ask, and may set
`display.revealed` itself. Any other run is hidden again.
"""

from descentlab.analysis.scores import hides_test, revealed_sentence
from descentlab.live import nodes
from descentlab.live.display import Display
from descentlab.live.nodes import Node


def _ready(display: Display) -> bool:
    return display.ended and display.stream is not None and display.stream.timeline.end is not None


def button(display: Display) -> Node | None:
    """None if the runs on screen hide nothing."""
    runs = display.stream.runs if display.stream else ()
    if (display.revealed and _ready(display)) or not any(hides_test(run.dataset) for run in runs):
        return None
    return nodes.button(
        "reveal",
        "Reveal the test score" + "s" * (len(runs) > 1),
        lambda: setattr(display, "revealed", True),
        help="Once the run has ended. Choose by validation first: a test score that you have "
        "tuned on is too good.",
        disabled=not _ready(display),
    )


def test_score(display: Display) -> Node | None:
    """The button or, once revealed, the first run's test score in a sentence."""
    run = display.stream.runs[0] if display.stream else None
    if run and hides_test(run.dataset) and display.revealed and _ready(display):
        return nodes.words("test-score", revealed_sentence(run), "test-score", role="status")
    return button(display)
