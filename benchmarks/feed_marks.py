"""How soon 30 posts in view are marked, in Chromium, and the page's longest task. Usage: feed_marks.py POSTS

FACTLIGHT_HOME names the library, such as the one that `library_scale.py --home` leaves.
"""

import sys
from html import escape
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import Product

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "browser"))
from feeds import feed_page
from support.chromium import chromium
from support.loopback import Loopback

from factlight_server.inputs.files.rows import read_rows
from factlight_server.settings import read_settings

IN_VIEW, SCREENS, ROW_PIXELS = 30, 7, 27
# Gives the milliseconds until the last mark, and the number of marks.
SCROLL = """async (top) => {
  const began = performance.now();
  let last = began;
  const marks = new MutationObserver((records) => {
    if (records.some(({ addedNodes }) => addedNodes[0]?.localName === "factlight-mark")) last = performance.now();
  });
  marks.observe(document, { subtree: true, childList: true });
  scrollTo(0, top);
  await new Promise((done) => setTimeout(done, 4000));
  marks.disconnect();
  return [last - began, document.querySelectorAll("factlight-mark").length];
}"""
LONG_TASKS = """window.long = [];
const tasks = new PerformanceObserver((list) => long.push(...list.getEntries().map((one) => one.duration)));
tasks.observe({ type: "longtask" })"""


def main(file: Path) -> None:
    posts = [escape(row.text("title")) for row in read_rows(file)]
    words = {100 * (1 + at // IN_VIEW) + at % IN_VIEW: post for at, post in enumerate(posts[: IN_VIEW * SCREENS])}
    settings, html = read_settings(), feed_page("x", words, ROW_PIXELS)
    with (
        Product(settings.home, settings.models_folder) as product,
        TemporaryDirectory() as profile,
        chromium(profile) as browser,
        Loopback(lambda _: html) as site,
    ):
        server = product.serve(threads=0)
        # The first lookup loads the library's vectors and the models.
        server.http.post("/v1/matches", json={"posts": [{"text": post[:600]} for post in posts[-IN_VIEW:]]})
        browser.connect(server.url)
        browser.configure(automaticSites=["127.0.0.1"])
        page = browser.open(f"{site.url}/home")
        page.wait_for_timeout(3000)
        page.evaluate(LONG_TASKS)
        found = [page.evaluate(SCROLL, 100 * screen * ROW_PIXELS) for screen in range(1, SCREENS + 1)]
        times = [milliseconds for milliseconds, _ in found]
        print(f"Marks on each screen of {IN_VIEW} posts: {[count for _, count in found]}")
        print(f"Until the last mark: median {median(times):.0f} ms, at most {max(times):.0f} ms")
        print(f"Tasks over 50 ms: {page.evaluate('long')}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
