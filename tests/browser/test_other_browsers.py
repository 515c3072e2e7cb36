"""Every page works in Firefox and in WebKit."""

import pytest

from descentlab import Experiment, Run
from tests.driver import PLAYER
from tests.engines import firefox, webkit

FINISHED = f'{PLAYER}[data-status="finished"]'


@pytest.fixture(scope="module", params=[firefox, webkit])
def on_page(request, app_url, tmp_path_factory):
    """Opens a path and gives what a script returns. It fails on an error in the page."""
    with request.param(tmp_path_factory.mktemp("profile")) as run:
        yield lambda path, script: run(app_url + path, script)


def test_the_playground_plays_and_takes_another_unit(on_page):
    script = f"""
      await until(() => find('{FINISHED}') && find(".dl-chart .xtick"));
      const old = find('{PLAYER}').dataset.run;
      find('[aria-label="More units in layer 1"]').click();
      await until(() => find('{FINISHED}')?.dataset.run.localeCompare(old));
      return find(".dl-value").textContent;
    """
    run = Run(Experiment(hidden=(9, 8)))
    run.finish()
    assert on_page("/?view=network&speed=100", script) == f"{run.metrics['train_loss']:.4f}"


@pytest.mark.parametrize(
    ("path", "button", "selector", "words"),
    [
        ("/lessons?lesson=outliers&speed=max", "B) ", ".dl-goal", "Not yet"),
        ("/compare?epochs=3&speed=max", "Optimisers", ".dl-ranks", "Adam"),
        ("/compare?mode=sweep&epochs=3", "Learning rates", ".dl-progress", "Best:"),
        ("/step-by-step", "Next", ".dl-stepping-work", "tanh"),
        ("/your-data", "Read", "[role=alert]", "empty"),
        ("/take-it-home?epochs=7", "Training", ".st-key-scripts", "for epoch in"),
        ("/class", "Start a class", '[data-key="class-link"]', "/c/"),
        ("/make-a-lesson", "", "[data-testid=stAlert]", "a title and a goal"),
    ],
)
def test_each_other_page_answers(on_page, path, button, selector, words):
    script = f"""
      {f"await press({button!r});" * bool(button)}
      await until(() => find({selector!r})?.textContent.includes({words!r}));
      return document.querySelectorAll("[data-testid=stException]").length;
    """
    assert on_page(path, script) == 0
