"""Whole checks against a library of published fact checks, pictures and footage."""

import json
import random
from datetime import date

import pytest
from PIL import Image, ImageDraw, ImageOps
from support.product import Product
from support.reviews import FERRY, TAX, feed, review
from support.videos import data_url, write_video

DAM = "The Lindow dam was finished two years early."
MOON = "The mayor of Tolby has banned the moon from shining on Sundays."
RENTS = "Rents in Averley have doubled since the tram opened."
WELLS = "Fluoride in the wells of Greyfield causes baldness."
GIFT = "In October 2020, actress Nora Vale said that the great drought was God's gift to the farmers."
REVIEWS = [
    review(GIFT, "True", "https://facts.example/gift"),
    review(FERRY, "False", "https://facts.example/ferry", author={"name": "A viral post"}),
    review(TAX, "Pants on Fire!", "https://facts.example/tax"),
    review(DAM, "That’s correct.", "https://facts.example/dam"),
    review(MOON, "Originated as satire", "https://facts.example/moon"),
    review(RENTS, "True", "https://facts.example/rents"),
    review(RENTS, "False", "https://ledger.example/rents", "The Ledger"),
    review(WELLS, "Miscaptioned", "https://facts.example/wells", appearance=[{"url": "https://clips.example/v?id=7"}]),
]


def scene(seed):
    chance, picture = random.Random(seed), Image.new("RGB", (480, 360), "grey")
    for _ in range(120):
        x, y = chance.randrange(480), chance.randrange(360)
        corners = [(x + chance.randint(-50, 50), y + chance.randint(-50, 50)) for _ in range(3)]
        ImageDraw.Draw(picture).polygon(corners, tuple(chance.randbytes(3)))
    return picture


def post(words):
    picture = Image.new("RGB", (720, 360), "white")
    pen = ImageDraw.Draw(picture)
    picture.paste(scene("avatar").resize((80, 80)), (20, 20))
    pen.text((120, 40), "Town Crier  @crier", "black", font_size=30)
    pen.text((20, 140), words, "black", font_size=32, spacing=14)
    pen.text((20, 310), "Reply     Repost     Like     Share", "grey", font_size=24)
    return picture


POST = "The market opens at nine tomorrow,\nand the car park will be free."


@pytest.fixture(scope="module")
def stocked(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    (folder / "feed.json").write_text(json.dumps(feed(*REVIEWS)))
    scene(1).save(folder / "flood.png")
    scene(1).resize((400, 300)).save(folder / "reprint.jpg")
    post(POST).save(folder / "post.png")
    write_video(folder / "parade.mp4", [scene(f"parade {second}") for second in range(6)], rate=1)
    days = {
        "reprint.jpg": "2024-01-05",
        "flood.png": "2018-06-01",
        "post.png": "2020-01-01",
        "parade.mp4": "2015-07-14",
    }
    rows = [f"{name},https://archive.example/{name},{day}" for name, day in days.items()]
    (folder / "seen.csv").write_text("\n".join(["image,url,date", *rows]))
    with Product(folder / "home", models) as product:
        done = product.run("library", "add", folder / "feed.json", folder / "seen.csv")
        assert done.returncode == 0, done.stderr
        yield product.serve()


def checked(server, claim, depth="evidence"):
    return server.finish(kind="claim", title=claim, depth=depth)


def test_a_screen_shows_the_matching_check_and_leaves_the_verdict_open(stocked):
    check = checked(stocked, "SHOCKING: Calder Sound ferry ran aground with 200 children on board!! #ferry", "screen")
    (found,) = check.fact_checks
    assert (found.url, found.publisher, found.claim) == ("https://facts.example/ferry", "Harbour Facts", FERRY)
    assert (found.rating, found.date, found.claimant) == ("False", date(2026, 2, 11), "A viral post")
    assert (check.verdict, found.asserted) == ("uncertain", None)
    assert check.justification.startswith("Harbour Facts rated a matching claim “False”.")


@pytest.mark.parametrize(
    ("claim", "verdict", "meanings"),
    [
        ("Senator Odile Marsh has voted for a tax on rainwater.", "fake", ["false"]),
        (DAM, "real", ["true"]),
        (MOON, "uncertain", ["satire"]),
        (RENTS, "uncertain", ["false", "true"]),
    ],
)
def test_a_text_that_makes_the_claim_gets_what_the_checkers_found(stocked, claim, verdict, meanings):
    check = checked(stocked, claim)
    assert (check.verdict, check.evidence.rule) == (verdict, "fact_check")
    assert sorted(one.meaning for one in check.fact_checks) == meanings
    assert {one.url for one in check.citations} == {one.url for one in check.fact_checks}


@pytest.mark.parametrize(
    "claim",
    [
        "Senator Odile Marsh did not vote to put a tax on rainwater.",
        "I doubt that Senator Odile Marsh voted to put a tax on rainwater.",
        "The story that Senator Odile Marsh voted to put a tax on rainwater is a hoax.",
        "The Lindow dam was finished two years early, because the builders left out the steel.",
    ],
)
def test_a_text_that_doubts_denies_or_adds_to_the_claim_gets_no_verdict_from_it(stocked, claim):
    assert checked(stocked, claim).verdict == "uncertain"


def test_a_true_rating_is_not_followed_by_word_that_nothing_was_found(stocked):
    check = checked(stocked, "The Lindow dam was finished two years early, because the builders left out the steel.")
    assert (
        check.justification
        == "Harbour Facts rated a matching claim “That’s correct”. Whether the text makes that claim is not settled."
    )


def test_a_question_is_answered_by_the_fact_check_of_its_statement(stocked):
    check = checked(stocked, "Did Senator Odile Marsh really vote to put a tax on rainwater?")
    assert (check.answer, check.evidence.rule) == ("no", "fact_check")


def test_a_post_that_also_names_other_people_still_matches(stocked):
    claim = "Can you believe it, Peter Holm? My aunt in Boston is furious. Marsh voted to put a tax on rainwater!"
    assert [one.claim for one in checked(stocked, claim, "screen").fact_checks] == [TAX]


@pytest.mark.parametrize(
    "claim",
    [
        "Senator Bruno Keel voted to put a tax on rainwater.",
        "Helen Brandt called the great drought God's gift to the farmers.",
        "Bees can count to four.",
    ],
)
def test_a_claim_about_another_person_or_matter_matches_nothing(stocked, claim):
    check = checked(stocked, claim)
    assert (check.fact_checks, check.verdict) == ([], "uncertain")


def test_an_article_on_the_same_subject_is_given_no_fact_check(stocked):
    text = "The vote will be in May. Both candidates have visited the town, and spoke about its schools. " * 8
    for title in ("Senator Odile Marsh to speak on rainwater tax", "Calder Sound ferry gets a play room for children"):
        check = stocked.finish(title=title, text=text, depth="evidence")
        assert check.fact_checks == [] and "rated" not in check.justification


def test_a_long_forward_finds_its_fact_check(stocked):
    chatter = "Please send this on to all of your friends and family before the day is over, my dears. " * 8
    check = checked(stocked, f"{chatter}{FERRY} We must all pray for them and for their poor parents tonight.")
    assert ([one.claim for one in check.fact_checks], check.verdict) == ([FERRY], "fake")


def test_a_page_is_known_by_its_address_whatever_its_words(stocked):
    urls = "http://www.clips.example/v?id=7&utm_source=chat", "https://clips.example/v?id=8"
    same, other = (stocked.finish(url=url, title="Look at this", text="Wow.", depth="screen") for url in urls)
    assert [(one.rating, one.matched_by) for one in same.fact_checks] == [("Miscaptioned", "address")]
    assert other.fact_checks == []


def copies_of(server, picture):
    return server.finish(kind="claim", title="This is today.", image=data_url(picture), depth="evidence").copies


def test_an_edited_picture_is_traced_to_its_earliest_source(stocked):
    edited = ImageOps.mirror(scene(1).crop((40, 30, 440, 330)))
    ImageDraw.Draw(edited).text((20, 250), "HAPPENING NOW", "white", font_size=30)
    copies = copies_of(stocked, edited)
    assert [one.date for one in copies] == [date(2018, 6, 1), date(2024, 1, 5)]
    assert copies[0].frames[0].source_thumbnail.startswith("data:image/jpeg")
    assert copies_of(stocked, scene(2)) == []


def test_a_frame_is_traced_to_its_moment_in_a_video(stocked):
    (copy,) = copies_of(stocked, scene("parade 4").resize((320, 240)))
    assert (copy.url, copy.frames[0].source_seconds) == (
        "https://archive.example/parade.mp4",
        pytest.approx(4, abs=0.6),
    )


def test_another_post_in_the_same_template_is_no_copy(stocked):
    assert [one.date for one in copies_of(stocked, post(POST).resize((600, 300)))] == [date(2020, 1, 1)]
    assert copies_of(stocked, post("All schools are shut until May,\nby order of the governor.")) == []
