"""Whole checks with the real models, the library and the fake sources."""

import base64
import io
import json
import random

import pytest
from PIL import Image, ImageDraw, ImageFilter
from support.fake_sources import CLAIM, FORBIDDEN
from support.loopback import Reply
from support.product import Product, example

from factlight import InvalidRequest
from factlight_server.models.catalog import STANCE
from factlight_server.models.session import TextModel
from factlight_server.models.stance import stance_of


@pytest.fixture(scope="module")
def online(models, tmp_path_factory, _fake_sources):
    with Product(tmp_path_factory.mktemp("home"), models) as product:
        yield product.serve(**_fake_sources.settings)


@pytest.fixture(scope="module")
def nli(built):
    return TextModel(built(STANCE))


def photo(seed):
    noise = Image.frombytes("RGB", (16, 12), random.Random(seed).randbytes(576))
    return noise.resize((640, 480)).filter(ImageFilter.GaussianBlur(6))


def data_url(picture, form="JPEG"):
    file = io.BytesIO()
    picture.save(file, form)
    return f"data:image/{form.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"


def test_a_claim_is_settled_from_the_web(online, sources):
    check = online.finish(kind="claim", title=CLAIM)
    assert (check.verdict, check.evidence.rule, check.warnings) == ("fake", "strong_contradiction", [])
    assert "https://fullfact.org/bridge" in [citation.url for citation in check.citations]
    assert {triple.origin for triple in check.evidence.triples} == {"wikidata", "dbpedia", "google_graph"}


def test_failed_sources_are_named_and_the_result_is_not_reused(online, sources):
    sources.fault = lambda _: Reply(status=500)
    first, second = (online.finish(kind="claim", title="The Skerry Ferry sank on Monday.") for _ in range(2))
    assert (first.verdict, first.evidence.rule) == ("uncertain", "search_failed") and first.id != second.id
    assert all(name in first.warnings[0].message for name in ("Wikipedia", "Wikidata", "Tavily", "Brave", "SearXNG"))


def test_a_private_check_reaches_no_outside_source(online, sources):
    story = example("bridge", private=True, depth="evidence", image=data_url(photo(1)))
    assert online.finish(**story).verdict == "fake"
    with pytest.raises(InvalidRequest, match="private"):
        online.finish(url=sources.site.url, private=True)
    assert sources.asked == []


def test_an_image_is_described_and_dated_by_its_copies(online, sources):
    sources.page = (
        '<html><head><meta property="article:published_time" content="2019-11-08"></head><p>Floods.</p></html>'
    )
    image = online.finish(kind="claim", title="Water covers the town today.", image=data_url(photo(2))).image
    assert (image.entities, str(image.earliest)) == (["bridge", "Flood"], "2019-11-08")
    assert [match.title for match in image.matches] == ["Old flood"] and "2019-11-08" in image.summary


def test_with_no_key_an_images_text_is_the_claim_and_its_copies_are_found_in_the_library(product, tmp_path):
    folder = tmp_path / "library"
    folder.mkdir()
    photo(3).save(tmp_path / "flood.png")
    photo(4).save(folder / "other.jpg")
    (folder / "photos.csv").write_text(
        "image,url,date,text\n../flood.png,https://a.example/f,8 Nov 2019,The 2019 flood."
    )
    (folder / "bridge.json").write_text(json.dumps(example("bridge")["evidence"]))
    assert product.run("library", "add", folder).returncode == 0

    photo(3).resize((400, 300)).save(tmp_path / "copy.jpg", quality=50)
    meme = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(meme).text((20, 30), "The Harrowmere bridge collapsed\non Tuesday night", "black", font_size=50)
    meme.save(tmp_path / "meme.png")
    copy, written = product.json_lines("check", "--depth=evidence", tmp_path / "copy.jpg", tmp_path / "meme.png")
    assert [(match["url"], match["date"]) for match in copy["image"]["matches"]] == [
        ("https://a.example/f", "2019-11-08")
    ]
    assert (copy["verdict"], copy["claim"]) == ("uncertain", None)
    assert (written["claim"]["origin"], written["verdict"], written["image"]["matches"]) == ("image", "fake", [])


@pytest.mark.parametrize(
    ("image", "cause"),
    [("data:image/png;base64,AAAA", "not a JPEG"), (data_url(Image.new("1", (9000, 9000)), "PNG"), "million pixels")],
    ids=["garbage", "bomb"],
)
def test_an_unusable_image_is_refused(server, image, cause):
    with pytest.raises(InvalidRequest, match=cause):
        server.client.check(title="A picture", image=image)


def test_the_library_reads_fact_checks_and_finds_by_meaning(product, tmp_path):
    review = {
        "@type": "ClaimReview",
        "url": "https://snopes.com/b",
        "claimReviewed": CLAIM,
        "datePublished": "2026-03-04",
    }
    feed = {"dataFeedElement": [{"item": [review | {"reviewRating": {"alternateName": "Pants on Fire!"}}]}]}
    (tmp_path / "feed.json").write_text(json.dumps(feed))
    (tmp_path / "note.txt").write_text("Physicians earn more than attorneys.")
    assert product.run("library", "add", tmp_path / "feed.json", tmp_path / "note.txt").returncode == 0
    rated, reworded = product.json_lines("check", "--depth=evidence", CLAIM, "Doctors get higher pay than lawyers.")
    assert (rated["verdict"], rated["citations"][0]["url"]) == ("fake", "https://snopes.com/b")
    assert [item["quote"] for item in reworded["evidence"]["items"]] == ["Physicians earn more than attorneys."]


@pytest.mark.parametrize(
    ("passage", "side"),
    [
        ("Mayor Ada Quill opened 12 schools in 2021, the town's yearbook shows.", "for"),
        ("Mayor Ada Quill opened 12 schools in 2021. Her rivals dismiss that as a waste of money.", "for"),
        ("Mayor Ada Quill opened three schools in 2021, the town's yearbook shows.", "against"),
        ("A leaflet boasts that Mayor Ada Quill opened 12 schools in 2021. We checked, and she did not.", "against"),
        ("People online keep saying that Mayor Ada Quill opened 12 schools in 2021.", "not for"),
        ("Mayor Ada Quill opened 12 schools in 2009, the town's yearbook shows.", "not for"),
        ("Mayor Tom Reed opened 12 schools in 2021, the town's yearbook shows.", "not for"),
    ],
)
def test_the_stance_of_hard_cases(nli, passage, side):
    stance = stance_of(nli, passage=passage, claim="Mayor Ada Quill opened 12 schools in 2021.")
    assert (stance.p_supports > 0.5) == (side == "for")
    assert side != "against" or stance.p_contradicts > 0.5


def test_a_denial_by_the_accused_does_not_make_the_report_false(server, llm):
    report = [{"text": "Mayor Ada Quill was arrested for bribery on Monday. She denies the charges."}]
    check = server.finish(
        kind="claim", title="Mayor Ada Quill was arrested for bribery.", evidence=report, depth="evidence"
    )
    assert check.verdict == "real"


def test_syndicated_copies_count_once(server, llm):
    wire = "The Harrowmere Bridge did not collapse on Tuesday night, the county's engineers said after an inspection."
    copies = [
        {"url": f"https://paper{n}.example/wire", "text": f"{lead}{wire}"} for n, lead in enumerate(["", "(AP) "])
    ]
    assert len(server.finish(kind="claim", title=CLAIM, evidence=copies, depth="evidence").evidence.items) == 1


def test_a_long_article_is_checked_on_its_main_claims_and_a_false_one_withholds_the_tick(server, llm):
    filler = "People walked along the river and they talked about the weather for a while. " * 20
    ferry = example("ferry")
    text = f"The Harrowmere Bridge collapsed on Tuesday night, 3 March.\n\n{filler}"
    evidence = ferry["evidence"] + example("bridge")["evidence"]
    check = server.finish(title=ferry["title"], text=text, evidence=evidence, depth="evidence")
    assert [check.evidence.verdict, *(other.evidence.verdict for other in check.other_claims)] == ["real", "fake"]
    assert (check.verdict, check.warnings[-1].code) == ("uncertain", "claim_contradicted")
    ids = [item.id for weighed in (check, *check.other_claims) for item in weighed.evidence.items]
    assert ids == list(range(1, len(ids) + 1))


def test_doctor_tries_each_part_and_says_how_to_mend_it(video_models, small_llm, product, sources, llm):
    well = product.run("doctor", llm=llm.url, **sources.settings)
    assert well.returncode == 0 and well.stdout.count("ok ") == 20, well.stdout
    sources.fault = lambda asked: FORBIDDEN if asked.path.endswith(("/search", ":search")) else None
    ill = product.run("doctor", **sources.settings)
    assert ill.returncode == 1 and "search.formats" in ill.stdout and "FACTLIGHT_BRAVE_KEY" in ill.stdout
