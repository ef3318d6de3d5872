"""The extension in Chromium, and the server's extraction, on saved pages.

Usage: saved_pages.py FOLDER [SCREENSHOTS]. The folder's `gold.jsonl` has each page's `file`, `url` and article `text`.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from common import running_server

from factlight import Client
from factlight_server.inputs.files.rows import read_rows
from factlight_server.inputs.files.text import read_text
from factlight_server.sources.pages.extract import extract_page

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.chromium import badge, chromium
from support.loopback import Loopback, Reply

RECORD_REQUESTS = """
const send = (globalThis.plainFetch ??= fetch);
globalThis.sent = null;
globalThis.fetch = (url, options) => {
  if (url.endsWith("/checks")) sent = { at: Date.now(), body: options.body };
  return send(url, options);
};
"""
READ_UNASKED = """
const asked = { target: { type: "page" }, automatic: true };
const { value } = await chrome.tabs.sendMessage(tab.id, { name: "read", argument: asked }, { frameId: 0 });
return value?.problem?.code ?? value?.slot;
"""
# The badge's state is "checking" until the screen answers, and says what comes next if the screen is unsure.
WATCH = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  window.textBefore = document.body.textContent;
  window.answered = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`No badge on ${location}`)), 20000);
    const timer = setInterval(() => {
      const text = document.querySelector("factlight-badge")?.shadowRoot.querySelector("button").textContent;
      if (text && !text.endsWith("Checking…")) resolve(Date.now()), clearInterval(timer);
    }, 4);
  });
}"""
# Pages move by themselves as they load, so the layout is compared with and without the badge at one moment.
IS_INTACT = """() => {
  const layout = () => JSON.stringify([
    document.documentElement.scrollWidth,
    ...[...document.querySelectorAll("h1, p, img")].map((e) => [e.offsetLeft, e.offsetWidth]),
  ]);
  const withBadge = layout();
  document.querySelector("factlight-badge").remove();
  return layout() === withBadge && document.body.textContent === textBefore && !faults.length;
}"""


def overlap(found: str, gold: str) -> tuple[float, float]:
    """Precision and recall over runs of four words, as the data set's makers score it."""

    def runs(text: str) -> Counter[tuple[str, ...]]:
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)))

    ours, theirs = runs(found), runs(gold)
    shared = (ours & theirs).total()
    return shared / ours.total(), shared / theirs.total()


def in_extension(browser: Any, url: str, screenshot: Path | None) -> dict[str, Any]:
    page = browser.open(url)
    page.evaluate(WATCH)
    browser.in_worker(page, RECORD_REQUESTS)
    page.wait_for_timeout(300)
    clicked = browser.click_icon(page)
    milliseconds = page.evaluate("answered") - clicked
    # The evidence stage would slow the next page's screen.
    page.locator("factlight-badge .progress", has_text="…").wait_for(state="detached", timeout=120_000)
    beside = page.locator("factlight-badge:not([floating])").count()
    if screenshot:
        badge(page).scroll_into_view_if_needed()
        page.screenshot(path=screenshot)
    intact = badge(page).is_visible() and page.evaluate(IS_INTACT)
    sent = browser.in_worker(page, "return sent") or {"at": clicked + milliseconds, "body": "{}"}
    unasked = browser.in_worker(page, READ_UNASKED)
    page.close()
    return {
        "sent": json.loads(sent["body"]),
        "milliseconds": milliseconds,
        "reading": sent["at"] - clicked,
        "unasked": unasked,
        "intact": intact,
        "beside": beside,
    }


def main(folder: Path, screenshots: Path | None = None) -> None:
    rows = read_rows(folder / "gold.jsonl")
    # A page's own path is among the signs of what kind it is.
    pages = {
        f"/{row.text('file')}{urlsplit(row.text('url')).path}": read_text(folder / row.text("file")) for row in rows
    }
    with (
        running_server() as url,
        Client(url, retries=5) as client,
        Loopback(lambda asked: pages.get(asked.path, Reply(status=404))) as site,
        TemporaryDirectory() as profile,
        chromium(profile) as browser,
    ):
        browser.connect(url)
        # Some pages send the browser on to their real address.
        browser.context.add_init_script("navigation.addEventListener('navigate', (event) => event.preventDefault())")
        seen = [
            in_extension(browser, site.url + path, screenshots and screenshots / f"{path.split('/')[1]}.png")
            for path in pages
        ]
        extracted = [extract_page(html) for html in pages.values()]
        articles = {
            "extension": [(one["sent"].get("title", ""), one["sent"].get("text", "")) for one in seen],
            "server": [(page.title, page.text) for page in extracted],
        }
        for where, found in articles.items():
            scores = [overlap(text, row.text("text")) for (_, text), row in zip(found, rows, strict=True)]
            precision, recall = np.mean(scores, axis=0)
            print(f"Extraction in the {where}: F1 {2 * precision * recall / (precision + recall):.3f}")
            verdicts = {
                row.text("url"): client.check(
                    title=title, text=text, url=row.text("url"), depth="screen"
                ).screen.verdict
                for (title, text), row in zip(found, rows, strict=True)
                if text
            }
            print(f"  screen: {dict(Counter(verdicts.values()))}", *(u for u, v in verdicts.items() if v == "fake"))

    times = [one["milliseconds"] for one in seen]
    print(f"Click to first badge: median {np.median(times):.0f} ms, 90th percentile {np.quantile(times, 0.9):.0f} ms")
    print(f"  of which in the browser, before the request: {np.median([one['reading'] for one in seen]):.0f} ms")
    kept = {path: one["unasked"] for path, one in zip(pages, seen, strict=True) if one["unasked"] != "article"}
    print(f"Sent at a click: {sum(bool(one['sent']) for one in seen)} of {len(seen)} pages")
    print(f"Sent by automatic checks: {len(seen) - len(kept)}. Not sent:", kept or "none")
    print(f"Badge beside the headline on {sum(one['beside'] for one in seen)} of {len(seen)} pages")
    print("Pages disturbed:", [path for path, one in zip(pages, seen, strict=True) if not one["intact"]] or "none")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
