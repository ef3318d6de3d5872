"""Claims whose evidence has to be found: in a library, by every route, and among documents on other things."""

import json
from datetime import date

import pytest
from support.almanac import DOCUMENTS, FALSE, TRUE
from support.product import Product
from support.reviews import FERRY, TAX, feed, review

UNRELATED = [
    {"url": f"https://{site}.example/news", "text": text}
    for site, text in {
        "garden": "Tomatoes ripen faster beside a warm wall ... water them in the morning.",
        "league": "The home side won 3-1, and did not concede until the last minute.",
        "money": "Claims that the bank has run out of cash are false, its chairman said.",
        "films": "The sequel opens in March and is twenty minutes longer than the first film.",
        "weather": "It will not rain on Tuesday.",
    }.items()
]


@pytest.fixture(scope="module")
def almanac(tmp_path_factory):
    file = tmp_path_factory.mktemp("almanac") / "almanac.json"
    file.write_text(json.dumps(DOCUMENTS))
    return file


@pytest.fixture(scope="module")
def stocked(models, almanac):
    with Product(almanac.parent / "home", models) as product:
        assert product.run("library", "add", almanac).returncode == 0
        yield product.serve()


def checked(server, claim, **fields):
    return server.finish(kind="claim", title=claim, depth="evidence", **fields)


@pytest.mark.parametrize(("claim", "verdict"), [*((one, "real") for one in TRUE), *((one, "fake") for one in FALSE)])
def test_a_plain_claim_is_settled_from_a_library(stocked, claim, verdict):
    check = checked(stocked, claim)
    assert check.verdict == verdict, check.justification
    assert all(any(cited.quote in one["text"] for one in DOCUMENTS) for cited in check.citations)


@pytest.mark.parametrize("claim", ["Velmoria exports copper.", "Lunda is the capital of Maravia."])
def test_what_the_library_does_not_hold_stays_open(stocked, claim):
    assert checked(stocked, claim).verdict == "uncertain"


@pytest.mark.parametrize("claim", [TRUE[0], TRUE[6], FALSE[3], FALSE[8], "Ines Calloway plays the cello."])
def test_every_route_gives_the_same_verdict(stocked, server, claim):
    sent = {"evidence": DOCUMENTS, "depth": "evidence"}
    results = [
        checked(stocked, claim),
        checked(server, claim, evidence=DOCUMENTS),
        server.finish(text=claim, **sent),
        server.finish(title="Notes", text="Some words. " * 40, claim=claim, **sent),
        *server.finish(text=claim, every_claim=True, **sent).sentences,
        *server.finish(text=claim, every_claim=True, own_evidence_only=True, **sent).sentences,
    ]
    assert len(results) == 6 and len({one.verdict for one in results}) == 1
    assert len({one.confidence for one in results[1:]}) == 1


@pytest.mark.parametrize("claim", [TRUE[0], FALSE[6]])
def test_unrelated_documents_change_nothing(server, claim):
    alone, among_others = (checked(server, claim, evidence=[*more, *DOCUMENTS]) for more in ([], UNRELATED))
    assert (among_others.verdict, among_others.justification) == (alone.verdict, alone.justification)
    assert alone.verdict != "uncertain" and among_others.confidence == pytest.approx(alone.confidence, abs=1)


def test_unrelated_fact_checks_change_nothing(stocked, product, almanac, tmp_path):
    rumours = [FERRY, TAX, *(f"A photograph shows {n} whales in Ostrava, the capital of Velmoria." for n in range(80))]
    reviews = [review(one, "False", f"https://facts.example/{at}") for at, one in enumerate(rumours)]
    (tmp_path / "feed.json").write_text(json.dumps(feed(*reviews)))
    assert product.run("library", "add", almanac, tmp_path / "feed.json").returncode == 0
    claims = TRUE[0], FALSE[0], "Velmoria exports copper."
    for claim, check in zip(claims, product.json_lines("check", "--depth=evidence", *claims), strict=True):
        alone = checked(stocked, claim)
        assert check["verdict"] == alone.verdict
        assert [item["quote"] for item in check["evidence"]["items"]] == [item.quote for item in alone.evidence.items]


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("Is Ostrava the capital of Velmoria?", "yes"),
        ("Did Velmoria win its independence from Portugal?", "no"),
        ("my colleague says Taldor is landlocked, is that right?", "yes"),
        ("My aunt told me that Ines Calloway was born in Madrid. Is that true?", "no"),
        ("Does Velmoria export copper?", None),
    ],
)
def test_a_question_is_answered_yes_or_no(stocked, asked, answer):
    check = checked(stocked, asked)
    assert (check.answer, check.claim.form) == (answer, "yes_no")
    assert check.justification.startswith(("Yes. ", "No. ")) == bool(answer)


def test_an_open_question_gets_its_passage_and_no_verdict(stocked):
    check = checked(stocked, "What is the capital of Taldor?")
    assert (check.verdict, check.answer, check.evidence.rule) == ("uncertain", None, "open_question")
    assert check.citations[0].quote == "Capital: Brenn" and not check.warnings


@pytest.mark.parametrize(
    ("post", "verdict", "named"),
    [
        (f"{TRUE[0]} {TRUE[1]}", "real", ""),
        (f"Hello all! {TRUE[6]} She was born in Madrid.", "fake", "Ines Calloway was born in Madrid."),
        (f"{TRUE[0]} Velmoria exports copper.", "uncertain", "Velmoria exports copper."),
    ],
)
def test_a_post_is_weighed_claim_by_claim(stocked, post, verdict, named):
    check = stocked.finish(text=post, depth="evidence")
    assert (check.verdict, check.coverage.checked) == (verdict, 2) and named in check.justification


def test_a_post_that_takes_a_claim_back_is_not_accused_of_it(stocked):
    assert checked(stocked, f"{FALSE[6]} Not true!").verdict != "fake"


def test_a_contradicted_sentence_is_not_hidden_under_a_tick_for_the_headline(stocked):
    body = " ".join([TRUE[1], TRUE[2], TRUE[3], "The weather there is often grey and people like it so." * 3, FALSE[7]])
    check = stocked.finish(title=TRUE[0], text=body, depth="evidence")
    assert (check.evidence.verdict, check.verdict) == ("real", "uncertain")
    assert FALSE[7] in check.justification and [one.code for one in check.warnings] == ["claim_contradicted"]


def test_who_holds_an_office_goes_by_the_date_of_the_claim_or_of_its_page(server):
    evidence = [
        {"date": "2018-05-02", "text": "Oxlode has a new mayor, Ada Quill."},
        {"date": "2025-05-02", "text": "Ada Quill is no longer the mayor of Oxlode. Tom Reed has taken her place."},
    ]
    claim = "Ada Quill is the mayor of Oxlode"
    now, then = (checked(server, claim, evidence=evidence, made_on=day) for day in (None, "1 March 2019"))
    assert (now.verdict, now.evidence.as_of) == ("fake", date(2025, 5, 2))
    assert (then.verdict, then.evidence.as_of) == ("real", date(2018, 5, 2))
    head = f'<head><title>{claim}</title><meta property="article:published_time" content="2019-03-01"></head>'
    body = f"<article><h1>{claim}</h1><p>{'People in the town seem to like her, and say so often. ' * 9}</p></article>"
    page = server.finish(html=f"<html>{head}<body>{body}</body></html>", evidence=evidence, depth="evidence")
    assert (page.claim.made_on, page.evidence.verdict) == (date(2019, 3, 1), "real")


def test_eval_takes_a_library_and_gives_the_four_shares(product, almanac, tmp_path):
    rows = [("real", TRUE[0]), ("real", FALSE[0]), ("fake", FALSE[6]), ("fake", "Velmoria exports copper.")]
    lines = [json.dumps({"label": label, "title": claim}) for label, claim in rows]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    (report,) = product.json_lines("eval", tmp_path / "rows.jsonl", "--library", almanac)
    shares = [report[name]["value"] for name in ("real_coverage", "fake_coverage", "false_alarms", "false_ticks")]
    assert shares == [0.5, 0.5, 0.5, 0]
    assert almanac.name not in product.run("library", "list").stdout
