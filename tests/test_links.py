"""Claims that take two documents, which a name links."""

import json

import pytest
from msgspec.structs import replace
from support.records import item

from factlight_server.models.names import Name
from factlight_server.stages.evidence.read.links import Link, together
from factlight_server.stages.panel.leads import leads_for

CLAIM = "The founder of Skerry Mills was born in Oslo."
FIRST = replace(item("silent", quote="Skerry Mills was founded by Anna Berg."), title="Skerry Mills")


def names_in(text):
    return [Name(name, "PER") for name in ("Skerry Mills", "Anna Berg", "Oslo") if name in text]


def test_the_personas_seek_the_linking_name_the_open_part_and_the_origin():
    link, part, origin = leads_for(CLAIM, [FIRST], names_in)
    assert link.link == Link(FIRST, "Anna Berg") and link.query.startswith("Anna Berg") and "oslo" in link.query
    assert "oslo" in part.query and "Anna" not in part.query and part.link is None
    assert CLAIM in origin.query


@pytest.mark.parametrize("first", [replace(FIRST, trust="open"), item("silent", quote="Anna Berg founded a bakery.")])
def test_only_a_trusted_passage_on_the_subject_gives_a_link(first):
    assert not any(lead.link for lead in leads_for(CLAIM, [first], names_in))


@pytest.mark.parametrize(
    ("title", "quote", "trust", "is_read"),
    [
        ("Anna Berg", "She was born in Oslo.", "trusted", True),
        ("Millers of the north", "Anna Berg was born in Oslo.", "trusted", True),
        ("Anna Berg", "She was born in Oslo.", "open", False),
        ("Tom Berg", "Berg was born in Oslo.", "trusted", False),
    ],
)
def test_the_second_document_must_be_trusted_and_about_that_name(title, quote, trust, is_read):
    second = replace(item("silent", number=2, quote=quote), title=title, trust=trust)
    assert bool(together(Link(FIRST, "Anna Berg"), second)) == is_read


def test_the_panel_settles_what_no_single_page_does(product, small_llm, tmp_path):
    pages = {
        "Skerry Mills": FIRST.quote,
        "Anna Berg": "Anna Berg was born in 1902.",
        "Tom Hale": "He was born in 1911.",
    }
    file = tmp_path / "pages.jsonl"
    file.write_text("\n".join(json.dumps({"title": title, "text": text}) for title, text in pages.items()))
    assert product.run("library", "add", file).returncode == 0
    claims = tmp_path / "claims.jsonl"
    claims.write_text(
        "\n".join(
            json.dumps({"kind": "claim", "title": f"The founder of Skerry Mills was born in {year}."})
            for year in (1902, 1911)
        )
    )
    alone = product.json_lines("check", claims, "--depth=evidence")
    assert [one["verdict"] for one in alone] == ["uncertain"] * 2
    linked = product.json_lines("check", claims, "--depth=panel", llm="local")
    assert [one["verdict"] for one in linked] == ["real", "fake"]
    assert all("Anna Berg" in one["justification"] for one in linked)
