"""Time a table's way in through the library, the command and the page."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from descentlab import Run
from descentlab.analysis.predictions import predictions_csv
from tests.driver import LAPTOP, PLAYER, launch_chromium, serving

# The usual size, ten times that, and the most rows that are allowed.
ROWS, COLUMNS, REPEATS = (10_000, 100_000, 500_000), 20, 3
_FIND = "selector => document.querySelector(selector)"


def write_table(path: Path, rows: int) -> None:
    random = np.random.RandomState(rows)
    x = random.randn(rows, COLUMNS - 2)
    frame = pd.DataFrame(x).add_prefix("x").assign(town=random.choice(list("ABCDE"), rows))
    frame.assign(y=x.sum(axis=1) + random.randn(rows)).round(4).to_csv(path, index=False)


def library(path: Path) -> dict[str, float]:
    marks = [perf_counter()]
    run = Run.from_table(path)
    marks.append(perf_counter())
    run.finish()
    marks.append(perf_counter())
    predictions_csv(run)
    marks.append(perf_counter())
    names = ("library: read and encode", "library: train", "library: predictions as CSV")
    return dict(zip(names, np.diff(marks), strict=True))


def command(path: Path) -> dict[str, float]:
    started = perf_counter()
    arguments = [sys.executable, "-m", "descentlab", "train", "--data", path, "--json"]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
    return {"command: start to result": perf_counter() - started}


def page(path: Path, browser, url: str) -> dict[str, float]:
    with browser.new_context(viewport=LAPTOP) as context:
        tab = context.new_page()
        tab.goto(f"{url}/your-data")
        tab.get_by_text("Bring a table").wait_for()
        started = perf_counter()
        tab.set_input_files("input[type=file]", path)
        # These look at every frame, where a locator would look only twice a second.
        button = tab.wait_for_function(_FIND, arg='[data-testid="stBaseButton-primary"]')
        previewed = perf_counter()
        button.evaluate("button => button.click()")
        tab.wait_for_function(_FIND, arg=f"{PLAYER}[data-epoch]")
        return {
            "page: upload to preview": previewed - started,
            "page: upload to first frame": perf_counter() - started,
        }


def main() -> None:
    threadpool_limits(1)
    seconds = {}
    with TemporaryDirectory() as folder, sync_playwright() as playwright, serving() as server:
        browser, path = launch_chromium(playwright), Path(folder) / "table.csv"
        for rows in ROWS:
            write_table(path, rows)
            runs = [
                library(path) | command(path) | page(path, browser, server.url)
                for _ in range(REPEATS)
            ]
            seconds[f"{rows:,} rows"] = {name: median(r[name] for r in runs) for name in runs[0]}
    print(f"Seconds for a CSV of {COLUMNS} columns, the median of {REPEATS}:")
    print(pd.DataFrame(seconds).round(2).to_string())


if __name__ == "__main__":
    main()
