"""The widget in a real JupyterLab."""

import os
import secrets
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.driver import PLAYER, free_port, wait_until_up

CELLS = [
    """import pandas as pd
from descentlab import Experiment, Run, playground
first = playground(Experiment(epochs=100_000), controls=["noise"])
first""",
    """flats = pd.DataFrame({"size": range(40), "price": [3.5 * size for size in range(40)]})
second = playground(Run.from_table(flats, target="price", epochs=5))
second""",
    "first",
    "print('noise', first.experiment.noise, 'epochs', second.run.epoch)",
]


@pytest.fixture
def notebook(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    port, token = free_port(), secrets.token_hex(16)
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={port}", f"--IdentityProvider.token={token}", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LanguageServerManager.autodetect=False",
        '--ServerApp.tornado_settings={"page_config_data": {"buildCheck": False}}',
    ]
    environment = os.environ | {name: str(tmp_path / name) for name in folders}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            wait_until_up(url, server, "/api")
            with browser.new_context(viewport={"width": 1366, "height": 2200}) as context:
                page, faults = context.new_page(), []
                page.on("pageerror", lambda error: "blob:" in error.stack and faults.append(error))
                page.on("request", lambda r: url in r.url or faults.append(r.url))
                page.goto(f"{url}/lab/tree/a.ipynb?token={token}")
                yield page
                assert not [fault for fault in faults if not str(fault).startswith("data:")]
        finally:
            server.terminate()


def test_widgets_play_side_by_side_and_python_reads_them(notebook):
    page, editors = notebook, notebook.locator(".jp-Cell .cm-content")
    page.get_by_text("(ipykernel) | Idle").wait_for()
    for count in range(1, 4):
        editors.nth(count - 1).click()
        page.keyboard.press("Shift+Enter")
        expect(page.locator(PLAYER)).to_have_count(count)
        page.get_by_role("combobox", name="Speed").last.select_option("10")
    first, second, again = (page.locator(PLAYER).nth(n) for n in range(3))
    for player in (first, second, again):
        expect(player.locator(".main-svg").first).to_be_visible()
    ids = page.locator(f"{PLAYER} [id^=dl-]").evaluate_all("all => all.map((node) => node.id)")
    assert len(ids) == len(set(ids))

    first.get_by_role("slider", name="Noise").press("ArrowRight")
    expect(again.locator(".dl-reading")).to_have_text("0.25")
    second.get_by_role("slider", name="Epochs").press("ArrowRight")
    expect(second.locator('[data-setting="epochs"] .dl-reading')).to_have_text("10")

    # A space goes to the cell that is being typed in, and then to the one player with the focus.
    editors.last.click()
    page.keyboard.press("End")
    page.keyboard.type(" # x y")
    page.keyboard.press("Escape")
    page.keyboard.press("Space")
    expect(editors.last).to_contain_text(") # x y")
    first.locator(".dl-title").first.click()
    page.keyboard.press("Space")
    expect(first).to_have_attribute("data-status", "paused")
    page.keyboard.type("dd")  # the notebook's own keys for deleting a cell
    expect(again).to_have_attribute("data-status", "playing")

    again.get_by_role("combobox", name="Speed").select_option("max")
    editors.last.press("Control+Enter")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("noise 0.25 epochs 10")
    expect(editors).to_have_count(len(CELLS))
