"""What the site takes from others, in pinned versions: Pyodide, Python packages and Plotly."""

import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from descentlab.errors import InputError

PYODIDE = "pyodide@314.0.8"
PLOTLY = "plotly.js-cartesian-dist-min@4.1.1"  # without maps and 3D, at a third of the size
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
# MarkupSafe has no wheel for Pyodide. Its wheel for Linux works there without its compiled part.
_FOR_PYODIDE = (
    "--python-version=3.14",
    "--ignore-requires-python",  # pip would judge by this computer's Python
    "--platform=pyemscripten_2026_0_wasm32",
    "--platform=manylinux2014_x86_64",
)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "descentlab")


def node_program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise InputError(f"building a site needs {name}: install Node.js 26 or later, with npm")


def call(purpose: str, *command: str | Path) -> None:
    """Run a program. If it fails, its last words say why."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = [line.strip() for line in done.stderr.splitlines() if line.strip()]
        said = [line for line in said if not line.startswith("WARNING")] or said
        raise InputError(f"cannot {purpose}: {' '.join(said[-4:])[-600:]}")


def npm_package(package: str) -> Path:
    """The folder of its files. None of its scripts is run."""

    def get(folder: Path) -> None:
        npm = node_program("npm")
        call(f"get {package} with npm", npm, "pack", package, "--pack-destination", folder)
        [archive] = folder.glob("*.tgz")
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
        archive.unlink()

    return _cached(package, get) / "package"


def python_packages() -> Path:
    """A folder of packages, as Pyodide imports them."""

    def get(folder: Path) -> None:
        if find_spec("pip") is None:
            raise InputError("building a site needs pip: run python -m ensurepip")
        install = (sys.executable, "-m", "pip", "install", "--target", folder, "-r", REQUIREMENTS)
        flags = ("--no-deps", "--no-compile", "--only-binary=:all:", "--disable-pip-version-check")
        call("get the browser's Python packages with pip", *install, *flags, *_FOR_PYODIDE)

    return _cached(f"packages-{blake2b(REQUIREMENTS.read_bytes(), digest_size=5).hexdigest()}", get)


def _cached(name: str, get: Callable[[Path], None]) -> Path:
    """A folder gets its name only once it is whole, so a failed download leaves nothing behind."""
    folder = cache_folder() / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (fresh := Path(scratch, name)).mkdir()
            get(fresh)
            with suppress(OSError):  # another build was quicker
                fresh.rename(folder)
    return folder
