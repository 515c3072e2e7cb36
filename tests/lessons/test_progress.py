from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.experiment import editing
from descentlab.lessons.progress import begin

SOURCE = ("lesson", "rates")


def start(lesson):
    return begin(SOURCE, {"rates": lesson})


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    learning_rate=st.floats(1e-6, 10),
    hidden=st.lists(st.integers(1, 9), max_size=3),
    added=st.lists(st.tuples(st.floats(-9, 9), st.floats(-9, 9), st.integers(0, 1)), max_size=2),
    changes=st.sampled_from([[], [{"step": 0, "weights": [[0, 0, 1, 0.1]]}]]),
)
def test_whatever_a_student_sets_survives_the_address(make_lesson, **fields):
    own = {"added": [[0, 0, 1]], "changes": [{"step": 0, "weights": [[0, 0, 0, 1]]}]}
    controls = ["learning_rate", "hidden", "points", "weights"]
    fresh = start(make_lesson(controls=controls, experiment=own))
    visit = fresh.trying(fields)
    assert fresh.resumed(visit.to_query()) == visit
    assert visit.experiment == fresh.experiment.replace(**fields)


def test_a_weight_set_at_the_very_end_does_not_lengthen_a_locked_run(make_lesson):
    visit = start(make_lesson(controls=["weights"]))
    clicked = editing.continue_from(visit.experiment, 60, 60, (0, 0, 0, 1.0))
    assert dict(clicked.changes[0].settings) == {"epochs": 20}
    assert visit.edited(clicked).experiment.to_fields()["changes"] == [
        {"step": 60, "weights": [[0, 0, 0, 1.0]]}
    ]


def test_a_widget_leaves_the_teachers_changes_and_visible_locks_alone(make_lesson):
    own = {"changes": [{"step": 0, "weights": [[0, 0, 0, 1]]}]}
    free = ["hidden", "optimizer"]
    visit = start(make_lesson(controls=free, locked=["learning_rate"], experiment=own))
    adjusted = editing.adjust(visit.experiment, hidden=(4,), optimizer="adam")
    assert visit.edited(adjusted).experiment == visit.experiment.replace(
        hidden=(4,), optimizer="adam"
    )
