"""The site's Lab, under this Python."""

from base64 import b64encode
from pathlib import Path

import pytest

from descentlab.live import wire
from descentlab.site.lab import SiteLab
from descentlab.site.openings import record
from tests.live.tab import Tab

SAVED = Path(__file__).parents[1] / "fixtures" / "v1"


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("", {"dataset": "xor", "view": "network"}),
        ("", {"runs": '[{"l2":0.1}]'}),
        ("lessons", {"lesson": "outliers", "prediction": "1"}),
        ("step-by-step", {"stage": "chain-rule", "update": "2"}),
        ("step-by-step", {"worked": "1"}),
        ("compare", {"vary": "l2", "values": "0, 0.1"}),
        ("compare", {"mode": "pinned", "runs": '[{},{"l2":0.1}]'}),
    ],
)
def test_a_link_means_the_same_as_on_its_page_of_the_app(page, link):
    app, site = Tab(page, **link), Tab(lab=SiteLab(), **link)
    assert (site.lab.state.page, site.query) == (page, app.query)
    assert site.playhead.get("run") == app.playhead.get("run")
    assert Tab(lab=SiteLab(), **site.query).lab.state.page == page


def test_a_frame_takes_a_lesson_too_and_has_no_bar():
    tab = Tab("embed", lab=SiteLab(), lesson="outliers")
    assert "lesson" in tab.nodes and "site-bar" not in tab.nodes


def test_the_bar_leads_away_from_a_broken_link():
    tab = Tab(lab=SiteLab(), lesson="gone")
    assert "no lesson" in tab.alerts[0]
    tab.set("site-page", "compare")
    assert tab.page == "compare" and not tab.alerts


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"{", "not valid JSON"), ((SAVED / "flats.json").read_bytes(), "needs the full app")],
)
def test_a_file_that_cannot_open_is_refused_and_nothing_is_lost(data, reason):
    tab = Tab(lab=SiteLab(), dataset="xor")
    tab.set("open-saved", "true")
    tab.set("saved-file", b64encode(data).decode())
    assert reason in tab.alerts[0] and tab.query["dataset"] == "xor"


def test_a_run_beyond_the_browsers_memory_gets_a_message_and_a_way_out(monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    with monkeypatch.context() as patched:
        patched.setattr("descentlab.live.stream.Stream.batch", exhausted)
        tab = Tab(lab=SiteLab(), dataset="xor")
    assert "too large" in tab.alerts[0]
    tab.press("Start afresh")
    assert not tab.alerts and len(tab.frames)


def test_a_new_lab_takes_over_a_recorded_run_with_its_findings():
    link = {"dataset": "linear", "learning_rate": "3"}
    opening, tab = record("", link), Tab(lab=SiteLab())
    tab.hear(opening.first + opening.rest)
    end = tab.batches[-1]["end"]
    assert end["status"] == "diverged" and wire.decode(opening.first[0])[0]["history"] == []

    tab.history, tab.batches = [("", link)], []
    tab.playhead |= {"tick": end["tick"], "playing": False, "ended": True}
    tab.connect(SiteLab())
    tab.tell(kind="frames")
    assert not any("start" in batch for batch in tab.batches)
    assert tab.batches[-1]["findings"][-1]["kind"] == "diverged"
