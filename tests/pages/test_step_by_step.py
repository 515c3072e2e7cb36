from pathlib import Path

from streamlit.testing.v1 import AppTest

from descentlab import Experiment

SHELL = Path(__file__).parents[2] / "pages" / "shell.py"


def opened(experiment, **session):
    app = AppTest.from_file(SHELL, default_timeout=60).run()
    for key, value in {"experiment": experiment, **session}.items():
        app.session_state[key] = value
    app.query_params.clear()
    app.switch_page("step_by_step.py").run()
    assert not app.exception
    return app


def test_it_starts_at_the_playgrounds_pause_and_follows_a_new_one():
    app = opened(Experiment(), paused=(Experiment(), 44))
    assert app.number_input[0].value == 45
    assert app.number_input[0].set_value(100).run().number_input[0].value == 100
    app.session_state["paused"] = (Experiment(), 6000)
    assert app.run().number_input[0].value == 6000  # the run's last update


def test_a_pause_in_another_experiment_does_not_count():
    assert opened(Experiment(seed=1), paused=(Experiment(), 44)).number_input[0].value == 1


def test_a_run_that_diverges_at_once_says_what_to_try():
    steep = {"true_weights": (1, 0), "scale_ratio": 1000, "init": "large"}
    app = opened(Experiment(dataset="linear", learning_rate=1000, **steep))
    assert "lower learning rate" in app.warning[0].value


def test_the_address_holds_the_update_and_the_stage():
    app = opened(Experiment())
    app.number_input[0].set_value(50).run().segmented_control[0].set_value(4).run()
    link = dict(app.query_params)
    assert (link["update"], link["stage"]) == ("50", "gradient-2")
    reloaded = opened(Experiment(dataset="xor"))
    reloaded.query_params = link
    reloaded.run()
    assert (reloaded.number_input[0].value, reloaded.segmented_control[0].value) == (50, 4)
    reloaded.query_params = link | {"stage": "gradient-9"}
    assert "stage must be one of" in reloaded.run().error[0].value
