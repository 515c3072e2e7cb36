"""What holds for every built-in lesson. What each one claims is in test_claims.py."""

import re
import tomllib

import pytest

from descentlab.experiment.experiment import SETTINGS
from descentlab.experiment.presets import matching_preset
from descentlab.lessons.catalogue import BUILT_IN, load_catalogue
from descentlab.lessons.goals import assess
from descentlab.training.work import complete
from tests.lessons.course import LESSONS, SOLUTIONS, meets, solved

GLOSSARY = tomllib.loads((BUILT_IN.parent / "glossary.toml").read_text("utf-8"))
LINK = re.compile(r"\[([^\]]+)\]\(term:([^)]+)\)")
COUNTS = ("updates", "hidden_units", "features", "zero_weights")
# Phrases in which a term's word has its everyday meaning.
EVERYDAY = re.compile(r"honest score|their score|R²\) scores|test score", re.IGNORECASE)


def words(lesson):
    """In the order in which a student meets them."""
    labels = [SETTINGS[name].label for name in lesson.controls if name in SETTINGS]
    asked = [lesson.question.text, *lesson.question.choices]
    goals = [goal.wording for goal in lesson.goal]
    return "\n".join([lesson.text, *asked, *goals, *labels, lesson.hint, lesson.explanation])


def terms_in(text):
    return [term.replace("_", " ") for _, term in LINK.findall(text)]


def uses(term, text):
    plain = LINK.sub(r"\1", EVERYDAY.sub("", text))
    return re.search(rf"\b{re.escape(term)}(s|es|d)?\b", " ".join(plain.split()), re.IGNORECASE)


def test_all_load_in_order_and_are_whole():
    assert load_catalogue(BUILT_IN).mistakes == []
    assert list(LESSONS) == list(SOLUTIONS)
    assert len({lesson.unit for lesson in LESSONS.values()}) == 5
    for lesson in LESSONS.values():
        assert lesson.text and lesson.question and lesson.hint and lesson.explanation
        assert lesson.controls and lesson.views and not matching_preset(lesson.experiment)
    assert LESSONS["project"].experiment.entry.real


@pytest.mark.parametrize("name", LESSONS)
def test_nothing_is_tuned_on_test_rows(name):
    lesson = LESSONS[name]
    assert not [goal for goal in lesson.goal if goal.measure.startswith("test")]
    assert lesson.experiment.validation_share or not lesson.experiment.test_share


@pytest.mark.parametrize("name", LESSONS)
def test_the_goal_is_not_met_at_the_start(name):
    assert not meets(name)


@pytest.mark.parametrize("name", LESSONS)
def test_a_solution_meets_the_goal_with_room_to_spare_however_it_is_rounded(name):
    goals = LESSONS[name].goal
    assessment = complete(assess(goals, solved(name)))
    assert assessment.strict.met and not assessment.sentence
    for goal in goals:
        if goal.measure not in COUNTS and goal.bound != 1:
            assert abs(assessment.strict.values[goal.measure] / goal.bound - 1) > 0.01


def test_the_glossary_holds_the_terms_of_the_course_in_their_order():
    linked = [term for lesson in LESSONS.values() for term in terms_in(words(lesson))]
    assert list(dict.fromkeys(linked)) == list(GLOSSARY)


def test_no_term_is_used_before_the_sentence_that_introduces_it():
    sentences = re.split(r"(?<=[.?])\s", "\n".join(map(words, LESSONS.values())))
    known, early = set(), []
    for sentence in sentences:
        known |= set(terms_in(sentence))
        early += [(term, sentence) for term in GLOSSARY.keys() - known if uses(term, sentence)]
    assert not early


def test_no_meaning_leans_on_a_later_lesson():
    known, early = set(), []
    for lesson in LESSONS.values():
        new = set(terms_in(words(lesson))) - known
        known |= new
        later = GLOSSARY.keys() - known
        early += [(term, other) for term in new for other in later if uses(other, GLOSSARY[term])]
    assert not early
