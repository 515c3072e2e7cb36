"""Time `descentlab check`, start-up included, on 100 and 1,000 results that all differ."""

import csv
import subprocess
import sys
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.results import Result, write_result

LESSON = "spiral-challenge"
SHAPES = ((8, 8, 8), (12, 12), (16, 8), (6, 6, 6, 6), (24,))


def hand_in(folder: Path, count: int) -> None:
    """Each result uses the whole budget, and no two are alike, so each must be replayed."""
    lesson = load_catalogue().lessons[LESSON]
    for number, hidden in enumerate(islice(cycle(SHAPES), count)):
        rate = 0.01 + 0.02 * number / count
        experiment = lesson.experiment.replace(hidden=hidden, optimizer="adam", learning_rate=rate)
        result = Result(
            student=f"Student {number}", lesson=lesson.title, edition=2, experiment=experiment
        )
        (folder / f"{number}.json").write_text(write_result(result), "utf-8")


def main() -> None:
    for count in (100, 1000):
        with TemporaryDirectory() as folder:
            hand_in(Path(folder), count)
            command = [sys.executable, "-m", "descentlab", "check", LESSON, folder]
            started = perf_counter()
            table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
            seconds = perf_counter() - started
        statuses = Counter(row["status"] for row in csv.DictReader(table.splitlines()))
        tally = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
        print(f"check {count:,} results of {LESSON}: {seconds:.1f} s ({tally})")


if __name__ == "__main__":
    main()
