"""Builds the static site: two pages, a service worker, and files named by their contents."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from hashlib import blake2b, sha256
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader

from descentlab.data import bundled
from descentlab.player import assets
from descentlab.site import folder, supplies
from descentlab.site.lab import PAGES
from descentlab.site.packs import SETUP, Files, pack, prepare_python

HERE = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(HERE / "page"), autoescape=True)
_ENTRIES = {
    "index.html": ("", "hosts/site/page.js"),
    "embed.html": ("embed", "hosts/site/embed.js"),
}
_FILES = dict.fromkeys(PAGES, "index.html") | {"embed": "embed.html"}  # for Share


class Contents(NamedTuple):
    """All that takes long to make."""

    files: Files
    player: str  # the folder of its modules
    python: dict[str, Any]  # what hosts/site/worker.js needs to start it
    openings: list[dict[str, Any]]  # what hosts/site/opening.js chooses from


def build(target: Path, lessons: Path | None, say: Callable[[str], None]) -> Files:
    """`say` is told of each step. The target is not touched until all else has worked."""
    folder.check(target)
    files = with_pages(make_contents(lessons, say))
    folder.write(target, files)
    return files


def make_contents(lessons: Path | None, say: Callable[[str], None]) -> Contents:
    supplies.node_program("node")  # say so before any download
    say(f"Getting Pyodide, its packages and Plotly, which are kept in {supplies.cache_folder()}")
    pyodide, plotly = map(supplies.npm_package, (supplies.PYODIDE, supplies.PLOTLY))
    packages = supplies.python_packages()
    say("Compiling Python, and recording the opening runs")
    python = prepare_python(pyodide, packages, lessons)
    files = {"licences.txt": _notices(plotly, packages).encode()}

    # Hosts give .gz and .mjs files headers of their own choosing, but leave .bin and .js alone.
    def add(name: str, contents: bytes) -> str:
        path = f"files/{_digest({'': contents})}-{name}"
        files[path] = contents
        return path

    packs = {n: add(f"{n}.bin", pack(getattr(python, n))) for n in ("runtime", "packages", "own")}
    start = SETUP | {
        "loader": add("pyodide.js", (pyodide / "pyodide.mjs").read_bytes()),
        "glue": add("pyodide.asm.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
        "packs": packs,
        "bytes": sum(len(files[path]) for path in packs.values()),
    }
    for opening in python.openings:
        for part in ("first", "rest"):
            replies = {str(number): reply for number, reply in enumerate(opening[part])}
            opening[part] = add(f"{part}.bin", pack(replies))
    library = assets.COMPILE_AHEAD + (plotly / "plotly-cartesian.min.js").read_bytes()
    modules = assets.files() | {assets.PLOTLY: library}
    player = f"files/{_digest(modules)}-player"
    files |= {f"{player}/{name}": code for name, code in modules.items()}
    return Contents(files, player, start, python.openings)


def with_pages(contents: Contents) -> Files:
    """The pages and the service worker come last, as they name all the other files."""
    files = dict(contents.files)
    for name, (page, entry) in _ENTRIES.items():
        openings = [opening for opening in contents.openings if opening["page"] == page]
        html = _TEMPLATES.get_template("page.html").render(
            embedded=page == "embed",
            style=assets.style(),
            modules=[f"{contents.player}/{module}" for module in assets.imported_by(entry)],
            site={"python": contents.python, "openings": openings, "pages": _FILES},
        )
        files[name] = html.encode()
    # A pack is kept only if it is whole. Hosts may rewrite the other files, as to minify them.
    hashes = {path: _integrity(files[path]) if path.endswith(".bin") else "" for path in files}
    worker = _TEMPLATES.get_template("offline.js.jinja").render(
        version=_digest(files),
        files=hashes,
        optional=[opening["rest"] for opening in contents.openings],
    )
    return files | {"offline.js": worker.encode()}


def _integrity(contents: bytes) -> str:
    return f"sha256-{b64encode(sha256(contents).digest()).decode()}"


def _digest(files: Mapping[str, bytes]) -> str:
    digest = blake2b(digest_size=5)
    for name, contents in files.items():
        digest.update(name.encode() + contents)
    return digest.hexdigest()


def _notices(plotly: Path, packages: Path) -> str:
    notices = {path.stem: path for path in sorted((HERE / "notices").iterdir())}
    notices |= {supplies.PLOTLY: plotly / "LICENSE", "The datasets": bundled.FOLDER / "NOTICE.txt"}
    for path in sorted(packages.glob("*.dist-info/**/*")):
        name = path.relative_to(packages).as_posix()
        if path.is_file() and "licen" in name.lower():
            notices[name.replace(".dist-info", "")] = path
    texts = (f"{'=' * 80}\n{n}\n{'=' * 80}\n\n{p.read_text('utf-8')}" for n, p in notices.items())
    return "This site includes the following works, under their own licences.\n\n" + "\n".join(
        texts
    )
