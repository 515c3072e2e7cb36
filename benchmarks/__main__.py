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
    "sliders",
    "site",
    "embed",
    "interactions",
    "tables",
    "homework",
    "classroom",
    "crowd",
    "memory",
    "live_class",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"no benchmark is called {unknown[0]}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").main()


if __name__ == "__main__":
    main()
