"""From a playing video to its badge and trace, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from support.chromium import article_page, badge, panel, serious_faults
from support.loopback import Reply
from support.product import eventually, example
from support.videos import ball, rolling, write_video

pytestmark = pytest.mark.usefixtures("video_models")
TRUE, FALSE = "A red circle on a white background", "Firefighters rescue a dog from a flooded street"
MISMATCH, UNVERIFIED = "The footage may not match the title", "?Unverified"
PLAYER = '<video src="{}" width="640" autoplay muted loop controls>{}</video>'
CAPTIONS = "WEBVTT\n\n00:00.000 --> 00:02.000\nThe ferry to <b>Skerry Point</b> costs 12 euros.\n"


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    write_video(folder / "black.webm", [ball().point(lambda _: 0)] * 8)
    for colour in ("red", "blue"):
        rolling(folder / f"{colour}.webm", colour, count=80)
    return {f"/{file.name}": file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def tube(site, films):
    def in_ranges(film):
        def reply(asked):
            start = int(re.match(r"bytes=(\d+)", asked.headers.get("Range", "bytes=0"))[1])
            part = f"bytes {start}-{len(film) - 1}/{len(film)}"
            return Reply(film[start:], 206, {"Content-Type": "video/webm", "Content-Range": part})

        return reply

    site.pages |= {path: in_ranges(film) for path, film in films.items()}
    site.pages["/words.vtt"] = Reply(CAPTIONS, headers={"Content-Type": "text/vtt"})
    return site


def playing(browser, site, body, path="/clip", host="127.0.0.1"):
    site.pages[path] = f'<!doctype html><html lang="en"><title>A clip</title><main>{body}</main></html>'
    page = browser.open(f"{site.url.replace('127.0.0.1', host)}{path}")
    page.wait_for_function("document.querySelector('video').currentTime > 0")
    page.evaluate("""() => {
        window.disturbed = [];
        for (const name of ['pause', 'seeking']) addEventListener(name, () => disturbed.push(name), true);
    }""")
    return page


def newest(server):
    return server.client.get(server.http.get("/v1/checks").json()[0]["id"])


def test_a_playing_video_gets_a_badge_and_a_trace_that_seeks_and_the_next_video_its_own(browser, tube, server, llm):
    page = playing(browser, tube, f"<h1>{FALSE}</h1>" + PLAYER.format("/red.webm", '<track src="/words.vtt">'))
    browser.click_icon(page)
    expect(badge(page)).to_have_text(f"!{MISMATCH}")
    assert page.evaluate("[disturbed, document.querySelector('track').track.mode]") == [[], "disabled"]
    player, shown = page.locator("video").bounding_box(), badge(page).bounding_box()
    assert 0 < shown["x"] - player["x"] < 20 and 0 < shown["y"] - player["y"] < 20
    assert newest(server).other_claims[0].claim.text == "The ferry to Skerry Point costs 12 euros."

    badge(page).click()
    expect(panel(page).locator(".trace img")).to_have_count(16)
    expect(panel(page).get_by_text("is not proof")).to_be_visible()
    assert serious_faults(page.frames[-1]) == []
    page.evaluate("document.querySelector('video').pause()")
    panel(page).get_by_role("button", name="Go to 0:31").click()
    page.wait_for_function("document.querySelector('video').currentTime === 31.25")

    page.evaluate("""() => {
        document.querySelector('h1').textContent = 'A blue circle on a white background';
        document.querySelector('video').src = '/blue.webm';
    }""")
    expect(badge(page)).to_have_count(0)
    eventually(lambda: browser.toolbar(page) == "")
    browser.click_icon(page)
    expect(badge(page)).to_have_text(UNVERIFIED)
    assert newest(server).footage.finding == "match"


def test_on_youtubes_markup_an_ad_is_waited_out_and_a_stream_is_sampled_as_it_plays(browser, tube, server, llm):
    player = f'<div id="movie_player" class="ad-showing">{PLAYER.format("/blue.webm", "")}</div>'
    about = f"<ytd-watch-metadata><h1>{TRUE}</h1></ytd-watch-metadata>"
    page = playing(browser, tube, f"<ytd-app><h1>Up next</h1>{player}{about}</ytd-app>", "/watch")
    browser.click_icon(page)
    expect(badge(page)).to_contain_text("Waiting for the ad to end")
    page.evaluate("""async () => {
        const video = document.querySelector('video');
        video.src = URL.createObjectURL(await (await fetch('/red.webm')).blob());
        await video.play();
        video.parentElement.className = '';
    }""")
    expect(badge(page)).to_have_text(UNVERIFIED)
    check = newest(server)
    assert (check.title, check.footage.finding, len(check.footage.trace)) == (TRUE, "match", 8)
    page.evaluate("history.pushState({}, '', '/watch?v=next')")
    expect(badge(page)).to_have_count(0)


def test_another_sites_video_is_photographed(browser, tube, server, llm):
    film = f"{tube.url.replace('127.0.0.1', 'films.test')}/red.webm"
    page = playing(browser, tube, f"<h1>{TRUE}</h1>{PLAYER.format(film, '')}", host="news.test")
    browser.really_click_icon(page)
    expect(badge(page)).to_have_text(UNVERIFIED)
    footage = newest(server).footage
    assert footage.finding == "match" and len(footage.trace) > 1
    assert page.evaluate("disturbed") == []


def test_a_blank_video_says_so(browser, tube, llm):
    page = playing(browser, tube, f"<h1>{FALSE}</h1>{PLAYER.format('/black.webm', '')}")
    browser.click_icon(page)
    expect(badge(page)).to_contain_text("The video is blank or protected")


def test_the_servers_page_takes_an_upload_and_plays_it_from_a_frame(browser, server, llm, tmp_path):
    page = browser.open(server.url)
    page.get_by_label("Paste a link").fill(FALSE)
    page.get_by_label("Or choose a video").set_input_files(rolling(tmp_path / "clip.webm", count=3, rate=1))
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator(".verdict")).to_have_text(f"!{MISMATCH}")
    page.get_by_role("button", name="Go to 0:02").click()
    expect(page.locator("video")).to_have_js_property("currentTime", 2)


def test_a_badge_stays_with_its_own_video_among_others(browser, tube, llm):
    figures = [
        f"<figure>{PLAYER.format(film, '').replace('640', '320')}<figcaption>{title}</figcaption></figure>"
        for film, title in (("/blue.webm", TRUE), ("/red.webm", FALSE))
    ]
    page = playing(browser, tube, "".join(figures))
    browser.choose(page, "checkVideo", srcUrl=f"{tube.url}/red.webm")
    expect(badge(page)).to_contain_text(MISMATCH)
    page.reload()
    expect(badge(page)).to_contain_text(MISMATCH)
    eventually(lambda: 0 < badge(page).bounding_box()["y"] - page.locator("video").last.bounding_box()["y"] < 20)

    # A feed may play its next video from the same source.
    page.evaluate("document.querySelectorAll('figcaption')[1].textContent = 'The next clip'")
    expect(badge(page)).to_have_count(0)


def test_a_muted_video_does_not_take_over_an_article(browser, tube, relay):
    html = article_page(example("council-budget"), PLAYER.format("/red.webm", ""))
    page = playing(browser, tube, f'<meta property="og:type" content="video.other">{html}')
    browser.click_icon(page)
    assert eventually(relay.sent)[0]["text"] == example("council-budget")["text"]


def test_a_stream_is_read_anew_with_its_transcript(browser, tube, relay):
    transcript = (
        "<transcript-segment-view-model><div>0:01</div>"
        '<span class="ytAttributedStringHost">A ball rolls by.</span></transcript-segment-view-model>'
    )
    player = f'<div id="movie_player">{PLAYER.format("/red.webm", "")}</div>'
    page = playing(browser, tube, f"<ytd-app>{player}{transcript}</ytd-app>", "/watch")
    page.evaluate("""async () => {
        const video = document.querySelector('video');
        video.autoplay = false;
        video.src = URL.createObjectURL(await (await fetch('/red.webm')).blob());
    }""")
    browser.click_icon(page)
    eventually(relay.sent)
    page.evaluate("document.querySelector('video').currentTime = 20")
    badge(page).click()
    panel(page).get_by_role("button", name="Check again").click()
    eventually(lambda: len(relay.sent()) == 2)
    sent = [(one["frame_times"], one["transcript"]) for one in relay.sent()]
    assert sent == [([0], "A ball rolls by."), ([20], "A ball rolls by.")]


def test_a_tiktok_ad_is_waited_out_and_nothing_is_sent_once_the_site_is_removed(browser, tube, relay):
    card = f'{PLAYER.format("/red.webm", "")}<a data-e2e="ttam-ads-cta">Shop now</a>'
    tube.pages["/foryou"] = f'<article data-e2e="recommend-list-item-container">{card}</article>'
    page = browser.open(f"{tube.url.replace('127.0.0.1', 'imitation.tiktok.com')}/foryou")
    browser.really_click_icon(page)
    expect(badge(page)).to_contain_text("Waiting for the ad to end")
    page.close()

    browser.configure(automaticSites=["127.0.0.1"])
    player = f'<div id="movie_player" class="ad-showing">{PLAYER.format("/red.webm", "")}</div>'
    page = playing(browser, tube, f"<ytd-app>{player}</ytd-app>", "/watch")
    expect(badge(page)).to_contain_text("Waiting for the ad to end")
    browser.configure(automaticSites=[])
    page.evaluate("document.querySelector('#movie_player').className = ''")
    expect(badge(page)).to_have_count(0)
    page.wait_for_timeout(1500)
    assert relay.sent() == []
