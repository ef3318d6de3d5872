"""From a playing video to its badge and trace, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from support.chromium import badge, panel, serious_faults
from support.loopback import Reply
from support.product import eventually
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
    expect(panel(page).get_by_text("salience, not proof")).to_be_visible()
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
