"""The folder of a site. A build replaces or removes only what an earlier build has put there."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from descentlab.errors import InputError

MANIFEST = "descentlab-site.json"  # lists the files that the last build wrote


def check(folder: Path) -> list[str]:
    """The earlier build's files. Raises InputError for a folder that holds anything but a site."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return []
    try:
        names: list[str] = json.loads((folder / MANIFEST).read_bytes())["files"]
        if all((folder / name).resolve().is_relative_to(folder.resolve()) for name in names):
            return names
    except OSError, ValueError, KeyError, TypeError:
        pass
    raise InputError(
        f"{folder} was not made by `descentlab site`, so it is left alone: name a new folder"
    )


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    earlier = check(folder)
    folder.mkdir(parents=True, exist_ok=True)
    _list(
        folder, sorted({*earlier, *files})
    )  # first, so that a build that is cut off can be redone
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    for name in set(earlier) - set(files):
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (folder / parent).rmdir()
    _list(folder, sorted(files))


def _list(folder: Path, names: list[str]) -> None:
    (folder / MANIFEST).write_text(json.dumps({"files": names}, indent=1), "utf-8")
