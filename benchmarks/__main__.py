"""`python -m benchmarks [NAME ...]`"""

import argparse
import os
import platform
from importlib import import_module

NAMES = (
    "trainer",
    "sweeps",
    "commands",
    "player",
    "interactions",
    "tables",
    "homework",
    "classroom",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in parser.parse_args().names or NAMES:
    if name not in NAMES:
        parser.error(f"no benchmark is called {name}")
    print(f"\n## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main()
