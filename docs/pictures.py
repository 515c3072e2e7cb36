"""Makes the manual's pictures from the real app: `python -m docs.pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.browsing import chromium, tab
from tests.driver import Drag, changing, serving, settle, wait_for_status, wait_for_streamlit
from tests.live.remote_tab import RemoteTab

FOLDER, WIDTH = Path(__file__).with_name("pictures"), 1024
STILLS = {
    "network": "/?dataset=spiral&classes=3&hidden=8,8&view=network&speed=max",
    "by-hand": "/?dataset=linear&inputs=1&samples=30&epochs=1&view=hand&speed=max",
    "threshold": "/?dataset=breast_cancer&view=threshold&speed=max",
}
CLASS_LESSON, CLASS_SIZE = "capacity", 12


def shot(page):
    page.wait_for_timeout(300)  # for Plotly, which draws after the frame
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return picture.resize((WIDTH, WIDTH * picture.height // picture.width), Image.LANCZOS)


def save(picture, name):
    picture.quantize(192, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def animation(page):
    """The learning rate is dragged down and up again, and the boundary follows."""
    wait_for_status(page, "finished")
    wait_for_streamlit(page)
    drag, frames = Drag(page, "Learning rate"), [shot(page)]
    for stop in [*range(-1, -11, -1), *range(-9, 5), *range(3, 0, -1)]:
        changing(page, lambda stop=stop: drag.to(stop))
        frames.append(shot(page))
    drag.release()
    # One palette for all frames, so that what stands still is stored once.
    palette = frames[3].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = [1000] + [220] * len(rest)
    first.save(
        FOLDER / "dragging.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0
    )


def board(page, url):
    """A class of simulated students, each of whom predicts and tries one number of units."""
    page.get_by_role("link", name="Class", exact=True).click()
    page.get_by_role("button", name="Start a class").click()
    code = page.locator(".dl-class-code").inner_text()
    page.get_by_role("button", name="Send the class to").click()
    page.get_by_label("A lesson", exact=True).select_option(CLASS_LESSON)
    page.get_by_role("button", name="Send to this lesson").click()
    settle(page)
    students = [RemoteTab(url, "class", code=code) for _ in range(CLASS_SIZE)]
    for number, student in enumerate(students):
        student.join(f"Student {number + 1}")
        student.predict("ABBC"[number % 4])
        student.set("hidden", 1 + number % 8)
        student.listen(0.2)
        student.tell(kind="frames", playhead=student.playhead | {"ended": True})
    page.get_by_role("button", name="Reveal the predictions").click()
    page.wait_for_selector(f'[data-testid="attempts-chart"][data-done="{CLASS_SIZE}"]')
    save(shot(page), "board")


def main():
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        serving(DESCENTLAB_DATA=data) as server,
        chromium() as browser,
    ):
        for name, path in {**STILLS, "lesson": "/lessons"}.items():
            with tab(browser, server.url + path) as page:
                wait_for_status(page, "finished" if name in STILLS else "paused")
                wait_for_streamlit(page)
                save(shot(page), name)
        with tab(browser, f"{server.url}/?speed=max") as page:
            animation(page)
            board(page, server.url)


if __name__ == "__main__":
    main()
