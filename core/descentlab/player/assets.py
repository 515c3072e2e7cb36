"""The files that a browser loads for the player."""

import gzip
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

PLOTLY = "plotly.min.js"


@cache
def files() -> dict[str, bytes]:
    """The player's modules and style, and the Plotly that ships in the plotly wheel."""
    plotly = find_spec("plotly")
    assert plotly is not None and plotly.origin is not None
    folder = Path(__file__).parent
    own = sorted(path for path in folder.rglob("*") if path.suffix in (".js", ".css"))
    paths = {path.relative_to(folder).as_posix(): path for path in own}
    paths[PLOTLY] = Path(plotly.origin).with_name("package_data") / PLOTLY
    return {name: path.read_bytes() for name, path in paths.items()}


@cache
def version() -> str:
    """Part of every file's address, so that a browser may cache it for good."""
    return blake2b(b"".join(files().values()), digest_size=5).hexdigest()


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(files()[name], compresslevel=6)
