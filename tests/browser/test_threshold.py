"""What the Threshold view counts in the browser is what scikit-learn measures."""

import re

import numpy as np
from playwright.sync_api import expect
from sklearn import calibration, metrics

from descentlab import Run
from descentlab.live.replay import replay_html
from descentlab.training.work import complete
from tests.driver import linked, query, settle, shown, wait_for_status


def label(page, kind):
    return page.locator(f'[data-kind="{kind}"] canvas').first


def judged(experiment):
    """The run, whether each test row is positive, and its probability of being so."""
    run = Run(experiment)
    run.finish()
    data = run.dataset
    chances = run.predict_proba(data.inputs[data.test])[:, data.positive]
    return run, data.y[data.test] == data.positive, chances


def expect_measures(page, actual, called):
    for name in ("precision", "recall", "F1", "accuracy"):
        value = getattr(metrics, f"{name.lower()}_score")(actual, called)
        expect(page.locator(f'[data-measure="{name}"]')).to_have_text(f"{value:.1%}")


def test_a_dragged_cut_is_followed_by_every_panel_and_by_the_link(visit, tmp_path):
    page = visit("/?dataset=breast_cancer&epochs=4&view=threshold&speed=max")
    wait_for_status(page, "finished")
    started, cut = shown(page, "run"), page.get_by_test_id("cut")
    run, actual, chances = judged(linked(page))
    expect_measures(page, actual, chances > 0.5)

    box = cut.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 6, box["y"] + 50)
    expect(cut).not_to_have_attribute("aria-valuenow", "0.5")
    threshold = float(cut.get_attribute("aria-valuenow"))
    called = chances > threshold
    expect_measures(page, actual, called)
    expect(page.locator('[data-kind="curves"] .dl-readout')).to_contain_text(
        f"{np.mean(actual == called):.1%}"
    )
    recall, area = metrics.recall_score(actual, called), metrics.roc_auc_score(actual, chances)
    for kind, words in {
        "confusion": f"{np.sum(actual == called)} of {len(actual)} rows",
        "tradeoff": f"recall {recall:.1%}, AUC {area:.3f}",
    }.items():
        expect(label(page, kind)).to_have_attribute("aria-label", re.compile(words))
    page.mouse.up()
    settle(page)
    assert linked(page).threshold == threshold and shown(page, "run") == started

    shares = re.findall(r"([\d.]+)%", label(page, "calibration").get_attribute("aria-label"))
    wanted = np.transpose(
        calibration.calibration_curve(actual, chances, n_bins=10, strategy="uniform")[::-1]
    )
    np.testing.assert_allclose(np.array(shares, float), 100 * wanted.ravel(), atol=0.06)

    page.get_by_label("A miss costs").fill("20")
    page.get_by_role("button", name="Cheapest").click()
    settle(page)
    costs = [
        np.sum(np.where(actual, 20 * (chances <= t), chances > t)) for t in np.arange(101) / 100
    ]
    assert costs[round(100 * linked(page).threshold)] == min(costs)
    assert query(page)["miss_cost"] == "20"
    page.go_back()
    expect(cut).to_have_attribute("aria-valuenow", str(threshold))

    (tmp_path / "replay.html").write_text(complete(replay_html(run)), "utf-8")
    replay = visit((tmp_path / "replay.html").as_uri())
    replay.get_by_role("button", name="Threshold").click()
    replay.get_by_role("slider", name="Timeline").press("End")
    replay.get_by_test_id("cut").press("PageDown")
    expect_measures(replay, actual, chances > 0.4)
