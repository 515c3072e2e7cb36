import json
import re
from pathlib import Path

import pytest

import descentlab
from descentlab.cli import main
from descentlab.lessons.catalogue import load_catalogue
from descentlab.site import folder, supplies

PLOTLY_TRACES = {
    *("bar", "box", "contour", "heatmap", "histogram", "image", "pie", "scatter", "violin"),
    *("scattergl", "scatter3d", "scatterpolar", "surface", "mesh3d", "cone", "splom", "parcoords"),
    *("sankey", "waterfall", "indicator", "treemap", "sunburst", "funnel", "table"),
}


def refusal(capsys, *arguments):
    assert main(["site", *map(str, arguments)]) == 2
    return capsys.readouterr().err


def test_a_folder_that_it_did_not_make_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("my course")
    for target in (tmp_path, tmp_path / "index.html"):
        assert "left alone" in refusal(capsys, target)
    (tmp_path / folder.MANIFEST).write_text(json.dumps({"files": ["../other.txt"]}))
    assert "left alone" in refusal(capsys, tmp_path)
    assert (tmp_path / "index.html").read_text() == "my course"


def test_a_rebuild_removes_its_own_old_files_and_no_others(tmp_path):
    folder.write(tmp_path, {"files/old/a.js": b"1", "index.html": b"1"})
    (tmp_path / "CNAME").write_text("mine")
    folder.write(tmp_path, {"files/new/a.js": b"2", "index.html": b"2"})
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert left == {"CNAME", folder.MANIFEST, "index.html", "files", "files/new", "files/new/a.js"}
    assert (tmp_path / "index.html").read_bytes() == b"2"


def test_a_file_that_is_no_lesson_is_not_published(tmp_path, capsys):
    (tmp_path / "marks.toml").write_text("first = 3")
    said = refusal(capsys, tmp_path / "site", "--lessons", tmp_path)
    assert "marks.toml" in said and "no site was built" in said
    assert not (tmp_path / "site").exists()


def test_it_says_that_node_is_missing(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install Node.js" in refusal(capsys, tmp_path / "site")


def test_a_failed_download_gives_its_reason_and_is_not_cached(tmp_path, capsys, monkeypatch):
    for name in ("node", "npm"):
        (tmp_path / name).write_text("#!/bin/sh\necho 'the network is down' >&2\nexit 1")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert "with npm: the network is down" in refusal(capsys, tmp_path / "site")
    assert not [*supplies.cache_folder().iterdir()] and not (tmp_path / "site").exists()


def test_a_second_build_downloads_nothing(built, monkeypatch):
    monkeypatch.setattr(supplies, "call", lambda *command: pytest.fail(f"ran {command}"))
    assert (supplies.npm_package(supplies.PYODIDE) / "pyodide.asm.wasm").exists()
    assert (supplies.python_packages() / "numpy").is_dir()


def test_there_is_an_opening_for_each_lesson(built, contents):
    recorded = [opening["queries"][0].get("lesson") for opening in contents.openings]
    assert [*filter(None, recorded)] == [*load_catalogue(built / "lessons").lessons]


def test_all_that_it_bundles_has_its_licence_notice(site_folder):
    headings = re.findall(r"^={80}\n(.*)\n={80}", (site_folder / "licences.txt").read_text(), re.M)
    pinned = re.findall(r"^([\w-]+)==", supplies.REQUIREMENTS.read_text(), re.M)
    for name in ("pyodide", "python", "plotly", "the datasets", *pinned):
        assert any(line.lower().startswith(name.replace("-", "_")) for line in headings), name


def test_the_trimmed_plotly_has_every_trace_type_in_use(contents):
    package = Path(descentlab.__file__).parent
    sources = [*package.rglob("figures/**/*.py"), *package.rglob("player/**/*.js")]
    text = "".join(path.read_text("utf-8") for path in sources)
    used = PLOTLY_TRACES & set(re.findall(r'\btype"?(?:: |=)"(\w+)"', text))
    plotly = contents.files[f"{contents.player}/plotly.min.js"].decode()
    assert "heatmap" in used
    assert used <= set(re.findall(r'moduleType:"trace",name:"(\w+)"', plotly))
