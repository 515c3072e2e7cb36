"""The part of a build that runs under Pyodide: it compiles bytecode, and records the openings.

Only that Python can write its own bytecode, and only it rounds as a visitor's browser will.
"""

import marshal
import pickle
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipimport import zipimporter

from descentlab.site.openings import record_all


def rehearse(stage: str) -> None:
    openings = [opening._asdict() for opening in record_all()]
    Path(stage, "openings.pickle").write_bytes(pickle.dumps(openings))
    _import_all(Path(stage, "packages"))
    _compile_standard_library(Path(stage, "library"))


def _import_all(packages: Path) -> None:
    """Importing a module writes its bytecode, so this covers what a Lab imports only on demand."""
    for package in pkgutil.iter_modules([str(packages)]):
        import_module(package.name)
    for module in pkgutil.walk_packages([str(Path(__file__).parents[1])], "descentlab."):
        with suppress(ImportError):  # it needs what only a server has, such as pandas
            import_module(module.name)


def _compile_standard_library(folder: Path) -> None:
    """Python writes no bytecode for what it imports from a zip file."""
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and isinstance(spec.loader, zipimporter):
            code = compile(
                spec.loader.get_data(spec.origin), spec.origin, "exec", dont_inherit=True
            )
            path = folder / Path(spec.origin).relative_to(spec.loader.archive).with_suffix(".pyc")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
