"""Real Chromium with the built extension, kept off every address but loopback."""

import os
import shutil
from contextlib import contextmanager
from hashlib import sha256
from html import escape
from urllib.parse import urlsplit

import httpx
from playwright.sync_api import expect, sync_playwright

from support.loopback import Reply
from support.product import ROOT, eventually

EXTENSION = ROOT / "extension"
_BUILT = EXTENSION / ".output" / "chrome-mv3"
_FLAGS = [
    f"--disable-extensions-except={_BUILT}",
    f"--load-extension={_BUILT}",
    "--enable-unsafe-extension-debugging",
    # The extension starts with the default port, where a developer's own server may be. Adapters go by host name.
    "--host-resolver-rules=MAP *:8787 ~NOTFOUND, MAP 127.0.0.1 127.0.0.1, MAP localhost 127.0.0.1,"
    " MAP *.test 127.0.0.1, MAP imitation.tiktok.com 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-sync",
]


PAIRING = "a secret of the tests' extension"


def article_page(story, extra=""):
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in story["text"].split("\n\n"))
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(story["title"])}</title>
    <style>body {{ font: 19px/1.6 Georgia, serif; margin: 0 }} nav {{ padding: 14px 60px; border-bottom: 1px solid }}
    main {{ max-width: 620px; padding: 20px 60px }} h1 {{ line-height: 1.2; margin-bottom: 8px }}</style>
    <nav>An invented newspaper · Signed in as reader-7731</nav>
    <main><article><h1>{escape(story["title"])}</h1>{extra}{paragraphs}</article></main></html>"""


class Browser:
    def __init__(self, context):
        self.context = context
        self._worker = (
            context.service_workers[0] if context.service_workers else context.wait_for_event("serviceworker")
        )
        self.base = self._worker.url.rpartition("/")[0]
        self.options = eventually(self._options_page)
        # It reads the settings as it opens, which must be over before a test names its own server.
        self.options.wait_for_selector("#address[open]")

    def _options_page(self):
        self.context.pages[0].wait_for_timeout(50)
        return next((page for page in self.context.pages if page.url.endswith("/options.html")), None)

    def configure(self, **settings):
        self.options.evaluate("settings => chrome.storage.local.set(settings)", settings)

    def connect(self, url):
        """To a real server. A relay needs no pairing, since it passes on none of the browser's headers."""
        httpx.post(f"{url}/v1/pairings", json={"digest": sha256(PAIRING.encode()).hexdigest()}).raise_for_status()
        self.configure(server=url, pairing=PAIRING)

    def open(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def checked(self, url, words):
        page = self.open(url)
        self.click_icon(page)
        expect(badge(page)).to_contain_text(words)
        return page

    def state_of(self, page, address=None):
        """What the worker keeps of the check of the article at the page's address."""
        state = self.in_worker(page, "return (await chrome.storage.session.get(null))[`${tab.id} article`]")
        place = urlsplit(address or page.url).path
        return state if state and urlsplit(state["identity"]["address"]).path == place else None

    def in_worker(self, page, body, argument=None):
        """Runs `body` in the extension's worker, with the page's `tab` and an `argument`."""
        page.bring_to_front()
        find = "const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true })"
        return self.context.service_workers[-1].evaluate(f"async (argument) => {{ {find}; {body} }}", argument)

    def click_icon(self, page):
        """Toolbars and menus lie outside the page, so their events are raised in the worker."""
        return self.in_worker(page, "const now = Date.now(); chrome.action.onClicked.dispatch(tab); return now")

    def really_click_icon(self, page):
        """Slower, but this way the browser grants `activeTab`, as it does for a person's click."""
        self.in_worker(page, "self.clicked = false; chrome.action.onClicked.addListener(() => (self.clicked = true))")
        session = self.context.browser.new_browser_cdp_session()
        tabs = session.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        (tab,) = [one["targetId"] for one in tabs if one["url"] == page.url]

        def has_arrived():
            # Chromium acts on whichever tab is in front, and does not say when it has dropped the click.
            session.send("Extensions.triggerAction", {"id": self.base.rpartition("/")[2], "targetId": tab})
            wait = "for (let n = 0; n < 250 && !self.clicked; n++) await new Promise((go) => setTimeout(go, 20))"
            return self.in_worker(page, f"{wait}; return self.clicked && Boolean(tab.url)")

        eventually(has_arrived)
        session.detach()

    def choose(self, page, item, **click):
        self.in_worker(page, "chrome.contextMenus.onClicked.dispatch(argument, tab)", {"menuItemId": item, **click})

    def toolbar(self, page):
        return self.in_worker(page, "return chrome.action.getBadgeText({ tabId: tab.id })")

    def stop_worker(self):
        session = self.context.new_cdp_session(self.options)
        stopped = []
        session.on(
            "ServiceWorker.workerVersionUpdated",
            lambda event: stopped.extend(one for one in event["versions"] if one["runningStatus"] == "stopped"),
        )
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        eventually(lambda: self.options.wait_for_timeout(20) or stopped)
        session.detach()


def unless_keyed(key):
    """For a relay: the answer of a server that has been given a key."""
    refusal = Reply({"code": "key_required", "detail": "Send a valid key as `Authorization: Bearer KEY`."}, 401)
    return lambda asked: asked.headers.get("Authorization") != f"Bearer {key}" and refusal


def badge(page):
    return page.locator("factlight-badge:not([data-slot='part']) button")


def part_badge(page):
    return page.locator("factlight-badge[data-slot='part'] button:not(.dismiss)")


def panel(page):
    return page.frame_locator("factlight-panel iframe")


def serious_faults(frame):
    frame.evaluate((EXTENSION / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    found = frame.evaluate("axe.run({ iframes: false })")["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]


@contextmanager
def chromium(profile, *, keeps_pages=False):
    """With `keeps_pages` the back/forward cache is on, as it is for a reader."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")),
            args=_FLAGS,
            ignore_default_args=["--disable-back-forward-cache"] if keeps_pages else [],
            viewport={"width": 1200, "height": 800},
        )
        try:
            yield Browser(context)
        finally:
            context.close()
