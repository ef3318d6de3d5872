"""Tables as evidence, figures that are worked out, and drafts that pass only if all of them was checked."""

import json

import pytest

from factlight_server.models.catalog import RANKER
from factlight_server.models.session import TextModel

BRANCHES = """All figures in £ thousands

| Branch | Sales 2024 | Sales 2025 | Staff (people) |
|---|---|---|---|
| Harbour | 120 | 245 | 14 |
| Old Town | 280 | 140 | 22 |
| Station | 95 | 99 | 9 |
| Total | 495 | 484 | 45 |"""
NEWS = """Unemployment in Tolby went from 4% in 2024 to 6% in 2025.
The bank cut its rate from 3.5% to 3.25%.
Rents in Averley rose by 3%.
Bus use in Averley rose to 40%.
Growth in Lindow was –1.2% last year.
The Corrin tunnel is 850 metres long.
The Oxlode tunnel runs for 1.2 km.
The flood damaged 40 homes in Tolby.
The Lindow weir is safe.
The council meets on Mondays.
Engineers now find that the Lindow weir is not safe.
Correction: the flood damaged 14 homes, not 40."""
LEAFLET = """Velmora treats hay fever in adults. The usual dose is one tablet a day.
It is not suitable for children under 12.

Velmora can make you drowsy, so do not drive after taking it. It was approved in Norway in 2019 after a long trial.

The maker is Halden Pharma, which is based in Bergen. A pack costs 9 euros. Halden Pharma employs 240 people."""


@pytest.mark.parametrize(
    ("source", "claim", "verdict"),
    [
        (BRANCHES, "Harbour's sales were £245,000 in 2025.", "real"),
        (BRANCHES, "Harbour's sales were £120,000 in 2025.", "fake"),
        (BRANCHES, "Harbour's sales were £245 in 2025.", "fake"),
        (BRANCHES, "Riverside has 14 staff.", "uncertain"),
        (BRANCHES, "Sales at Harbour doubled in 2025.", "real"),
        (BRANCHES, "Old Town's sales rose in 2025.", "fake"),
        (BRANCHES, "Old Town has 8 more staff than Harbour.", "real"),
        (BRANCHES, "Harbour had the highest sales in 2025.", "real"),
        (BRANCHES, "Harbour had the highest sales in 2024.", "fake"),
        (NEWS, "Unemployment in Tolby rose by 2 percentage points.", "real"),
        (NEWS, "Unemployment in Tolby rose by 50%.", "real"),
        (NEWS, "Unemployment in Tolby doubled.", "fake"),
        (NEWS, "The bank cut its rate by 25 basis points.", "real"),
        (NEWS, "Rents in Averley rose by 3 percentage points.", "uncertain"),
        (NEWS, "Bus use in Averley rose by 40%.", "uncertain"),
        (NEWS, "Growth in Lindow was 1.2% last year.", "fake"),
        (NEWS, "The Corrin tunnel is longer than the Oxlode tunnel.", "fake"),
        (NEWS, "The flood damaged 40 homes in Tolby.", "fake"),
        (NEWS, "The Lindow weir is safe.", "uncertain"),
    ],
    ids=lambda value: value if len(value) < 80 else "",
)
def test_a_claim_is_held_to_its_own_figures(server, source, claim, verdict):
    check = server.finish(kind="claim", title=claim, depth="evidence", evidence=[{"text": source}])
    assert check.verdict == verdict, check.justification
    assert all(cited.quote in source for cited in check.citations)


def test_all_of_a_long_document_is_searched(server):
    text = "".join(f"Item {number} was noted by the committee.\n\n" for number in range(5000)) + "The weir is not safe."
    check = server.finish(kind="claim", title="The weir is safe.", depth="evidence", evidence=[{"text": text}])
    assert check.verdict == "fake"


def test_pages_and_a_table_in_the_library_are_compared_and_both_figures_shown(product, tmp_path):
    lands = {
        "Velmoria": ("Africa", 900),
        "Maravia": ("Africa", 400),
        "Tessaly": ("Africa", 70),
        "Orland": ("Asia", 2000),
    }
    about = (
        "Background: The country has a long history.\n\nLocation: {}\n\nArea, total: {} sq km\n\nNote: "
        + "It is dry. " * 30
    )
    (tmp_path / "lands.json").write_text(
        json.dumps([{"title": name, "text": about.format(*lands[name])} for name in lands])
    )
    (tmp_path / "ages.csv").write_text("Country,Life expectancy (years)\nVelmoria,71\nMaravia,78.5\nOrland,66\n")
    assert product.run("library", "add", tmp_path / "lands.json", tmp_path / "ages.csv").returncode == 0
    claims = {
        "Maravia is bigger than Velmoria.": "fake",
        "Velmoria is the largest country in Africa.": "real",
        "Velmoria is the largest country in the world.": "fake",
        "Tessaly is the largest island in Africa.": "uncertain",
        "People live longer in Maravia than in Orland.": "real",
    }
    checks = product.json_lines("check", "--depth=evidence", *claims)
    assert [check["verdict"] for check in checks] == list(claims.values())
    assert "400 sq km for Maravia, and 900 sq km for Velmoria" in checks[0]["justification"]
    assert checks[-1]["citations"][0]["place"] == "row “Maravia”, column “Life expectancy”"


def drafted(server, text, **fields):
    return server.finish(text=text, evidence=[{"text": LEAFLET}], every_claim=True, own_evidence_only=True, **fields)


@pytest.mark.parametrize(
    "sentence",
    [
        "Wash it down with grapefruit juice.",
        "No need to worry about driving.",
        "The price will probably come down soon.",
        "I think it is a scandal that the maker hid the results.",
        "It is made by Halden Pharma, which employs 640 people.",
        "El fabricante ha retirado todas las cajas de las farmacias del país.",
    ],
)
def test_a_draft_is_held_for_any_sentence_that_could_be_wrong(server, sentence):
    opening = "Velmora treats hay fever in adults. The usual dose is one tablet a day. " * 2
    assert drafted(server, opening + sentence).verdict != "real"


def test_an_llms_answer_passes_with_its_markdown_and_names_what_was_skipped(server):
    answer = """Great question!

**Velmora** is a treatment for *hay fever* [1].

- **Dose:** one tablet a day.【4:0†source】
- Velmora was approved in Norway in 2019, and Halden Pharma employs 240 people [1][2].

I hope this helps!"""
    check = drafted(server, answer)
    assert (check.verdict, check.coverage.claims) == ("real", 3), check.justification
    assert check.justification.endswith("Not checked: “Great question!”, “I hope this helps!”.")
    assert all(answer[one.start :].startswith(one.text) for one in check.sentences)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("Is Velmora suitable for children under 12?", "No.", "real"),
        ("Is Velmora suitable for children under 12?", "Yes, it is.", "fake"),
        ("How much does a pack of Velmora cost?", "12 euros.", "fake"),
    ],
)
def test_a_short_answer_is_checked_with_its_question(server, question, answer, verdict):
    assert drafted(server, answer, question=question).verdict == verdict


def test_what_a_key_has_had_read_is_not_read_again(built, monkeypatch):
    model, runs = TextModel(built(RANKER), threads=1), []
    monkeypatch.setattr(model, "run_ids", lambda *ids: runs.append(ids) or [0.0])
    for owner, claim in [("ada", "One."), ("ada", "One."), ("ada", "Two."), ("bo", "One.")]:
        model.remembering_for(owner).run(claim, "A source.")
    assert len(runs) == 3
