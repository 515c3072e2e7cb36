"""The files that a browser loads for the player."""

import gzip
import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

PLOTLY = "plotly.min.js"
# With this first line Chromium compiles a script in the background, and the run goes on playing.
COMPILE_AHEAD = b"//# allFunctionsCalledOnLoad\n"
IMPORT = re.compile(rb'(?<=from ")\.[^"]+')  # the path in a relative import


@cache
def files() -> dict[str, bytes]:
    """The player's modules, and the Plotly that ships in the plotly wheel."""
    plotly = find_spec("plotly")
    assert plotly is not None and plotly.origin is not None
    folder = Path(__file__).parent
    own = sorted(folder.rglob("*.js"))
    modules = {path.relative_to(folder).as_posix(): path.read_bytes() for path in own}
    library = Path(plotly.origin).with_name("package_data") / PLOTLY
    return modules | {PLOTLY: COMPILE_AHEAD + library.read_bytes()}


@cache
def style() -> str:
    """The style sheets as one. Their names give their order."""
    sheets = sorted(Path(__file__).with_name("styles").glob("*.css"))
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)


def imported_by(entry: str) -> list[str]:
    """A module and all that it imports, for a page to fetch at once."""
    found = [entry]
    for name in found:
        imported = (resolve(name, path.decode()) for path in IMPORT.findall(files()[name]))
        found += [module for module in dict.fromkeys(imported) if module not in found]
    return found


def linked(entry: str) -> dict[str, str]:
    """For a page with no folder to import from: each module, after those that it imports.

    They name each other by their keys here, such as player/dom.js.
    """
    imports = {
        name: {path: resolve(name, path.decode()) for path in IMPORT.findall(files()[name])}
        for name in imported_by(entry)
    }

    def code(name: str) -> str:
        full = {path: f"player/{module}".encode() for path, module in imports[name].items()}
        return IMPORT.sub(lambda found: full[found[0]], files()[name]).decode()

    order = TopologicalSorter({name: paths.values() for name, paths in imports.items()})
    return {f"player/{name}": code(name) for name in order.static_order()}


def resolve(importer: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), path))


@cache
def version() -> str:
    """Part of every file's address, so that a browser may cache it for good."""
    return blake2b(b"".join(files().values()), digest_size=5).hexdigest()


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(files()[name], compresslevel=6)
