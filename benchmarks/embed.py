"""/embed in headless Chromium, with an empty cache: how soon the first picture is there."""

from statistics import median

from benchmarks.browsing import chromium
from tests.driver import PLAYER, serving

# When the player has drawn its first frame, by the page's own clock.
WATCH = f"""(async () => {{
  while (!document.querySelector('{PLAYER}[data-epoch] canvas[aria-label]')) {{
    await new Promise(requestAnimationFrame);
  }}
  window.firstPicture = performance.now();
}})()"""


def first_picture(browser, url):
    with browser.new_context(viewport={"width": 800, "height": 450}) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(url)
        return page.wait_for_function("window.firstPicture").json_value() / 1000


def main():
    with chromium() as browser, serving() as server:
        url = f"{server.url}/embed?controls=learning_rate,noise"
        cold, *later = (first_picture(browser, url) for _ in range(8))
    print(f"First picture: {cold:.2f} s on a cold server, then {median(later):.2f} s (median)")
