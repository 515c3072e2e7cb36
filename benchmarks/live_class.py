"""A live class of 150 on one process: how soon each prediction is on the teacher's board."""

import os
import random
import tempfile
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import monotonic

from tests.driver import serving
from tests.live.remote_tab import RemoteTab

STUDENTS, THINKING_SECONDS, WATCHING_SECONDS = 150, 10, 6
LESSON = "/lessons?lesson=capacity"


def study(tab, pressed):
    """Think, predict, and watch the run for a while as the player would."""
    tab.wait_until(lambda: "asked" in tab.nodes and tab.batches)
    tab.listen(random.uniform(2, 2 + THINKING_SECONDS))
    pressed.append(monotonic())
    tab.predict("A")
    for _ in range(WATCHING_SECONDS):
        show = tab.parts[tab.batches[-1]["show"]]
        stride = max(1, show["knots"][-1][0] / show["seconds"] / show["rate"])
        last = next(batch["ticks"][-1] for batch in reversed(tab.batches) if batch["ticks"])
        tab.tell(kind="frames", start=last + round(stride), stride=stride, count=62)
        tab.listen(1)


def main():
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, serving(DESCENTLAB_DATA=folder) as server:
        board = RemoteTab(server.url, "class")
        board.press("Start a class")
        tabs = [
            RemoteTab(server.url, "class", code=board.text("class-code")) for _ in range(STUDENTS)
        ]
        for number, tab in enumerate(tabs):
            tab.join(f"Student {number}")
        pressed, shown = [], []
        with ThreadPoolExecutor(STUDENTS) as pool:
            studying = [pool.submit(study, tab, pressed) for tab in tabs]
            board.send_class_to(LESSON)
            while len(shown) < STUDENTS:
                board.hear([board.socket.recv(60)])
                count = int(board.text("predicted").split()[0])
                shown += [monotonic()] * (count - len(shown))
            dropped = sum(future.exception() is not None for future in studying)
    delays = [seen - sent for sent, seen in zip(sorted(pressed), shown, strict=True)]
    print(f"{STUDENTS} students on {os.cpu_count()} cores, {dropped} dropped")
    print(f"prediction to board: median {median(delays):.2f} s, longest {max(delays):.2f} s")
