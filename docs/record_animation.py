"""Records playground.gif from the real app: `python -m docs.record_animation`."""

import io
from pathlib import Path

from PIL import Image

from benchmarks.browsing import chromium, tab
from tests.driver import serving, wait_for_status

SCENES = ("dataset=moons", "dataset=spiral&classes=3&hidden=8,8&view=network")
FRAMES, WIDTH = 28, 1024

pictures, milliseconds = [], []
with chromium() as browser, serving() as server:
    for query in SCENES:
        with tab(browser, f"{server.url}/?{query}&speed=100") as page:
            wait_for_status(page, "finished")
            page.get_by_role("button", name="Restart").click()
            timeline = page.get_by_label("Timeline")
            for frame in range(FRAMES + 1):
                timeline.fill(
                    str(int(int(timeline.get_attribute("max")) * (frame / FRAMES) ** 1.7))
                )
                timeline.blur()
                page.wait_for_timeout(250)
                picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                pictures.append(picture.resize((WIDTH, WIDTH * 768 // 1366), Image.LANCZOS))
                milliseconds.append(1200 if frame == FRAMES else 130)

# One palette for all frames, so that what stands still is stored once.
both = Image.new("RGB", (WIDTH, 2 * pictures[0].height))
both.paste(pictures[FRAMES])
both.paste(pictures[-1], (0, pictures[0].height))
palette = both.quantize(128, Image.Quantize.FASTOCTREE)
first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
file = Path(__file__).with_name("playground.gif")
first.save(file, save_all=True, append_images=rest, duration=milliseconds, loop=0, optimize=True)
