"""Texts checked sentence by sentence, and persuasion marked with no LLM."""

import json

import pytest

from factlight import InvalidRequest

SOURCE = {
    "title": "Minutes",
    "text": "Anna Berg has run the Skerry mill since 2011. Berg was born in Oslo in 1970. "
    "The mill employs 42 people. Tom Hale opened the new kiln on Tuesday. The kiln weighs 14 tonnes.",
}
OWN = {"every_claim": True, "own_evidence_only": True, "evidence": [SOURCE]}


def verdicts(check):
    return [sentence.verdict for sentence in check.sentences]


def test_each_sentence_of_a_draft_has_its_own_result(server, llm):
    text = (
        "\n Hello everyone! The Skerry mill is run by Anna Berg. She was born in 1970.\n\n"
        "The mill has a staff of 420. Peter Lund opened the new kiln on Tuesday. The mill exports flour to Japan. "
        "I think it looks lovely. Who would not want to work there?"
    )
    check = server.finish(text=text, **OWN)
    assert verdicts(check) == [None, "real", "real", "fake", "fake", "uncertain", None, None]
    assert all(text.startswith(one.text, one.start) for one in check.sentences)
    assert [one.paragraph for one in check.sentences] == [0] * 3 + [1] * 5
    assert [one.reason.code for one in check.sentences if not one.verdict] == ["greeting", "opinion", "question"]
    assert check.sentences[2].claim == "Anna Berg was born in 1970."
    assert "gives 42, not 420" in check.sentences[3].reason.message
    assert "gives Tom Hale, not Peter Lund" in check.sentences[4].reason.message
    assert all(cited.quote in SOURCE["text"] for one in check.sentences for cited in one.citations)
    assert all(one.citations for one in check.sentences if one.verdict in ("real", "fake"))
    assert (check.verdict, check.coverage.checked, llm.prompts) == ("fake", 5, [])


def test_a_tick_needs_every_claim_and_the_headline(server):
    text = "The mill employs 42 people. The kiln weighs 14 tonnes."
    assert server.finish(title="Anna Berg runs the Skerry mill", text=text, **OWN).verdict == "real"
    assert server.finish(title="Skerry mill wins an export prize", text=text, **OWN).verdict == "uncertain"


def test_results_come_one_by_one_and_no_verdict_before_the_last(server):
    text = " ".join(f"The mill made {number} sacks of flour in week {number}." for number in range(2, 62))
    states = list(server.client.stream(server.client.check(text=text, refresh=True, **OWN)))
    partial = [state for state in states if "uncertain" in verdicts(state) and None in verdicts(state)]
    assert partial and all(state.sentences[-1].reason.code == "waiting" for state in partial)
    assert verdicts(states[-1]) == ["uncertain"] * 60


@pytest.mark.parametrize(
    ("draft", "source", "allowed"),
    [
        ("The kiln weighs 14 tonnes.", "The kiln weighs 14 tonnes. That is false.", {"fake", "uncertain"}),
        ("The kiln weighs 14,000 kg.", "The kiln weighs 14 tonnes.", {"real"}),
        (
            "Tom Hale voted against the plan.",
            "Ann Lee voted against the plan. Tom Hale also cast his vote against the plan.",
            {"real", "uncertain"},
        ),
        ("The kiln burned more than 90 logs.", "The kiln burned more than 40 logs.", {"uncertain"}),
        ("The kiln holds 10⁶ bricks.", "The kiln holds 106 bricks.", {"fake"}),
        ("The mill sells flour in Britain.", "The mill sells flour in the UK.", {"real"}),
        ("The mill sells flour in Austria.", "The mill sells flour in Australia.", {"uncertain"}),
        ("The vote was 34 in favour and 1 against.", "The plan passed by 21 votes to 14.", {"fake"}),
    ],
)
def test_like_words_are_not_taken_for_like_facts(server, draft, source, allowed):
    assert verdicts(server.finish(text=draft, **OWN | {"evidence": [{"text": source}]}))[0] in allowed


def test_own_evidence_leaves_the_library_out(product, tmp_path):
    (file := tmp_path / "mill.txt").write_text("The Skerry mill exports flour to Japan.")
    assert product.run("library", "add", str(file)).returncode == 0
    server, asked = product.serve(llm="off"), {"text": "The Skerry mill exports flour to Japan every year."}
    origins = [
        {item.origin for item in server.finish(**asked, evidence=[SOURCE], own_evidence_only=own).evidence.items}
        for own in (False, True)
    ]
    assert "library" in origins[0] and origins[1] == {"caller"}

    text = "The corrupt traitors on the council have betrayed us with this disgusting, shameful deal."
    marked = server.finish(text=f" The vote was on Monday. {text}", persuasion=True, depth="screen")
    assert marked.persuasion.spans and marked.persuasion.index > 0 and not marked.panel
    assert all(span.quote == text[span.start - 25 :][: len(span.quote)] for span in marked.persuasion.spans)
    assert server.finish(text=SOURCE["text"], persuasion=True, depth="screen").persuasion.spans == []


def test_a_plain_check_says_how_much_it_covers(server):
    text = f"{SOURCE['text']} The roof was mended in May. A second kiln will cost 90,000 pounds."
    check = server.finish(title="Skerry mill opens a new kiln", text=text, depth="evidence")
    assert (check.coverage.checked, check.sentences) == (3, []) and check.coverage.claims >= 6
    assert check.justification.count(f"This covers 3 of the {check.coverage.claims} claims") == 1


@pytest.mark.parametrize("every_claim", [False, True])
def test_a_text_without_claims_is_told_so(server, every_claim):
    check = server.finish(text="Good morning, friends! How was your weekend?", every_claim=every_claim)
    assert [warning.code for warning in check.warnings] == ["nothing_to_check"]
    assert (check.verdict, check.claim, check.justification) == ("uncertain", None, check.warnings[0].message)


def test_options_that_cannot_work_are_refused(server):
    with pytest.raises(InvalidRequest, match="none was sent"):
        server.client.check(text="The mill is old.", own_evidence_only=True)
    with pytest.raises(InvalidRequest, match="depth `screen`"):
        server.client.check(text="The mill is old.", every_claim=True, depth="screen")


def test_a_page_on_things_in_general_counts_but_not_one_on_another_town(product, tmp_path):
    pages = ["The vaccine against measles is given in two doses.", "In Oakford, the clinic is closed on Mondays."]
    file = tmp_path / "pages.jsonl"
    file.write_text("\n".join(json.dumps({"text": text}) for text in pages))
    assert product.run("library", "add", file).returncode == 0
    text = "Harrowmere opened a clinic in May. The clinic is closed on Mondays. "
    text += "The vaccine against measles is given in two doses."
    assert verdicts(product.serve().finish(text=text, every_claim=True)) == ["uncertain", "uncertain", "real"]
