"""Marks in feeds and search results, in real Chromium."""

import json
import threading

import pytest
from feeds import POSTS, SECRET, feed_page
from playwright.sync_api import expect
from support.loopback import Reply
from support.product import Product, eventually
from support.reviews import FERRY, TAX
from support.videos import ball

from factlight_server.inputs.pictures import as_jpeg

RATED = "Harbour Facts rated a matching claim False"
SATIRE = "https://www.theonion.com/news/a-story?id=7"


@pytest.fixture(scope="module")
def server(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("feeds")
    rows = [
        {"claim": claim, "rating": "False", "publisher": "Harbour Facts", "url": f"https://facts.example/{number}"}
        for number, claim in enumerate([FERRY, TAX])
    ]
    (folder / "checks.json").write_text(json.dumps(rows))
    ball(words="Flood").save(folder / "flood.jpg")
    with Product(folder / "home", models) as product:
        assert product.run("library", "add", folder / "checks.json", folder / "flood.jpg").returncode == 0
        yield product.serve()


def opened(browser, site, html, path="/home"):
    site.pages[path.partition("?")[0]] = html
    browser.configure(automaticSites=["127.0.0.1"])
    return browser.open(site.url + path)


def marks(page):
    return page.locator("factlight-mark .chip")


def marked_rows(page):
    return page.evaluate("[...document.querySelectorAll('.row:has(factlight-mark)')].map((row) => +row.dataset.number)")


def posts_sent(relay):
    return [post for asked in relay.asked if asked.path == "/v1/matches" for post in asked.json["posts"]]


@pytest.mark.parametrize("name", POSTS)
def test_only_a_matching_post_is_marked_and_its_element_loses_the_mark_when_reused(name, browser, site, server, relay):
    page = opened(browser, site, feed_page(name, {1: FERRY, 203: TAX}))
    expect(marks(page)).to_have_text([f"!{RATED}"])
    assert marked_rows(page) == [1]
    before_drawing = (
        "scrollTo(0, 130 * 200); draw(); await null; return document.querySelectorAll('factlight-mark').length"
    )
    assert page.evaluate(f"async () => {{ {before_drawing} }}") == 0
    eventually(lambda: marked_rows(page) == [203])
    expect(page.locator("factlight-mark a")).to_have_attribute("href", "https://facts.example/1")
    sent = json.dumps(posts_sent(relay))
    assert SECRET not in sent and "number 100 " not in sent
    assert relay.sent() == [] and list(server.client.checks()) == []


def test_known_pictures_and_links_to_satire_are_marked(browser, site, relay):
    site.pages["/flood.jpg"] = Reply(as_jpeg(ball(words="Flood")), headers={"Content-Type": "image/jpeg"})
    words = {0: 'Look! <img src="/flood.jpg">', 1: '<a href="https://t.co/x1">theonion.com/a-sto…</a>', 2: "Tea."}
    page = opened(browser, site, feed_page("x", words, height=320))
    expect(marks(page)).to_have_text(["iThis picture has been seen before", "Stheonion.com: satire"])


def test_search_results_send_only_their_sites(browser, site, relay):
    results = (
        f'<a href="/url?q={SATIRE}"><h3>Mayor eats bridge</h3></a><h2><a href="https://reuters.com/a">Bridge</a></h2>'
    )
    page = opened(browser, site, f"<!doctype html><title>Results</title>{results}", "/search?q=bridge")
    expect(marks(page)).to_have_text(["Stheonion.com: satire"])
    assert [(one["text"], one["links"]) for one in posts_sent(relay)] == [
        ("", ["https://www.theonion.com/news/a-story"]),
        ("", ["https://reuters.com/a"]),
    ]


def test_nothing_is_read_on_a_site_that_is_off_or_among_messages(browser, site, relay):
    site.pages["/home"] = site.pages["/messages/7"] = feed_page("x", {1: FERRY})
    page = browser.open(f"{site.url}/home")
    page.wait_for_timeout(500)
    assert posts_sent(relay) == []
    browser.configure(automaticSites=["127.0.0.1"])
    expect(marks(page)).to_have_count(1)
    browser.configure(automaticSites=[])
    expect(marks(page)).to_have_count(0)
    page.close()
    relay.asked.clear()
    opened(browser, site, feed_page("x", {1: FERRY}), "/messages/7").wait_for_timeout(1000)
    assert relay.asked == []


def test_posts_that_have_left_the_view_hold_up_no_others(browser, site, relay):
    release = threading.Event()
    relay.instead = lambda asked: TAX not in asked.body.decode() and release.wait(60) and None
    page = opened(browser, site, feed_page("x", {402: TAX}))
    try:
        for count, row in enumerate((0, 100, 200), 1):
            page.evaluate(f"scrollTo(0, 130 * {row})")
            eventually(lambda count=count: len(relay.asked) >= count)
        page.evaluate("scrollTo(0, 130 * 400)")
        expect(marks(page)).to_have_count(1, timeout=15_000)
    finally:
        release.set()
