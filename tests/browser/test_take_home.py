import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from descentlab import Experiment, Run
from tests.driver import PLAYER


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).first.click()
    return started.value


def test_every_download_is_of_the_experiment_on_screen(visit, capsys, tmp_path):
    page = visit("/take-it-home?dataset=xor&epochs=7")
    expect(page.locator("pre.python")).to_have_count(3)
    run = Run(Experiment(dataset="xor", epochs=7))
    run.finish()
    loss = pytest.approx(run.metrics["train_loss"], abs=1e-9)

    expect(
        page.get_by_text(f"loss of {run.metrics['train_loss']:.6g}, as in").first
    ).to_be_visible()
    assert "Expect a final training loss" in download(page, "Script").path().read_text()
    with np.errstate():
        exec(download(page, "Script").path().read_text(), {})
    assert float(capsys.readouterr().out.split()[-1]) == loss
    listing = page.locator("pre.python").first
    expect(listing).to_contain_text("Expect a final training loss")
    assert listing.locator(".folded").bounding_box()["width"] < 30
    copied = listing.evaluate("n => (getSelection().selectAllChildren(n), `${getSelection()}`)")
    assert copied.strip() == download(page, "Script").path().read_text().strip()
    assert json.loads(download(page, "Notebook").path().read_text())["nbformat"] == 4
    assert pd.read_csv(download(page, "History").path())["train_loss"].iloc[-1] == loss
    with np.load(download(page, "Weights").path()) as weights:
        np.testing.assert_allclose(weights["b1"], run.weights[0][:, -1])
    download(page, "Replay").save_as(tmp_path / "replay.html")
    expect(visit((tmp_path / "replay.html").as_uri()).locator(PLAYER)).to_be_visible()


def test_a_saved_experiment_reopens_and_a_bad_file_loses_nothing(visit):
    saved = download(visit("/take-it-home?dataset=spiral&epochs=7"), "Save").path()
    page = visit("/take-it-home")
    page.get_by_role("button", name="Open").click()

    def choose(content):
        file = {"name": "saved.json", "mimeType": "application/json", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)

    choose(saved.read_bytes())
    expect(page.get_by_role("heading", name="Spirals")).to_be_visible()
    choose(b'{"epochs": "**many**"}')
    expect(page.get_by_role("alert")).to_contain_text("(got '**many**')")
    expect(page.locator("pre.python").first).to_contain_text("epochs = 7")
    assert "dataset=spiral" in page.url
