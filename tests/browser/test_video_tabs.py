"""From a playing video to its badge and trace, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from support.chromium import article_page, badge, panel, serious_faults
from support.loopback import Reply
from support.product import eventually, example
from support.videos import ball, rolling, write_video

from factlight_server.text.captions import spoken_words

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
    sent = [(one["frame_times"], spoken_words(one["transcript"])) for one in relay.sent()]
    assert sent == [(times, ("A ball rolls by.", [(0, 1)])) for times in ([0], [20])]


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


def test_a_videos_claims_are_marks_on_its_player_and_in_its_report(browser, tube, newsroom):
    story = example("bridge")
    cues = f"WEBVTT\n\n00:01.000 --> 00:03.000\nHello, everyone!\n\n00:30.000 --> 00:34.000\n{story['title']}.\n"
    tube.pages["/claims.vtt"] = Reply(cues, headers={"Content-Type": "text/vtt"})
    page = playing(browser, tube, f"<h1>{TRUE}</h1>" + PLAYER.format("/red.webm", '<track src="/claims.vtt">'))
    page.evaluate("document.querySelector('video').pause()")
    browser.click_icon(page)
    mark = page.locator("factlight-timeline").get_by_role("button", name="0:30 Contradicted")
    player, place = page.locator("video").bounding_box(), mark.bounding_box()
    assert (place["x"] + place["width"] / 2 - player["x"]) / player["width"] == pytest.approx(30 / 40, abs=0.02)
    mark.click()
    page.wait_for_function("document.querySelector('video').currentTime === 30")
    page.locator("factlight-timeline .now").get_by_text("Contradicted").click()
    expect(page.frame_locator("factlight-finding iframe").locator("blockquote").first).to_be_visible()
    page.keyboard.press("Escape")
    page.evaluate("document.querySelector('video').currentTime = 2")
    expect(page.locator("factlight-timeline .now")).to_be_empty()
    badge(page).click()
    panel(page).get_by_role("button", name="Go to 0:30").click()
    page.wait_for_function("document.querySelector('video').currentTime === 30")
    assert serious_faults(page.frames[-1]) == []


@pytest.mark.parametrize(
    "overlay",
    [
        '<div style="position: fixed; inset: 0; z-index: 2147483647; background: black">{}</div>',
        "<dialog>{}</dialog><script>document.querySelector('dialog').showModal()</script>",
    ],
    ids=["lightbox", "dialog"],
)
def test_a_badge_and_its_report_can_be_used_above_an_overlay(browser, tube, llm, overlay):
    page = playing(browser, tube, f"<h1>{FALSE}</h1>" + overlay.format(PLAYER.format("/red.webm", "")))
    browser.click_icon(page)
    expect(badge(page)).to_contain_text(MISMATCH)
    badge(page).click(timeout=10_000)
    panel(page).get_by_role("button", name="Close").click(timeout=10_000)
    browser.choose(page, "checkSelection", selectionText="The ferry costs 12 euros.")
    panel(page).get_by_role("button", name="Close").click(timeout=10_000)
    page.get_by_role("button", name="Dismiss this badge").click(timeout=10_000)
    expect(page.locator("factlight-badge")).to_have_count(1)


def test_a_video_that_already_plays_is_checked_and_late_comments_change_nothing(browser, tube, relay):
    player = f'<article>{PLAYER.format("/red.webm", "")}<section id="comments"></section></article>'
    page = playing(browser, tube, f"<h1>{FALSE}</h1>{player}")
    browser.configure(automaticSites=["127.0.0.1"])
    expect(badge(page)).to_have_text(f"!{MISMATCH}")
    comments = "<h2>Nine comments</h2>" + f"<p>{example('council-budget')['text']}</p>"
    page.evaluate("html => (document.querySelector('#comments').innerHTML = html)", comments)
    page.wait_for_timeout(600)
    browser.click_icon(page)
    expect(panel(page).locator(".verdict")).to_contain_text(MISMATCH)
    assert [one["kind"] for one in relay.sent()] == ["video"]


def test_every_claim_is_of_the_article_though_its_video_plays_and_outlasts_a_reload(browser, tube, relay):
    page = playing(browser, tube, article_page(example("council-budget"), PLAYER.format("/red.webm", "")))
    page.locator("p").first.click()
    page.evaluate("document.querySelector('video').muted = false")
    browser.choose(page, "checkEveryClaim")
    has_marks = "CSS.highlights.has('factlight-unsupported')"
    page.wait_for_function(has_marks)
    page.reload()
    page.wait_for_function(has_marks)
    assert [one["text"] for one in relay.sent()] == [example("council-budget")["text"]]
