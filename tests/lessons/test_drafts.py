import pytest

from descentlab.errors import InputError
from descentlab.experiment.experiment import parse
from descentlab.lessons.drafts import Draft
from descentlab.lessons.files import read_lesson, write_lesson
from descentlab.lessons.review import view_mistake

ASKED = {"text": "Which?", "choices": "This\nThat"}
DRAFT = Draft(title="Rates", goal=[{"measure": "test_accuracy", "at_least": 0.9}])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"title": " "}, "Title: must not be empty"),
        ({"hint": "![a](b)"}, "A hint: must not hold an image"),
        ({"questions": [{"text": "Which?"}]}, "Its choices, one a line: must have at least 2"),
        (
            {"questions": [{}, ASKED, ASKED | {"answer": 3}]},
            "Which choice is right (question 3): must be a position from 1 to 2",
        ),
        ({"questions": [ASKED | {"answer": None}]}, "Which choice is right: is missing"),
        (
            {"questions": [ASKED | {"answer": None}], "marked": True},
            "Which choice is right: is missing",
        ),
        (
            {"controls": ["l2"], "locked": ["l2"]},
            "Shown, but locked: students may change L2 penalty,",
        ),
        ({"budget": 5}, "In the Playground: Epochs must be within the budget of 5"),
        ({"goal": [{"measure": "test_r2", "at_least": 1}]}, "The goal is about: Test R² needs"),
        ({"own_data": True, "controls": ["data_seed"]}, "Each student gets their own data: the"),
    ],
)
def test_a_mistake_is_told_in_the_forms_words(fields, message):
    with pytest.raises(InputError) as caught:
        DRAFT.changed(**fields).lesson(parse({}))
    assert str(caught.value).startswith(message)


def test_all_of_a_draft_survives_its_link_and_its_file():
    extras = {"written": "Why?", "hint": "Up.", "own_data": True, "marked": True}
    draft = DRAFT.changed(questions=[ASKED, ASKED | {"answer": 2}], **extras)
    lesson = Draft.unpacked(draft.packed()).lesson(parse({}))
    assert Draft.of(read_lesson(write_lesson(lesson).encode())) == draft


def test_a_view_must_fit_the_run_or_the_race(make_lesson):
    assert not view_mistake(make_lesson(view="hidden"))
    assert view_mistake(make_lesson(view="surface")).startswith("Loss surface does not fit")
    race = {
        "experiment": {"dataset": "linear"},
        "goal": {"measure": "test_r2", "at_least": 0.9},
        "compare": [{"label": "Adam", "settings": {"optimizer": "adam"}}],
    }
    assert not view_mistake(make_lesson(view="surface", **race))
    assert view_mistake(make_lesson(view="network", **race))
