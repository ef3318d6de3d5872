import json

import pytest
from playwright.sync_api import expect
from support.chromium import article_page, chromium
from support.loopback import Loopback, Reply
from support.product import example

expect.set_options(timeout=30_000)


# Playwright holds the thread's event loop while it runs, so it has to end before the asyncio tests start.
@pytest.fixture(scope="module")
def _chromium(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile"), keeps_pages=True) as running:
        yield running


@pytest.fixture
def browser(_chromium, server):
    _chromium.connect(server.url)
    _chromium.configure(key="", searchOutside=False, warnOnly=False, automaticSites=[])
    yield _chromium
    for page in _chromium.context.pages[1:]:
        if page is not _chromium.options:
            page.close()


@pytest.fixture
def relay(browser, server):
    """Stands between the extension and the server, to show what is sent. A test may answer `instead`."""

    def forward(asked):
        if reply := running.instead(asked):
            return reply
        response = server.http.request(asked.method, asked.path, params=asked.query, content=asked.body)
        kind = response.headers.get("Content-Type", "")
        return Reply(running.edit(response.content), response.status_code, {"Content-Type": kind})

    with Loopback(forward) as running:
        running.instead = lambda asked: None
        running.edit = lambda content: content
        running.sent = lambda: [asked.json for asked in running.asked if asked.path == "/v1/checks"]
        running.rechecks = lambda: [asked.json for asked in running.asked if asked.path.endswith("/recheck")]
        browser.configure(server=running.url)
        yield running


@pytest.fixture
def site():
    """A site whose `pages` a test may add to. Its port makes each test's checks distinct."""
    pages = {f"/{name}": article_page(example(name)) for name in ("bridge", "council-budget", "miracle-cure")}

    def reply(asked):
        page = pages.get(asked.path, Reply(status=404))
        return page(asked) if callable(page) else page

    with Loopback(reply) as running:
        running.pages = pages
        yield running


@pytest.fixture
def newsroom(browser, product, llm, tmp_path):
    """A server of the test's own, whose library contradicts the bridge story."""
    (tmp_path / "library.json").write_text(json.dumps(example("bridge")["evidence"]))
    assert product.run("library", "add", tmp_path / "library.json").returncode == 0
    server = product.serve(llm=llm.url)
    browser.connect(server.url)
    return server
