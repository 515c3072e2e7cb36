"""Time the marking of 150 results that all differ: in the page, and with `descentlab check`."""

import csv
import subprocess
import sys
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from zipfile import ZipFile

from benchmarks.browsing import chromium
from descentlab.lessons.catalogue import edition_of, load_catalogue
from descentlab.lessons.results import Result, write_result
from tests.driver import LAPTOP, serving

LESSON, COUNT = "spiral-challenge", 150
SHAPES = ((8, 8, 8), (12, 12), (16, 8), (6, 6, 6, 6), (24,))


def hand_in(path: Path) -> None:
    """Each result uses the whole budget, and no two are alike, so each must be replayed."""
    lesson = load_catalogue().lessons[LESSON]
    with ZipFile(path, "w") as archive:
        for number, hidden in enumerate(islice(cycle(SHAPES), COUNT)):
            rate = 0.01 + 0.02 * number / COUNT
            result = Result(
                student=f"Student {number}",
                lesson=lesson.title,
                edition=edition_of(lesson),
                experiment=lesson.experiment.replace(
                    hidden=hidden, optimizer="adam", learning_rate=rate
                ),
            )
            archive.writestr(f"{number}.json", write_result(result))


def with_the_command(path: Path) -> None:
    command = [sys.executable, "-m", "descentlab", "check", LESSON, str(path)]
    started = perf_counter()
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    seconds = perf_counter() - started
    statuses = Counter(row["status"] for row in csv.DictReader(table.splitlines()))
    tally = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
    print(f"check {COUNT} results of {LESSON}, start-up included: {seconds:.1f} s ({tally})")


def in_the_page(path: Path) -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/mark-homework")
        page.get_by_role("button", name="Choose the lesson").wait_for()
        started = perf_counter()
        page.locator("input[type=file]").first.set_input_files(path)
        page.get_by_text(f"Marking {COUNT} files").wait_for()
        progress = perf_counter() - started
        page.get_by_role("button", name="Download the CSV").wait_for()
        print(f"in the page: {perf_counter() - started:.1f} s, progress from {progress:.1f} s")


def main() -> None:
    with TemporaryDirectory() as folder:
        hand_in(path := Path(folder, "homework.zip"))
        with_the_command(path)
        in_the_page(path)


if __name__ == "__main__":
    main()
