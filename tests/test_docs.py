"""The manual's examples run, its links lead somewhere, and its table of settings is the code's."""

import re
import shlex
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from descentlab.cli import main
from descentlab.data.catalogue import DATASETS
from descentlab.experiment.experiment import SETTINGS, expectation

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    towns = ["Oslo", "Bergen", "Bodø"]
    rows = [f"{40 + i},{towns[i % 3]},{3 * i + 50 * (i % 3) + i % 7}" for i in range(60)]
    Path("flats.csv").write_text("\n".join(["size,town,price", *rows]), "utf-8")
    Path("rings.toml").write_text(blocks(ROOT / "docs" / "teaching.md", "toml")[0], "utf-8")
    Path("homework").mkdir()
    for copy in ("homework/one.json", "late.json"):
        shutil.copy(ROOT / "tests" / "fixtures" / "v1" / "result.json", copy)
    known = set(DATASETS)
    yield
    for added in set(DATASETS) - known:
        del DATASETS[added]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, folder):
    for code in blocks(page, "python"):
        exec(code, {})
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("descentlab "):
            command, _, file = line.partition(" > ")
            with Path(file or "printed").open("w", encoding="utf-8") as out, redirect_stdout(out):
                assert main(shlex.split(command, comments=True)[1:]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!http|term:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles
            ], anchor


def test_every_setting_is_documented_as_declared():
    text = (ROOT / "docs" / "formats.md").read_text("utf-8")
    for name, setting in SETTINGS.items():
        help_text = setting.help.replace("|", "\\|")
        assert f"| `{name}` | {help_text} | {expectation(name)} |" in text
