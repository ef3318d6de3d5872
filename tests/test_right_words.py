"""The words that are taken from pages, titles, captions, screenshots and pasted links."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from factlight import CheckRequest
from factlight_server.check.intake import is_link
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.requests import requests_from
from factlight_server.inputs.links import link_in, with_link_as_url
from factlight_server.models.ocr import read_picture_text
from factlight_server.sources.pages.extract import extract_page
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.stages.screen.text import screen_input
from factlight_server.text.captions import spoken_words
from factlight_server.text.headlines import without_site_name
from factlight_server.text.language import is_english
from factlight_server.text.letters import plain_letters
from factlight_server.text.posts import read_post
from factlight_server.text.screenshots import post_in
from factlight_server.text.words import sentences

BODY = "<p>The harbour board met on Monday and agreed to publish its accounts, which the auditor had asked for.</p>" * 2
SAID = "The Eastwick dam broke on Monday with 9 boats below it."


def page(body, head=""):
    return extract_page(f"<html><head>{head}</head><body><article>{body}{BODY}</article></body></html>")


@pytest.mark.parametrize(
    ("marked", "read"),
    [
        ('It opened in 1874<sup><a href="#n2">2</a></sup>.', "It opened in 1874."),
        ('It opened in 1874<a href="#n2"><sup>2</sup></a>.', "It opened in 1874."),
        ('It opened in 1874<a href="#fn2">2</a> to crowds.', "It opened in 1874 to crowds."),
        ('It opened in 1874<span class="footnote">2</span>.', "It opened in 1874."),
        ('It opened in 1874<span style="vertical-align: super">2</span>.', "It opened in 1874."),
        ("It opened in <b>1874</b><sup>2,3</sup> to crowds.<sup>[4]</sup>", "It opened in 1874 to crowds."),
        ("It sank 31<sup>4</sup> boats and 7<sup>*</sup> ships.", "It sank 31 boats and 7 ships."),
        ('The toll was 10<sup><a href="#n6">6</a></sup> people.', "The toll was 10 people."),
        ("It holds 3 × 10<sup>9</sup> litres.", "It holds 3,000,000,000 litres."),
        ("It has 2<sup>10</sup> keys and 10<sup>80</sup> atoms.", "It has 1,024 keys and 10^80 atoms."),
        ("It is 10<sup>-3</sup> m thick and covers 4 km<sup>2</sup>.", "It is 0.001 m thick and covers 4 km²."),
        ("On the 3<sup>rd</sup> it cost $4<sup>50</sup> a day.", "On the 3rd it cost $4.50 a day."),
        ("It is 2<sup>1</sup>/<sub>2</sub> miles long.", "It is 2 1/2 miles long."),
        ("It emits CO<sub>2</sub> and <sup>14</sup>C.", "It emits CO2 and ¹⁴C."),
        ("It cost <del>40</del><ins>14</ins> pounds.", "It cost 14 pounds."),
        ("It cost <s>40</s> <strike>41</strike> 14 pounds.", "It cost 14 pounds."),
        ('It cost <span style="text-decoration: line-through">40</span>14 pounds.', "It cost 14 pounds."),
        ('It cost 14<span hidden>0</span><i style="display: none">0</i> pounds.', "It cost 14 pounds."),
        ('It cost 14<span class="gone">0</span><span class="sr-only">(new tab)</span> pounds.', "It cost 14 pounds."),
        ('It cost <span class="wide" style="font-size:0.9em">14</span> pounds.', "It cost 14 pounds."),
        ('See table <a href="#t3">3</a> for the cost.', "See table 3 for the cost."),
    ],
)
def test_markup_keeps_its_meaning(marked, read):
    style = "<style>.gone{display:none} @media print{.wide{display:none}}</style>"
    assert page(f"<p>{marked}</p>", style).text.splitlines()[0] == read


def test_an_article_that_a_script_reveals_is_read():
    assert "harbour board" in extract_page(f'<html><body><div hidden id="S:0">{BODY * 4}</div></body></html>').text


def test_wikipedia_keeps_exponents():
    assert article_text("<p>It holds 10<sup>9</sup> litres.</p>") == "It holds 1,000,000,000 litres."


@pytest.mark.parametrize(
    ("title", "url", "headline"),
    [
        ("Dam Broke On Monday - Not True", "https://eastwick.example/a", None),
        ("Dam broke on Monday | False", "", None),
        ("New bus line links Eastwick – Port Ellen", "https://eastwick.example/a", None),
        ("The dam - built in 1874 - will be raised", "", None),
        ("Dam will be raised - The Eastwick Times", "", "Dam will be raised"),
        ("Dam will be raised - Floodwatch", "https://www.floodwatch.org/a", "Dam will be raised"),
        ("Dam will be raised | UK news | The Argus", "", "Dam will be raised"),
        ("Eastwick Argus | Dam will be raised - again", "", "Dam will be raised - again"),
    ],
)
def test_only_a_sites_name_is_cut_from_a_title(title, url, headline):
    assert without_site_name(title, url) == (headline or title)


@pytest.mark.parametrize(
    ("head", "heading"),
    [
        ("<title>The dam - built in 1874 - will be raised</title>", ""),
        ("<title>The dam - built in 1874 - will be raised</title>", "<h1>News from the valley</h1>"),
        ("<title>Floodwatch: The dam will be raised</title>", "<h1>The dam - built in 1874 -<br>will be raised</h1>"),
        ("<title>Home</title>", "<h1>The dam - built in 1874 - will be raised<sup>1</sup></h1>"),
        (
            '<meta property="og:site_name" content="Ripple">'
            "<title>The dam - built in 1874 - will be raised - Ripple</title>",
            "<h1>Ripple</h1>",
        ),
    ],
)
def test_a_pages_headline_is_whole(head, heading):
    assert page(heading, head).title == "The dam - built in 1874 - will be raised"


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Roe met Gov. Poe in St. Louis on Jan. 5 at 3 p.m. Tuesday.|He left at 5 p.m.|Nobody saw him.",
        "The U.S. Senate says it is made in the U.S.|The plant opened in May.|Acme Inc. owns it.",
        "He lives at No. 10 with Ms. Lee and Atty. Gen. Roe.|She said no.|Ten people fell ill.|Doctors came.",
        "J. K. Roe paid approx. 5 dollars, see Vol. 2.|Cllr. Day did not.",
        "dr. roe said the u.s. economy grew.|the bank met on jan. 5 at 3 p.m. in st. louis.",
        '"We will win.|The vote is near," he said.|"Is it?" she asked.|"Yes!" Roe said.',
        "“We will win.|The vote is near.”|(She left.|He stayed.)|It rained.",
        "1. The library opened in 1874.[3]|It was the teachers' idea.",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    assert sentences(marked.replace("|", " ")) == marked.split("|")


@pytest.mark.parametrize(
    "style",
    [
        lambda letter: chr(ord(letter) - ord("a") + 0x1D41A) if letter.islower() else letter,
        lambda letter: chr(ord(letter) + 0xFEE0) if letter != " " else "\u3000",
        lambda letter: f"{letter}\u200b",
        lambda letter: f"{letter}\u200d",
        lambda letter: "\N{CYRILLIC SMALL LETTER O}" if letter == "o" else letter,
    ],
)
def test_decorative_letters_are_read_as_plain_ones(style):
    styled = "".join(map(style, SAID))
    assert plain_letters(styled) == read_post(styled).words == screen_input(styled, "") == SAID
    assert is_english(styled)


@pytest.mark.parametrize("text", ["10⁶ litres, 1½ miles, H₂O, ① 5 cafés", "Плотина прорвалась", "می\u200cرود"])
def test_exponents_fractions_and_other_scripts_stay(text):
    assert plain_letters(text) == text


@pytest.mark.parametrize(
    "transcript",
    [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>The Eastwick dam broke on Monday with</i>\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\n9\r\n\r\n3\r\n00:00:03,000 --> 00:00:04,000\r\nboats below it.",
        "WEBVTT\n\nNOTE by hand\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Ann>The Eastwick<00:01.500><c> dam</c>\n\n"
        "second\n00:02.000 --> 00:03.000\nThe Eastwick dam\nbroke on Monday\n\n"
        "00:03.000 --> 00:04.000\nbroke on Monday with 9 boats below it.\n[Music]",
        "0:00:01.000,0:00:02.000\nThe Eastwick dam broke\n\n0:00:02.000,0:00:04.000\non Monday with 9 boats below it.",
        "0:01\nThe Eastwick dam broke\n0:04\n4 seconds\non Monday with 9 boats below it.",
        "[00:00:01] The Eastwick dam broke [00:00:04] on Monday with 9 boats below it.",
        "[00:01.000 --> 00:02.000] The Eastwick dam broke\n[00:02.000 --> 00:04.000] on Monday with 9 boats below it.",
        "0:01 The Eastwick dam 0:03 broke on Monday 0:05 with 9 boats below it.",
        "Ann Roe  0:01\nThe Eastwick dam broke\n\nSpeaker 2  0:04\non Monday with 9 boats below it.",
    ],
)
def test_timings_are_no_words(transcript):
    assert spoken_words(transcript)[0] == SAID


def test_a_time_that_is_spoken_stays():
    assert spoken_words("It broke at 10:30.\nBy 11:15 it was dry.")[0] == "It broke at 10:30.\nBy 11:15 it was dry."
    assert spoken_words("0:01\nIt broke at 10:30 today\n0:04\nno no")[0] == "It broke at 10:30 today no no"


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (["9:41 5G", "Post", "Dam Watch Follow", "@damwatch"], ["8:02 AM · 3 Mar 2026 · 1.2M Views", "41 Reposts"]),
        (["Dam Watch @damwatch · 2h", "Replying to @ann"], ["12 48 1.2K", "Ann Roe @ann · 1h", "That is so sad."]),
        (["Ann Roe", "Yesterday at 10:15 ·"], ["214 38 comments 12 shares", "Like Comment Share"]),
        (["r/eastwick · Posted by u/ann 5 hours ago"], ["321 Comments Share Save"]),
        (["Forwarded many times"], ["10:42"]),
        ([], ["1,204 likes", "View all 31 comments"]),
    ],
)
def test_a_screenshots_post_is_read_without_what_surrounds_it(above, below):
    assert post_in([*above, "The Eastwick dam broke on Monday", "with 9 boats below it.", *below]) == SAID


@pytest.mark.parametrize(
    "lines", [["EASTWICK DAM", "BROKE ON", "MARCH 3", "9 BOATS LOST"], ["Crime Rose By", "40%", "since 2019"]]
)
def test_a_poster_keeps_all_its_words(lines):
    assert post_in(lines) == " ".join(lines)


def test_a_date_that_ends_the_post_stays():
    assert post_in(["Ann Roe", "@ann", "The dam broke on", "March 3, 2026", "4 Likes"]).endswith("on March 3, 2026")


def test_the_post_is_read_from_a_picture():
    picture = Image.new("RGB", (760, 260), "white")
    lines = ["Dam Watch", "@damwatch", SAID, "8:02 AM - Mar 3, 2026", "41 Reposts        977 Likes"]
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((20, 15 + 46 * at), line, "black", ImageFont.load_default(26))
    assert read_picture_text(picture) == SAID


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("argus.co.uk/news/dam.html", "https://argus.co.uk/news/dam.html"),
        ("argus.com", "https://argus.com"),
        ("localhost:8000/dam", "http://localhost:8000/dam"),
        ("Is this true? https://argus.com/dam?id=1.", "https://argus.com/dam?id=1"),
        ("Mum sent me this (argus.com/dam), can you check it please", "https://argus.com/dam"),
        ("[story](https://argus.com/Dam_(river))", "https://argus.com/Dam_(river)"),
        ("Garlic cures flu https://t.co/abc", None),
        ("Booking.com is fake", None),
        ("Hackers hit Booking.com", None),
        ("ann@argus.com", None),
        ("It rose 3.5/10", None),
        ("argus.com/a or argus.com/b", None),
    ],
)
def test_a_link_is_told_from_a_claim(typed, link):
    assert link_in(typed) == link


def test_a_link_may_come_in_any_field_but_a_selection_on_a_page_stays_a_claim():
    for fields in (
        {"url": "argus.com/dam"},
        {"text": "look argus.com/dam"},
        {"kind": "claim", "title": "argus.com/dam"},
    ):
        assert with_link_as_url(CheckRequest(**fields)) == CheckRequest(url="https://argus.com/dam")
    assert not is_link(CheckRequest(kind="claim", title="argus.com/dam", url="https://chatter.example/1"))


def test_the_command_line_tells_a_link_from_a_missing_file():
    for typed in ("argus.com/dam.html", "see https://argus.com/dam.html"):
        assert [with_link_as_url(one).url for one in requests_from(typed)] == ["https://argus.com/dam.html"]
    for typed in ("notes.md", "report.pdf", "drafts/dam.html", "my notes.txt"):
        with pytest.raises(InvalidInput, match="no such file"):
            requests_from(typed)
