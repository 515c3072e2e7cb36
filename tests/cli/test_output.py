"""What the commands do to files, and to the process that they run in."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from descentlab.cli import main
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.results import Result, write_result
from descentlab.one_thread import VARIABLES

ROOT = Path(__file__).parents[2]
COMMANDS = [["check", "outliers", "class"], ["export"], ["train", "--epochs", "1"]]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    experiment = load_catalogue().lessons["outliers"].experiment
    Path("class/a.json").write_text(write_result(Result(experiment=experiment)))
    Path("class/b.csv").write_text(
        "größe,y\n" + "".join(f"{n},{n / 3}\n" for n in range(30)), "utf-8"
    )
    Path("saved.json").write_text('{"epochs": 1}')
    Path("good.csv").write_text("earlier work")
    Path("same.csv").hardlink_to("class/b.csv")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "check outliers class/a.json good.csv -o good.csv",
        "check outliers class -o class/../class/b.csv",
        "check outliers class -o same.csv",
        "export saved.json -o ./saved.json",
        "export --data class/b.csv -o same.csv",
        "train saved.json --json -o saved.json",
    ],
)
def test_no_input_is_overwritten(folder, capsys, command):
    before = contents(folder)
    assert main(command.split()) == 2
    assert "would overwrite the input" in capsys.readouterr().err
    assert contents(folder) == before


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("fault", "code", "said"),
    [
        (KeyboardInterrupt(), 130, ""),
        (OSError(errno.ENOSPC, "Disk full"), 2, "descentlab: cannot write good.csv: Disk full\n"),
    ],
)
def test_a_failed_write_leaves_the_earlier_file(
    folder, monkeypatch, capsys, command, fault, code, said
):
    def fail(_):
        raise fault

    before = contents(folder)
    monkeypatch.setattr(os, "fsync", fail)
    assert main([*command, "--output", "good.csv"]) == code
    assert capsys.readouterr().err == said
    assert contents(folder) == before


def test_a_script_is_written_in_utf8_through_a_link_and_keeps_its_permissions(folder, capsys):
    Path("good.csv").chmod(0o600)
    Path("script.py").symlink_to("good.csv")
    flags = ["export", "--data", "class/b.csv", "--epochs", "1"]
    assert main([*flags, "--output", "script.py"]) == 0 and not capsys.readouterr().out
    assert main(flags) == 0
    assert Path("good.csv").read_text("utf-8") == capsys.readouterr().out
    assert Path("good.csv").stat().st_mode & 0o777 == 0o600


def test_a_notebooks_name_is_enough_to_get_one(folder):
    assert main(["export", "--epochs", "1", "-o", "run.ipynb"]) == 0
    assert json.loads(Path("run.ipynb").read_bytes())["nbformat"] == 4


def test_a_list_needs_no_quotes(folder):
    flags = "--dataset linear --true-weights 3 -1 −2 --hidden 4 2 saved.json --json -o out.json"
    assert main(["train", *flags.split()]) == 0
    experiment = json.loads(Path("out.json").read_bytes())["experiment"]
    assert (experiment["true_weights"], experiment["hidden"]) == ([3, -1, -2], [4, 2])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["--help", "export --epochs 1"])
def test_a_full_disk_behind_standard_output_gets_one_line(command):
    with Path("/dev/full").open("w") as full:
        program = [sys.executable, "-m", "descentlab", *command.split()]
        environment = os.environ | {"PYTHONUNBUFFERED": ""}
        ended = subprocess.run(program, stdout=full, stderr=subprocess.PIPE, env=environment)
    assert ended.returncode == 2
    assert ended.stderr.count(b"\n") == 1 and b"No space left" in ended.stderr


@pytest.mark.parametrize(
    "start", ["import descentlab.cli as c; c.main(['lessons'])", "import streamlit.web.cli, app"]
)
def test_the_thread_limits_are_set_before_numpy_loads(start):
    watch = (
        "import os, sys; sys.addaudithook(lambda event, args: event == 'import' "
        f"and args[0] == 'numpy' and os._exit(10 + sum(os.environ[n] == '1' for n in {VARIABLES})))"
    )
    environment = os.environ | dict.fromkeys(VARIABLES, "4")
    program = [sys.executable, "-c", f"{watch}\n{start}\nimport numpy"]
    assert subprocess.run(program, cwd=ROOT, env=environment).returncode == 10 + len(VARIABLES)
