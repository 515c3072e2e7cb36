import shutil
from base64 import b64encode

import pytest

from descentlab import Run
from descentlab.experiment.settings import as_text
from descentlab.lessons.catalogue import BUILT_IN, FOLDER_VARIABLE
from descentlab.lessons.files import pack, unpack, write_lesson
from tests.lessons.course import LESSONS, SOLUTIONS
from tests.lessons.handed_in import check_result
from tests.live.tab import Tab

OUTLIERS = next(BUILT_IN.glob("*outliers.toml"))


@pytest.fixture
def rates(make_lesson):
    question = {"text": "Which?", "choices": ["This", "That"], "answer": 2}
    return make_lesson(
        question=question,
        explanation="Because.",
        budget=15,
        controls=["learning_rate", "epochs"],
        locked=["noise"],
    )


def test_next_leads_through_every_lesson_with_only_its_controls():
    tab = Tab("lessons")
    for name, lesson in LESSONS.items():
        assert (tab.query["lesson"], tab.nodes["title"]["text"]) == (name, lesson.title)
        shown = {
            n["setting"]: n.get("disabled", False) for n in tab.nodes.values() if "setting" in n
        }
        free = {n: False for n in lesson.controls if n not in ("weights", "points")}
        free |= {"weight": False, "bias": False} if name in ("line-by-hand", "loss") else {}
        assert shown == free | dict.fromkeys(lesson.locked, True)
        tab.press("Next")
    assert tab.nodes["next"]["disabled"]


def test_the_run_waits_for_a_prediction_and_the_goal_for_the_runs_end(rates):
    tab = Tab("lessons", shared=pack(rates))
    assert not tab.start["playing"] and "explanation" not in tab.nodes
    tab.press("A)")
    assert tab.start["playing"] and "explanation" not in tab.nodes
    tab.watch_to_the_end()
    assert tab.nodes["goal-standing"]["text"] == "Not yet"
    tab.set("learning_rate", 0.5)
    assert tab.nodes["goal-standing"]["text"] == "checked when the run ends"
    tab.watch_to_the_end()
    assert tab.nodes["goal-standing"]["text"] == "Met"
    assert "The answer:</b> That" in tab.nodes["explanation"]["html"]


def test_a_hint_comes_before_the_explanation_and_back_undoes_no_prediction(rates):
    tab = Tab("lessons", shared=pack(rates.model_copy(update={"hint": "Go faster."})))
    assert not {"show-hint", "show-explanation"} & set(tab.nodes)
    tab.press("A)")
    tab.at_once(*[{"kind": "control", "key": "show-hint"}] * 2)
    assert "Go faster." in tab.nodes["hint"]["html"] and "explanation" not in tab.nodes
    tab.press("See the explanation")
    tab.back()
    assert tab.query["prediction"] == "1"
    tab.go_to("lessons", **tab.query | {"prediction": "2"})
    assert "The answer" in tab.reloaded().nodes["explanation"]["html"]


def test_predicting_closes_once_a_met_goal_has_shown_the_answer(rates):
    tab = Tab("lessons", shared=pack(rates))
    tab.set("learning_rate", 0.5)
    tab.watch_to_the_end()
    tab.back()
    tab.go_to("lessons", **tab.query, prediction="2")
    assert "asked" not in tab.nodes and "prediction" not in tab.query


def test_the_test_score_is_given_once_after_the_goal_is_met(make_lesson):
    start = make_lesson().experiment.replace(validation_share=0.25, epochs=30)
    tab = Tab("lessons", shared=pack(make_lesson(experiment=start)))
    tab.watch_to_the_end()
    assert "tested" not in tab.nodes
    said = []
    for rate in (1, 0.7):
        tab.set("learning_rate", rate)
        tab.watch_to_the_end()
        said.append(tab.reloaded().nodes["tested"]["text"])
    run = Run(start.replace(learning_rate=1))
    run.finish()
    assert said[0] == said[1] and f"{run.metrics['test_loss']:.4g}" in said[0]


def test_a_lesson_shows_only_the_views_and_panels_that_it_names(make_lesson):
    lesson = make_lesson(view="network", views=["hidden"], hide=["loss"])
    tab = Tab("lessons", shared=pack(lesson), view="gradients")
    batch = tab.batches[-1]
    assert list(tab.parts[batch["show"]]["views"]) == ["network", "hidden"]
    assert [tab.parts[panel["part"]]["kind"] for panel in batch["panels"]] == ["network", "field"]


def test_a_teachers_lesson_leads_nowhere_else_by_accident(rates):
    tab = Tab("lessons", shared=pack(rates), learning_rate=0.5)
    assert "next" not in tab.nodes
    tab.press("Contents")
    tab = tab.reloaded()
    tab.press("Go on with “Rates”")
    assert tab.query == {"shared": pack(rates), "learning_rate": "0.5"}


def test_what_is_locked_or_over_the_budget_cannot_be_changed(rates):
    tab = Tab("lessons", shared=pack(rates))
    assert tab.nodes["epochs"]["choices"][-1] == ["15", "15"]
    tab.set("noise", 0)
    tab.at_once({"kind": "control", "key": "seed", "value": "5"})
    tab.click("add-unit")
    tab.set("epochs", 16)
    assert list(tab.query) == ["shared"] and "budget of 15" in tab.alerts[0]


def test_ticks_predictions_and_settings_of_all_lessons_outlive_a_reload(
    rates, tmp_path, monkeypatch
):
    for name in ("one", "two"):
        (tmp_path / f"{name}.toml").write_text(write_lesson(rates))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    tab = Tab("lessons")
    tab.press("B)")
    tab.set("learning_rate", 0.5)
    tab.watch_to_the_end()
    mine = {"lesson": "one", "learning_rate": "0.5", "prediction": "2"}
    tab.press("Next")
    assert tab.query == {"lesson": "two"}
    tab = tab.reloaded()
    tab.press("Contents")
    assert tab.nodes["lesson one"]["label"].endswith("✓")
    tab.set("lesson one")
    assert tab.query == mine == Tab("lessons", tab.stored, lesson="one").query
    tab.press("Reset")
    assert tab.query == {"lesson": "one", "prediction": "2"}
    tab.press("Contents")
    tab.press("Start the course afresh")
    tab.press("Forget")
    assert Tab("lessons", tab.stored, lesson="one").query == {"lesson": "one"}


def test_two_tabs_keep_each_others_work():
    stored = {}
    first, second = (Tab("lessons", stored, lesson=name) for name in ("outliers", "scaling"))
    first.set("loss", "huber")
    second.press("A)")
    assert Tab("lessons", stored, lesson="outliers").query["loss"] == "huber"


def test_back_undoes_a_change_of_settings():
    tab = Tab("lessons", lesson="outliers")
    tab.set("loss", "huber")
    tab.back()
    assert tab.nodes["loss"]["value"] == "squared"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"lesson": str(OUTLIERS)}, "there is no lesson"),
        ({"shared": pack(LESSONS["outliers"])[:-9]}, "cut short"),
        ({"lesson": "linear-regression", "epochs": "4"}, "budget of 3"),
        ({"lesson": "linear-regression", "learning_rate": "x"}, "learning_rate must be a number"),
        ({"lesson": "outliers", "outliers": "0"}, "outliers is locked"),
        ({"lesson": "outliers", "speed": "x"}, "speed must be"),
    ],
)
def test_a_bad_link_says_why_and_offers_a_way_on(query, cause):
    tab = Tab("lessons", **query)
    assert cause in tab.alerts[0]
    tab.press("Start afresh")
    assert not tab.alerts and list(tab.query) == ["lesson"]


def test_a_folder_is_offered_first_and_its_mistakes_are_shown(tmp_path, monkeypatch):
    shutil.copy(OUTLIERS, tmp_path / "week-1.toml")
    (tmp_path / "week-2.toml").write_text('format = "descentlab-lesson"\nversion = 1')
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    tab = Tab("lessons")
    assert tab.query == {"lesson": "week-1"}
    assert tab.alerts == ["week-2.toml: title: is missing."]


def test_a_file_or_a_pasted_link_opens_and_a_bad_one_loses_nothing(rates):
    tab = Tab("lessons", lesson="outliers", loss="huber")
    tab.press("Contents")
    tab.press("Open a lesson")
    tab.set("lesson-file", b64encode(b"title =").decode())
    assert "not valid TOML" in tab.alerts[0] and "loss=huber" in str(tab.stored)
    tab.set("lesson-file", b64encode(write_lesson(rates).encode()).decode())
    assert unpack(tab.query["shared"]) == rates
    tab.press("Contents")
    tab.press("Open a lesson")
    tab.set("lesson-link", f"/x?shared={pack(LESSONS['capacity'])}")
    assert tab.nodes["title"]["text"] == LESSONS["capacity"].title


def test_a_result_that_is_handed_in_passes_the_check(rates):
    tab = Tab("lessons", shared=pack(rates), learning_rate=0.5, prediction=2)
    tab.press("Hand in")
    tab.press("Download your result")
    assert tab.alerts == ["Type your name first."] and not tab.downloads
    tab.set("student", " Student 1 ")
    tab.press("Download your result")
    row = check_result(rates, tab.downloads["rates-student-1.json"].encode())
    assert (row["student"], row["status"], row["prediction"]) == ("Student 1", "met", "right")


def test_the_timing_is_made_only_when_asked():
    tab = Tab("lessons", lesson="why-vectorise")
    assert "time" not in tab.nodes
    tab.press("A)")
    assert "timing" not in tab.nodes
    tab.press("Time a sum")
    assert "times as fast" in tab.nodes["timing"]["html"]


def test_a_quick_second_next_does_not_meet_the_verdict_of_the_lesson_before():
    tab = Tab("lessons", lesson="outliers", prediction=2, edition=2)
    tab.watch_to_the_end()
    tab.at_once(*[{"kind": "control", "key": "next", "value": ""}] * 2)
    assert tab.query["lesson"] == list(LESSONS)[list(LESSONS).index("outliers") + 2]


def test_a_race_opens_on_the_validation_rows_that_its_goal_is_about():
    assert Tab("lessons", lesson="capacity").batches[-1]["options"]["test"]


def test_only_a_run_of_the_same_lesson_stays_as_a_ghost():
    tab = Tab("lessons", lesson="outliers")
    tab.set("loss", "huber")
    assert "afresh" not in tab.start
    tab.press("Next")
    assert tab.start["afresh"]


@pytest.mark.parametrize(
    "name", [n for n in LESSONS if not {"changes", "features"} & set(SOLUTIONS[n])]
)
def test_the_pages_controls_lead_to_the_solution_that_a_lesson_describes(name):
    tab = Tab("lessons", lesson=name)
    for setting, value in SOLUTIONS[name].items():
        tab.set(setting, as_text(value))
    assert tab.lab.screen.progress.experiment == LESSONS[name].experiment.replace(**SOLUTIONS[name])


@pytest.mark.parametrize("name", ["line-by-hand", "loss"])
def test_the_sliders_have_stops_that_fit_the_line(name):
    tab = Tab("lessons", lesson=name)
    for key, (*_, value) in zip(
        ("weight", "bias"), SOLUTIONS[name]["changes"][0]["weights"], strict=True
    ):
        assert as_text(value) in dict(tab.nodes[key]["choices"])
        tab.set(key, value)
    assert tab.nodes["goal-standing"]["text"] == "Met"
