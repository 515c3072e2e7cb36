"""Results and links from the first release's lessons, with the marks that it gave them."""

import json
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from descentlab.lessons.catalogue import FIRST_EDITION
from descentlab.lessons.results import read_result
from tests.lessons.course import LESSONS, SOLUTIONS
from tests.lessons.handed_in import check_result
from tests.live.tab import Tab

FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1" / "built-in-results.jsonl"
# For each lesson, its start and a solution.
SAVED = [json.loads(line) for line in FIXTURE.read_text("utf-8").splitlines()]
each_saved = pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved["link"][7:40])


def query_of(saved):
    return dict(parse_qsl(saved["link"]))


def test_all_sixteen_are_there_met_and_not_met():
    marks = {(query_of(saved)["lesson"], saved["marks"]["status"]) for saved in SAVED}
    assert len(marks) == 32 and {status for _, status in marks} == {"met", "not met"}


@each_saved
def test_a_result_keeps_its_marks(saved):
    row = check_result(LESSONS[query_of(saved)["lesson"]], json.dumps(saved["result"]).encode())
    assert row["lesson"] == f"{saved['marks']['lesson']} (first edition)"
    assert set(saved["marks"]["settings"].split()) <= set(row["settings"].split())
    for name, mark in saved["marks"].items():
        if name not in ("lesson", "settings"):
            assert row[name] == (mark if isinstance(mark, str) else pytest.approx(mark, rel=1e-3))


@each_saved
def test_a_link_opens_the_lesson_and_the_run_that_it_was_saved_with(saved):
    query = query_of(saved)
    tab = Tab("lessons", **query)
    assert tab.query["lesson"] == query["lesson"] + "@1"
    assert tab.nodes["title"]["text"] == saved["result"]["lesson"]
    experiment = read_result(json.dumps(saved["result"]).encode()).experiment
    assert tab.lab.screen.progress.experiment == experiment


@each_saved
def test_the_first_edition_leaves_no_setting_to_a_default(saved):
    path = next(FIRST_EDITION.glob(f"??-{query_of(saved)['lesson']}.toml"))
    written = tomllib.loads(path.read_text("utf-8"))["experiment"]
    assert set(saved["result"]["experiment"]) <= set(written)


def test_todays_work_stays_in_todays_edition():
    tab = Tab("lessons", lesson="overfitting")
    tab.set("l2", SOLUTIONS["overfitting"]["l2"])
    tab = Tab("lessons", **tab.query)
    assert tab.nodes["title"]["text"] == LESSONS["overfitting"].title
    tab.press("Hand in")
    tab.set("student", "Student 1")
    tab.press("Download your result")
    (result,) = tab.downloads.values()
    row = check_result(LESSONS["overfitting"], result.encode())
    assert row["status"] == "met" and "validation_loss" in row
