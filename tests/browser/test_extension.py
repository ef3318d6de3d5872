"""The built extension in real Chromium, against the real server."""

import base64
import io
import json
import re
import signal
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import expect
from support.chromium import article_page, badge, panel, part_badge, serious_faults
from support.loopback import Loopback, Reply
from support.product import eventually, example

READS_REAL = "Unverified · reads like ordinary reporting"
FALSE = "The evidence shows this is false"


def test_an_article_gets_a_badge_and_nothing_else_of_the_page_is_sent(browser, site, relay):
    picture = io.BytesIO()
    Image.new("RGB", (600, 300), "teal").save(picture, "PNG")
    site.pages["/lead.png"] = Reply(picture.getvalue(), headers={"Content-Type": "image/png"})
    extra = '<img src="/lead.png" alt=""><p contenteditable>A private draft of a reply, which is not yet posted.</p>'
    site.pages["/story"] = article_page(example("council-budget"), extra)
    page = browser.open(f"{site.url}/story#part-2")
    page.wait_for_timeout(500)
    assert relay.asked == []

    browser.click_icon(page)
    expect(page.locator("h1 + factlight-badge button")).to_contain_text(READS_REAL)
    assert browser.toolbar(page) == "?"
    (sent,) = relay.sent()
    assert sent.pop("image").startswith("data:image/jpeg")
    story = example("council-budget", url=f"{site.url}/story")
    assert sent == story | {"private": True, "background": False}


def test_markup_that_carries_meaning_keeps_it(browser, site, relay):
    extra = (
        "<style>.tip { display: none } .gone { text-decoration: line-through }</style><p>The hall opened in 1921<sup>3"
        '</sup> on the 4<sup>th</sup> of May.<sup><a href="#n"><span>[</span>4]</a></sup> It has <del>400</del> 300'
        ' m<sup>2</sup><span class="tip">(square metres)</span>, holds 10<sup>6</sup> books, and charges'
        ' <span class="gone">$20</span> $12<sup>50</sup>.</p>'
    )
    site.pages["/hall"] = article_page(example("council-budget"), extra)
    browser.click_icon(browser.open(f"{site.url}/hall"))
    read = "The hall opened in 1921 on the 4th of May. It has 300 m², holds 10⁶ books, and charges $12.50."
    assert eventually(relay.sent)[0]["text"].partition("\n")[0] == read


def test_another_site_is_closed_until_a_click_and_then_gives_even_a_protected_image(browser, site, relay, llm):
    picture = io.BytesIO()
    Image.new("RGB", (600, 300), "teal").save(picture, "PNG")
    site.pages["/lead.png"] = Reply(picture.getvalue(), headers={"Content-Type": "image/png"})
    image = f"{site.url.replace('127.0.0.1', 'pictures.test')}/lead.png"
    figure = f'<figure><img src="{image}" alt="A building"><figcaption>The new town hall</figcaption></figure>'
    site.pages["/story"] = article_page(example("council-budget"), figure)
    page = browser.open(f"{site.url.replace('127.0.0.1', 'news.test')}/story")
    browser.click_icon(page)
    eventually(lambda: browser.toolbar(page) == "–")

    # Any sooner it would be a double click.
    page.wait_for_timeout(600)
    browser.really_click_icon(page)
    expect(badge(page)).to_contain_text(READS_REAL)
    page.reload()
    expect(badge(page)).to_contain_text(READS_REAL)
    page.wait_for_timeout(600)
    browser.choose(page, "checkImage", srcUrl=image)
    expect(panel(page).get_by_role("heading", name="The image")).to_be_visible()
    assert relay.sent()[1]["title"] == "The new town hall"
    for sent in relay.sent():
        cut = Image.open(io.BytesIO(base64.b64decode(sent["image"].partition(",")[2])))
        assert cut.crop((3, 3, cut.width - 3, cut.height - 3)).getextrema()[0][1] < 40


def test_an_unsure_article_updates_through_a_worker_restart_and_a_reload(browser, site, newsroom, llm):
    llm.may_judge.clear()
    page = browser.checked(f"{site.url}/bridge", f"{FALSE} the AI is reviewing")
    page.reload()
    expect(badge(page)).to_contain_text("the AI is reviewing")
    badge(page).click()
    expect(panel(page).get_by_role("heading", name="Evidence against")).to_be_visible()

    browser.stop_worker()
    llm.may_judge.set()
    expect(badge(page)).to_have_text(f"✕{FALSE}")
    expect(panel(page).get_by_text("The sources disagree with the story.")).to_be_visible()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_faults(page.frames[-1]) == serious_faults(page) == []
    # Playwright would wait for ever for a key press to be acknowledged by the frame that it closes.
    assert page.frames[-1].evaluate("document.hasFocus()")
    page.frames[-1].evaluate(
        "void setTimeout(() => dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' })), 200)"
    )
    expect(page.locator("factlight-panel")).to_have_count(0)
    expect(badge(page)).to_be_focused()


def test_persuasive_wording_is_marked_in_the_page_and_listed_in_the_panel(browser, site, relay, llm):
    story = example("council-budget")
    story["text"] = f"🙂 {story['text']}\n\nCritics called it a shameless power grab by the mayor."
    html = article_page(story).replace("shameless power", "shameless <i>power</i>\n")
    policy = {"Content-Security-Policy": "style-src 'none'"}
    site.pages["/story"] = Reply(html.replace("<nav>", "<nav>shameless power grab"), headers=policy)
    # A span of the test's own, so that its place does not depend on the tagger.
    span = {"quote": "shameless power grab", "technique": "Loaded_Language", "category": "wording", "field": "text"}
    spans = json.dumps([span | {"start": story["text"].index(span["quote"])}])
    relay.edit = lambda content: re.sub(rb'"spans":\[.*?\]', f'"spans":{spans}'.encode(), content)
    page = browser.checked(f"{site.url}/story", READS_REAL)
    badge(page).click()
    panel(page).get_by_role("button", name="Mark persuasive wording").click()
    expect(panel(page).get_by_text("Loaded language · Manipulative wording")).to_be_visible()
    marked = "[...CSS.highlights.get('factlight') ?? []].map(r => [r.startContainer.parentNode.tagName, `${r}`])"
    assert eventually(lambda: page.evaluate(marked)) == [["P", "shameless power\n grab"]]
    assert not any("clear cases" in prompt for prompt in llm.prompts)
    colour = "getComputedStyle(document.querySelector('p'), '::highlight(factlight)').backgroundColor"
    eventually(lambda: page.evaluate(colour) == "rgb(255, 226, 138)")
    assert serious_faults(page.frames[-1]) == []

    page.evaluate("history.pushState(null, '', '/elsewhere')")
    eventually(lambda: not page.evaluate(marked))


def test_a_job_is_cancelled_with_its_last_tab_and_outlasts_a_server_that_is_down(browser, site, newsroom, llm):
    llm.may_judge.clear()
    first, second = (browser.checked(f"{site.url}/bridge", "the AI is reviewing") for _ in range(2))
    first.close()
    second.wait_for_timeout(500)
    assert len(newsroom.http.get("/v1/checks").json()) == 1
    second.close()
    eventually(lambda: newsroom.http.get("/v1/checks").json() == [])

    page = browser.checked(f"{site.url}/bridge", "the AI is reviewing")
    newsroom.stop(signal.SIGTERM)
    expect(badge(page)).to_contain_text("Server unreachable")
    other = browser.checked(f"{site.url}/council-budget", "Server unreachable")
    assert browser.toolbar(other) == "off"

    llm.may_judge.set()
    newsroom.product.serve(port=urlsplit(newsroom.url).port, llm=llm.url)
    page.bring_to_front()
    badge(page).click()
    panel(page).get_by_role("button", name="Try again").click()
    expect(badge(page)).to_have_text(f"✕{FALSE}")


def test_a_late_answer_does_not_land_on_the_next_page(browser, site, server, llm):
    def slow(asked):
        llm.may_judge.wait(60)
        return server.http.post(asked.path, content=asked.body).json()

    llm.may_judge.clear()
    with Loopback(slow) as relay:
        browser.configure(server=relay.url)
        page = browser.checked(f"{site.url}/miracle-cure", "Checking")
        page.evaluate("history.pushState(null, '', '/elsewhere')")
        expect(badge(page)).to_have_count(0)
        llm.may_judge.set()
        eventually(lambda: any(site.url in (check["url"] or "") for check in server.http.get("/v1/checks").json()))
        page.wait_for_timeout(700)
    assert badge(page).count() == 0 and browser.toolbar(page) == ""


def test_automatic_checks_follow_a_single_page_site_and_may_warn_only(browser, site, relay):
    browser.configure(automaticSites=["127.0.0.1"], warnOnly=True)
    page = browser.open(f"{site.url}/council-budget")
    eventually(relay.sent)
    page.wait_for_timeout(700)
    assert badge(page).count() == 0

    page.evaluate("history.pushState(null, '', '/next')")
    page.wait_for_timeout(600)
    page.evaluate("html => { document.documentElement.innerHTML = html }", site.pages["/miracle-cure"])
    expect(badge(page)).to_contain_text("Reads like misinformation")
    assert [(sent["url"], sent["title"], sent["background"]) for sent in relay.sent()] == [
        (f"{site.url}/council-budget", example("council-budget")["title"], True),
        (f"{site.url}/next", example("miracle-cure")["title"], True),
    ]


def test_a_page_of_links_is_no_article_and_is_not_sent(browser, site, relay):
    links = "".join(f'<li><a href="/{n}">Story number {n} makes the news again today</a></li>' for n in range(30))
    site.pages["/"] = f"<title>Front page</title><h1>Front page</h1><ul>{links}</ul>"
    browser.checked(site.url, "Not an article")
    assert relay.asked == []


def test_the_menu_checks_a_selection_or_only_the_post_under_the_pointer(browser, site, relay, llm):
    site.pages["/feed"] = "".join(
        f'<article data-testid="tweet" tabindex="0"><a href="/status/{n}"><time>1h</time></a>'
        f'<div data-testid="tweetText">The ferry carried {n} people last week.</div></article>'
        for n in (100, 200, 300)
    )
    page = browser.open(f"{site.url}/feed")
    # Before and after the extension's script has entered the page.
    for count, n in enumerate((200, 300), 1):
        page.get_by_text(f"carried {n}").click(button="right", position={"x": 20, "y": 5})
        browser.choose(page, "checkPost")
        sent = eventually(lambda count=count: relay.sent()[count - 1 :])[0]
        assert (sent["title"], sent["url"]) == (f"The ferry carried {n} people last week.", f"{site.url}/status/{n}")
    browser.choose(page, "checkSelection", selectionText="The ferry sank in June.")
    expect(panel(page).get_by_role("heading", level=1)).to_have_text("The ferry sank in June.")
    expect(part_badge(page)).to_contain_text("Unverified")


def test_the_panels_buttons(browser, site, server, llm):
    page = browser.checked(f"{site.url}/council-budget", READS_REAL)
    # Any sooner, it would be a double click.
    page.wait_for_timeout(500)
    browser.click_icon(page)
    report = panel(page)
    report.get_by_role("button", name="This is wrong").click()
    report.get_by_label("It is satire").check()
    report.get_by_label("Why?").fill("It is a spoof.")
    report.get_by_role("button", name="Save my correction").click()
    expect(report.get_by_text("Saved on your server")).to_be_visible()
    row = json.loads(server.product.run("feedback").stdout.splitlines()[-1])
    assert (row["label"], row["note"], row["text"]) == ("satire", "It is a spoof.", example("council-budget")["text"])

    expect(report.get_by_role("heading", name="What would help")).to_be_visible()
    link = report.get_by_role("link", name="Open the full report")
    before = link.get_attribute("href")
    report.get_by_role("button", name="Check again").click()
    expect(link).not_to_have_attribute("href", before)


def test_a_sites_styles_and_policy_do_not_reach_the_badge(browser, site):
    site.pages["/rules.css"] = Reply(
        "* { color: lime !important; font-size: 40px !important } button, iframe, factlight-badge { display: none }",
        headers={"Content-Type": "text/css"},
    )
    html = article_page(example("council-budget"), '<link rel="stylesheet" href="/rules.css">')
    site.pages["/strict"] = Reply(html, headers={"Content-Security-Policy": "default-src 'none'; style-src 'self'"})
    page = browser.checked(f"{site.url}/strict", READS_REAL)
    expect(badge(page).locator(".chip")).to_have_css("font-size", "13px")
    badge(page).click()
    expect(panel(page).get_by_role("heading", name="What would help")).to_be_visible()
