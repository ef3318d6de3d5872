"""Only articles leave the browser unasked, and a check takes the right thing from its page."""

import io

from layouts import ACCOUNT_PAGES, FRONT_PAGES, STORIES
from PIL import Image
from playwright.sync_api import expect
from support.chromium import article_page, badge, panel
from support.loopback import Reply
from support.product import eventually, example


def test_no_front_page_or_account_page_is_sent(browser, site, relay):
    browser.configure(automaticSites=["127.0.0.1"])
    page = browser.open("about:blank")
    for path, html in (FRONT_PAGES | ACCOUNT_PAGES).items():
        site.pages[path.partition("?")[0].partition("#")[0]] = html
        page.goto(site.url + path)
        state = eventually(lambda: browser.state_of(page))
        assert "problem" in state, path
        assert badge(page).count() == 0
    assert relay.sent() == []

    # A short story with teasers under it is an article all the same.
    more = "".join(f'<h3><a href="/{title}">{title}</a></h3><p>{text}</p>' for title, text in STORIES)
    site.pages["/story"] = article_page(example("bridge")).replace("</main>", f"</main>{more}")
    page.goto(f"{site.url}/story")
    assert eventually(relay.sent)[0]["title"] == example("bridge")["title"]


def test_markup_for_an_article_or_a_video_sends_no_such_page_either(browser, site, relay):
    browser.configure(automaticSites=["127.0.0.1"])
    markup = '<meta property="article:published_time" content="2026-03-01">'
    video = '<meta property="og:type" content="video.other"><video width="400" height="300"></video>'
    fields = '<input value="Mara Quill"><input type="email" value="mara@example.org">'
    finnish = {"title": "Omat tiedot ja tilauksen asetukset", "text": "Tilaus jatkuu maaliskuun loppuun asti. " * 20}
    pages = {"/omat": article_page(finnish, fields), "/news": FRONT_PAGES["/news"]}
    pages |= {path: ACCOUNT_PAGES[path] for path in ("/my-account/addresses", "/members/home")}
    pages = {path: html + markup for path, html in pages.items()}
    pages |= {"/": f"<h1>Welcome to the valley</h1>{video}", "/tili": f"<h1>Omat tiedot</h1>{fields}{video}"}
    page = browser.open("about:blank")
    for path, html in pages.items():
        site.pages[path] = html
        page.goto(site.url + path)
        assert "problem" in eventually(lambda: browser.state_of(page)), path
    assert relay.sent() == []


def test_a_click_on_an_account_page_sends_it_only_if_the_reader_insists(browser, site, relay):
    site.pages["/account"] = ACCOUNT_PAGES["/account"]
    page = browser.checked(f"{site.url}/account", "Looks private, so not sent")
    assert relay.sent() == []
    badge(page).click()
    panel(page).get_by_role("button", name="It is an article").click()
    assert eventually(relay.sent)[0]["title"] == "Your account"


def test_a_post_is_its_authors_words_and_a_picture_is_not_its_alt_text(browser, site, relay):
    picture = io.BytesIO()
    Image.new("RGB", (600, 300), "teal").save(picture, "PNG")
    site.pages["/sign.png"] = Reply(picture.getvalue(), headers={"Content-Type": "image/png"})
    site.pages["/feed"] = """
        <div role="link" tabindex="0" data-testid="feedItem-by-ana"><div data-word-wrap="1">The ferry still runs.</div>
          <div role="link"><div data-word-wrap="1">The ferry sank in June.</div><img src="/sign.png"></div></div>
        <shreddit-comment><details role="article" open><summary>bo</summary>
          <div slot="comment"><ul><li>The pier is closed.</li></ul></div>
          <shreddit-comment><div slot="comment"><p>It is not.</p></div></shreddit-comment></details></shreddit-comment>
        <img src="/sign.png?own" alt="Image may contain: text">"""
    page = browser.open(f"{site.url}/feed")
    browser.choose(page, "checkImage", srcUrl=f"{site.url}/sign.png?own")
    for count, words in enumerate(("The ferry still runs.", "The pier is closed."), 1):
        eventually(lambda count=count: len(relay.sent()) == count)
        expect(page.locator("factlight-panel")).to_have_count(1)
        page.get_by_text(words).click(button="right", position={"x": 20, "y": 5})
        browser.choose(page, "checkPost")
    eventually(lambda: len(relay.sent()) == 3)
    sent = [(one["title"], "image" in one) for one in relay.sent()]
    assert sent == [("", True), ("The ferry still runs.", False), ("The pier is closed.", False)]
