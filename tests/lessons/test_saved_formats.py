"""Files and links that version 1 wrote. Every later release must open them with this result."""

from pathlib import Path
from urllib.parse import parse_qs, parse_qsl, urlsplit

import pytest

from descentlab.lessons.catalogue import BUILT_IN, load_catalogue
from descentlab.lessons.drafts import Draft
from descentlab.lessons.files import read_lesson, unpack
from descentlab.lessons.goals import MEASURES
from descentlab.sharing.links import from_query
from tests.lessons.handed_in import check_result

SAVED = Path(__file__).parents[1] / "fixtures" / "v1"


def from_file():
    return read_lesson((SAVED / "lesson.toml").read_bytes())


def from_link():
    return unpack(parse_qs(urlsplit((SAVED / "lesson-link.txt").read_text()).query)["shared"][0])


def from_draft():
    query = dict(parse_qsl(urlsplit((SAVED / "draft-link.txt").read_text()).query))
    return Draft.unpacked(query.pop("draft")).lesson(from_query(query))


@pytest.mark.parametrize("open_lesson", [from_file, from_link, from_draft])
def test_a_saved_lesson_gives_a_saved_result_the_same_marks(open_lesson):
    lesson = open_lesson()
    row = check_result(lesson, (SAVED / "result.json").read_bytes())
    assert (lesson.title, lesson.budget) == ("Rings, with a budget", 40)
    assert (row["student"], row["status"], row["prediction"]) == ("Student 1", "met", "right")
    assert (row["epochs"], row["test_accuracy"]) == (30, 0.99)
    assert row["test_loss"] == pytest.approx(0.1060195707, abs=1e-8)


def test_the_lesson_in_the_manual_loads():
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    example = manual.split("```toml\n")[1].split("```")[0]
    assert read_lesson(example.encode()).rivals[0][1].hidden == (8,)
    assert all(f"`{name}`" in manual for name in (*load_catalogue(BUILT_IN).lessons, *MEASURES))
