"""Packs: the browser's Python as a few compressed files, and the recorded openings."""

import gzip
import io
import json
import pickle
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZipFile, ZipInfo

from descentlab.lessons.catalogue import FOLDER_VARIABLE, lesson_files, load_lesson
from descentlab.lessons.files import write_lesson
from descentlab.live import wire
from descentlab.site import supplies

Files = dict[str, bytes]  # by path

_HOME = "/lab"  # in Pyodide's file system
SETUP = {
    "home": _HOME,
    "env": {
        "PYTHONPATH": f"{_HOME}/own:{_HOME}/packages",
        "PYTHONOPTIMIZE": "2",  # bytecode without docstrings is a megabyte less to download
        FOLDER_VARIABLE: f"{_HOME}/lessons",
    },
}
_NOT_RUN = ("__pycache__", "tests", "include", "bin", "*.pyi", "*.pxd", "*.a", "*.c", "*_tests.*")
_NOT_IN_A_BROWSER = ("*-linux-gnu.so", "f2py", "testing", "v1", "RECORD", "licenses", "sboms")
_NOT_IN_A_LAB = ("_app", "cli", "notebook", "library.py", "__main__.py", "*js", "*.css", "notices")


class Python(NamedTuple):
    """The packs change at different times, so a rebuilt site costs a visitor only the last."""

    runtime: Files  # what Pyodide fetches as it starts
    packages: Files  # by their paths under SETUP["home"]
    own: Files
    openings: list[dict[str, Any]]  # the fields of each `Opening`


def prepare_python(pyodide: Path, packages: Path, lessons: Path | None) -> Python:
    with TemporaryDirectory() as scratch:
        stage, leave_out = Path(scratch), shutil.ignore_patterns
        own = Path(__file__).parents[1]
        shutil.copytree(
            packages, stage / "packages", ignore=leave_out(*_NOT_RUN, *_NOT_IN_A_BROWSER)
        )
        shutil.copytree(own, stage / "own" / own.name, ignore=leave_out(*_NOT_RUN, *_NOT_IN_A_LAB))
        (stage / "lessons").mkdir()
        (stage / "lessons" / ".keep").touch()  # a pack holds no empty folder
        for name, text in public_lessons(lessons).items() if lessons else []:
            (stage / "lessons" / name).write_text(text, "utf-8")
        script, node = Path(__file__).with_name("rehearsal.mjs"), supplies.node_program("node")
        supplies.call("run Pyodide under Node.js", node, script, pyodide, stage, json.dumps(SETUP))
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
        runtime = {
            "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
            "python_stdlib.zip": _standard_library(pyodide, _read(stage / "library", ".")),
            "pyodide-lock.json": json.dumps(lock).encode(),
        }
        return Python(
            runtime,
            _read(stage, "packages"),
            _read(stage, "own") | _read(stage, "lessons"),
            pickle.loads((stage / "openings.pickle").read_bytes()),
        )


def public_lessons(folder: Path) -> dict[str, str]:
    """Anyone can read a site's files, so they are the students' copies."""
    paths = lesson_files(folder)
    return {path.name: write_lesson(load_lesson(path).student_copy()) for path in paths}


def pack(files: Mapping[str, bytes]) -> bytes:
    """Compressed here, because a static host may send files as they are."""
    sizes = [[name, len(contents)] for name, contents in files.items()]
    return gzip.compress(wire.encode({"sizes": sizes}, b"".join(files.values())), 6, mtime=0)


def _read(root: Path, folder: str) -> Files:
    """The files in a folder, with bytecode in place of the source wherever there is some."""
    files = {}
    for path in sorted((root / folder).rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__":
            name = path.relative_to(root).as_posix()
            if path.suffix == ".py" and (made := [*path.parent.glob(f"__pycache__/{path.stem}.*")]):
                code = made[0].read_bytes()
                # Without the source's date, the same code makes the same pack.
                files[name + "c"] = code[:8] + bytes(8) + code[16:]
            else:
                files[name] = path.read_bytes()
    return files


def _standard_library(pyodide: Path, compiled: Files) -> bytes:
    """Not compressed file by file, since the pack around it does that better."""
    made = io.BytesIO()
    with ZipFile(pyodide / "python_stdlib.zip") as given, ZipFile(made, "w") as library:
        sources = {
            name: given.read(name) for name in given.namelist() if name + "c" not in compiled
        }
        for name, contents in (sources | compiled).items():
            library.writestr(ZipInfo(name), contents)
    return made.getvalue()
