import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from descentlab.experiment.experiment import Experiment
from descentlab.lessons.catalogue import BUILT_IN, FOLDER_VARIABLE, load_catalogue
from descentlab.lessons.files import pack, squeeze, unpack
from descentlab.sharing.classroom import JOIN_VARIABLE

SHELL = Path(__file__).parents[2] / "pages" / "shell.py"
LESSONS = load_catalogue(BUILT_IN).lessons


def opened(page="lessons.py", **query):
    app = AppTest.from_file(SHELL, default_timeout=30).run().switch_page(page)
    app.query_params.clear()
    app.query_params.update(query)
    app.run()
    assert not app.exception
    return app


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def plain(element):
    return element.value.replace("\\", "").replace("\u2060", "")


def test_next_leads_through_every_lesson_with_only_its_controls():
    app = opened()
    for name, lesson in LESSONS.items():
        assert (app.query_params["lesson"], plain(app.subheader[0])) == (name, lesson.title)
        kinds = (app.select_slider, app.selectbox, app.toggle, app.pills, app.text_input)
        shown = {w.key.split("~")[0]: w.disabled for kind in kinds for w in kind}
        shown = {key: locked for key, locked in shown.items() if key.startswith("setting")}
        free = {f"setting-in-lesson-{n}": False for n in lesson.controls if n != "weights"}
        assert shown == free | {f"setting-in-lesson-{n}": True for n in lesson.locked}
        if name != "spiral-challenge":
            press(app, "Next")


def test_the_address_holds_the_students_work_and_other_pages_leave_it_alone():
    app = opened(lesson="outliers")
    assert not app.expander  # which would give away the answer
    press(app, "C) " + LESSONS["outliers"].question.choices[2])
    app.selectbox(key="setting-in-lesson-loss").select("huber").run()
    mine = {"lesson": "outliers", "loss": "huber", "prediction": "3"}
    assert app.query_params == mine
    press(app, "Next")
    assert app.query_params == {"lesson": "xor-by-hand"}
    press(app, "Previous")
    app.switch_page("playground.py").run().switch_page("lessons.py").run()
    assert app.query_params == mine
    press(app, "Reset")
    assert app.query_params == {"lesson": "outliers", "prediction": "3"}


def test_the_epochs_slider_ends_at_the_budget():
    slider = opened(lesson="linear-regression").select_slider(key="setting-in-lesson-epochs")
    assert slider.options == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"lesson": str(BUILT_IN / "07-outliers.toml")}, "there is no lesson"),
        ({"shared": pack(LESSONS["outliers"])[:-9]}, "cut short"),
        ({"lesson": "linear-regression", "epochs": "4"}, "budget of 3"),
        ({"lesson": "linear-regression", "learning_rate": "x"}, "learning_rate must be a number"),
        ({"lesson": "outliers", "outliers": "0"}, "outliers is locked"),
        ({"lesson": "outliers", "speed": "x"}, "speed must be"),
    ],
)
def test_a_bad_link_says_why_and_offers_a_way_on(query, cause):
    app = opened(**query)
    assert cause in plain(app.error[0])
    app.button[-1].click().run()
    assert not app.error and not app.exception and list(app.query_params) == ["lesson"]


def test_a_folder_is_offered_first_and_its_mistakes_are_shown(tmp_path, monkeypatch):
    shutil.copy(BUILT_IN / "07-outliers.toml", tmp_path / "week-1.toml")
    (tmp_path / "week-2.toml").write_text('format = "descentlab-lesson"\nversion = 1')
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    app = opened()
    assert app.query_params == {"lesson": "week-1"}
    assert plain(app.error[0]) == "week-2.toml: title: is missing."


def test_a_file_or_a_pasted_link_opens_and_a_bad_one_loses_nothing():
    app = opened(lesson="outliers", loss="huber")
    app.file_uploader[0].upload("notes.toml", b"title =").run()
    assert plain(app.error[0]).startswith("notes.toml: the file is not valid TOML")
    assert app.query_params == {"lesson": "outliers", "loss": "huber"}
    app.file_uploader[0].upload("a.toml", (BUILT_IN / "06-scaling.toml").read_bytes()).run()
    assert unpack(app.query_params["shared"]) == LESSONS["scaling"]
    app.text_input(key="lesson-pasted").set_value(f"/x?shared={pack(LESSONS['capacity'])}").run()
    assert plain(app.subheader[0]) == "Capacity on moons"


def test_the_timing_is_made_only_when_asked():
    app = opened(lesson="why-vectorise")
    assert not any("times as fast" in text.value for text in app.markdown)
    press(app, "Time a sum of 10,000 numbers")
    assert any("times as fast" in text.value for text in app.markdown)


def test_a_teachers_form_becomes_a_link_that_students_can_reach(monkeypatch):
    monkeypatch.setenv(JOIN_VARIABLE, "http://192.0.2.1:8501")
    app = opened("make_lesson.py", dataset="circles", hidden="2", epochs="5")
    app.context = {"url": "http://127.0.0.1:8501/course/make-a-lesson"}
    app.text_input(key="draft-title").set_value("Rings")
    app.multiselect(key="draft-controls").set_value(["hidden", "weights"])
    app.multiselect(key="draft-measures").set_value(["test_accuracy"]).run()
    app.number_input(key="draft-goal-0-test_accuracy-bound").set_value(20).run()
    assert "met before" in app.warning[0].value
    app.number_input(key="draft-goal-0-test_accuracy-bound").set_value(95)
    app.number_input(key="draft-budget").set_value(4).run()
    assert plain(app.error[0]).startswith(
        "In the Playground: epochs must be within the budget of 4"
    )
    app.number_input(key="draft-budget").set_value(30).run()
    press(app, "Get the link and the file")
    link = urlsplit(app.code[0].value)
    lesson = unpack(dict(parse_qsl(link.query))["shared"])
    assert (link.netloc, link.path) == ("192.0.2.1:8501", "/course/lessons")
    assert lesson.experiment == Experiment(dataset="circles", hidden=(2,), epochs=5)
    assert (lesson.controls, lesson.budget) == (("hidden", "weights"), 30)
    assert lesson.goal[0].wording == "Test accuracy at least 95%"


@pytest.mark.parametrize("name", ["capacity", "optimiser-race", "why-vectorise", "l1-against-l2"])
def test_a_copy_of_a_lesson_comes_out_of_the_form_whole_after_a_reload(name):
    app = opened("make_lesson.py")
    app.text_input(key="lesson-pasted").set_value(f"/lessons?lesson={name}").run()
    app = opened("make_lesson.py", **app.query_params)
    press(app, "Get the link and the file")
    assert unpack(dict(parse_qsl(urlsplit(app.code[0].value).query))["shared"]) == LESSONS[name]


@pytest.mark.parametrize("draft", ["abc", squeeze('{"view": "none"}'), squeeze("[")])
def test_a_damaged_draft_is_refused(draft):
    assert "copy the whole link" in plain(opened("make_lesson.py", draft=draft).error[0])


def test_an_experiment_that_cannot_be_a_lesson_says_why():
    assert "200,000 updates" in plain(opened("make_lesson.py", epochs="20000").error[0])
