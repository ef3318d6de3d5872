"""What the real models make of near misses."""

import pytest
from msgspec.structs import replace
from support.records import decided

from factlight import Claim
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import SideBySide
from factlight_server.models.catalog import ENCODER, NAMES, RANKER, STANCE
from factlight_server.models.session import TextModel
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import source_of
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.cut.passages import cut, slices
from factlight_server.stages.evidence.decide.explanation import explain
from factlight_server.stages.evidence.gather.independence import independent_of
from factlight_server.stages.evidence.gather.trust import trust_in
from factlight_server.stages.evidence.read.figures import compare
from factlight_server.stages.evidence.read.items import items_for
from factlight_server.stages.evidence.toolkit import english_toolkit

CLINIC = "The Ravensholt clinic will stay open at weekends, the health board decided on Friday."
FILLER = "The market sells vegetables, cheese and bread. Visitors can park behind the church. Dogs must be on a lead.\n"


@pytest.fixture(scope="module")
def served(built):
    return english_toolkit(
        *(TextModel(built(spec), threads=1) for spec in (RANKER, ENCODER, STANCE, NAMES)), SideBySide(2)
    )


def page(text, title=None, url=""):
    return Candidate(url, title, None, text, "caller")


def weighed(served, claim, *documents):
    stated = Claim(text=claim, origin="caller")
    found = items_for(stated, [(one, "en") for one in documents], served, source_of)
    return decided([replace(item, id=number) for number, item in enumerate(found, 1)], stated)


@pytest.mark.parametrize(
    ("claim", "text", "verdict", "code"),
    [
        ("The Ravensholt clinic will stay open at weekends.", CLINIC, "real", "supports"),
        ("The Ravensholt clinic will close at weekends.", CLINIC, "fake", "contradicts"),
        ("The Dornwick clinic will stay open at weekends.", CLINIC, "uncertain", "other_subject"),
        ("The Dornwick clinic will close at weekends.", CLINIC, "uncertain", "other_subject"),
        ("East Marden has a new school.", "West Marden has a new school.", "uncertain", "other_subject"),
        ("The UK banned the pesticide.", "Britain has banned the pesticide.", "real", "supports"),
        ("The WHO ended the alert.", "The World Health Organization has ended the alert.", "real", "supports"),
        ("Ines Calloway won the race.", "Calloway won the race by two lengths.", "real", "supports"),
        ("The Tarn dam cost $3 billion.", "The Tarn dam cost $3 million.", "fake", "other_figure"),
        ("The Tarn dam cost $3m.", "The Tarn dam cost 3,000,000 dollars.", "real", "supports"),
        ("The Tarn dam is 2 km long.", "The Tarn dam is 2,000 metres long.", "real", "supports"),
        ("About 9,000 fans saw the final.", "The final was seen by 8,957 fans.", "real", "supports"),
        ("Over 20 people were hurt.", "The crash killed 30 cattle, and 24 people were hurt.", "real", "supports"),
        ("Oxlode had 40 fires in 2019.", "Oxlode had 75 fires in 2023.", "uncertain", "other_time"),
        (
            "The Oxlode fair drew 900 people in 2019.",
            "The Oxlode fair drew 900 people in 2023.",
            "uncertain",
            "other_time",
        ),
        ("Bus fares in Oxlode have doubled.", "Bus fares in Oxlode stay the same.", "fake", "contradicts"),
        ("The mayor took a bribe.", "Posts on social media claim that the mayor took a bribe.", "uncertain", "hearsay"),
        ("The mayor took a bribe.", "Posts claim that the mayor took a bribe. That is false.", "fake", "debunks"),
        ("The zoo bought two lions and closed its cafe.", "The zoo has bought two lions.", "uncertain", "partial"),
        ("Six nurses caught pneumonia.", "Six nurses caught viral pneumonia.", "real", "supports"),
        ("The airline was fined.", "The airline was fined for misleading adverts.", "real", "supports"),
        ("The pilot ignored instructions.", "The pilot chose to ignore the tower's instructions.", "real", "supports"),
    ],
)
def test_near_misses(served, claim, text, verdict, code):
    evidence = weighed(served, claim, page(text))
    assert (evidence.verdict, evidence.items[0].reason.code) == (verdict, code)


def test_the_reason_gives_both_figures(served):
    evidence = weighed(served, "The pike weighed 315 pounds.", page("The pike weighed 31.5 lb.", "Club notice"))
    assert explain(evidence) == "One source contradicts the claim [1]. “Club notice” [1] gives 31.5 lb, not 315 pounds."


def test_a_title_names_the_subject(served):
    text = "It will be closed for repairs throughout August."
    claim = "The Ravensholt lido will be closed in August."
    verdicts = [weighed(served, claim, page(text, f"{town} lido")).verdict for town in ("Ravensholt", "Dornwick")]
    assert verdicts == ["real", "uncertain"]


def test_distant_sentences_are_read_together_and_each_is_a_slice_of_the_page(served):
    text = f"Ines Calloway was born in Lisbon.\n{FILLER * 20}In 1998, Calloway founded the Tarn Gallery.\n{FILLER * 20}"
    evidence = weighed(served, "Ines Calloway, born in Lisbon, founded the Tarn Gallery.", page(text))
    (item,) = evidence.items
    assert evidence.verdict == "real" and len(item.passages) > 1
    assert all(part in text for part in (item.quote, *item.passages))


def test_the_settling_sentence_is_the_one_shown(served):
    text = f"Many ask about the Ravensholt clinic and its weekend hours.\n{FILLER * 9}{CLINIC}\n{FILLER * 9}"
    assert CLINIC in explain(weighed(served, "The Ravensholt clinic will close at weekends.", page(text)))


def test_a_study_of_another_drug_takes_no_side(served):
    study = page("Among ventilated patients, tocilizumab was associated with lower mortality.")
    evidence = weighed(served, "Dexamethasone lowers mortality in ventilated patients.", study)
    assert (evidence.verdict, evidence.items[0].reason.code) == ("uncertain", "other_subject")


def test_a_mirror_with_other_text_is_no_support_but_a_debunk_that_quotes_it_all_counts(served):
    claim = "The Ravensholt clinic will close at weekends."
    story = Subject(title=claim, text=f"{claim} Staff were told in a letter, and patients will have to go to the city.")
    others = " ".join(f"Route {number} leaves from stand {number + 3} on the hour." for number in range(12))
    mirror = page(f"{story.title}\n{story.text}\n{others}")
    debunk = page(f"A post says: “{story.title} {story.text}” That is false. {CLINIC} {others}")
    verdicts = [weighed(served, claim, *independent_of(story, [one])).verdict for one in (mirror, debunk)]
    assert verdicts == ["uncertain", "fake"]


def test_names_are_found_whatever_opens_the_sentence(served):
    texts = ["Eating carrots improves night vision.", "Officials in New York met Ines Calloway of Unicef."]
    found = [[name.text for name in served.english_names(text)] for text in texts]
    assert found == [[], ["New York", "Ines Calloway", "Unicef"]]


def test_a_claim_is_restated_with_the_figure_for_the_same_thing():
    figures = compare("A third of the 12 boats sank.", "Of 40 crew, all lived. 33.3% of the 15 boats sank.")
    assert figures.restated() == "33.3% of the 12 boats sank."
    assert figures.restated(*figures.differing) == "33.3% of the 15 boats sank."


@pytest.mark.parametrize(
    ("rated", "rating", "stance"),
    [
        ("On Tuesday night the Harrowmere Bridge collapsed.", "False", "contradicts"),
        ("On Tuesday night the Harrowmere Bridge collapsed.", "Not true", "contradicts"),
        ("On Tuesday night the Harrowmere Bridge collapsed.", "Mostly True", "supports"),
        ("On Tuesday night the Harrowmere Bridge collapsed.", "Half true", "neutral"),
        ("The Harrowmere Bridge did not collapse on Tuesday night.", "False", None),
        ("A bomb made the Harrowmere Bridge collapse on Tuesday night.", "False", None),
    ],
)
def test_a_fact_check_counts_only_for_the_claim_that_it_rates(served, rated, rating, stance):
    check = Candidate("", None, None, f"Claim: {rated} Rating: {rating}", "caller", review=Review(rated, rating))
    found = weighed(served, "The Harrowmere Bridge collapsed on Tuesday night.", check).items
    assert [item.stance for item in found] == ([stance] if stance else [])


def test_a_page_about_a_neighbour_contradicts_nothing(served):
    text = f"Location: on the North Sea, between Belgium and Germany\n\nCapital: Amsterdam\n\n{FILLER * 4}"
    claims = "Brussels is the capital of Belgium.", "Rotterdam is the capital of the Netherlands."
    assert [weighed(served, claim, page(text, "Netherlands")).verdict for claim in claims] == ["uncertain", "fake"]


def test_a_passage_carries_its_heading_whom_it_means_and_what_takes_it_back():
    text = f"{FILLER * 4}The lido\nAnna Berg runs it. She is closing it in May. That is false.\n{FILLER}"
    passage = next(one for one in cut(text, "en") if text[slice(*one.sentence)].startswith("She"))
    assert slices(page(text), [passage]) == ["The lido\nAnna Berg runs it. She is closing it in May. That is false."]


@pytest.mark.parametrize(
    ("origin", "hosts", "text", "trust"),
    [
        ("caller", [""] * 9, CLINIC, "trusted"),
        ("caller", ["a.example", "b.example"], CLINIC, "trusted"),
        ("library", [f"{name}.example" for name in "abcdef"], CLINIC, "trusted"),
        ("tavily", ["en.wikipedia.org", "reuters.com"], CLINIC, "trusted"),
        ("tavily", ["a.example"], CLINIC, "open"),
        ("tavily", ["reuters.com"], f"... {CLINIC}", "open"),
        # The caller passes on a search.
        ("caller", [f"{name}.example" for name in "abcdef"], CLINIC, "open"),
        ("caller", ["a.example"], f"{CLINIC} ...", "open"),
        ("caller", ["facebook.com"], CLINIC, "low"),
    ],
)
def test_how_far_a_document_is_trusted(origin, hosts, text, trust):
    urls = [host and f"https://{host}/a" for host in hosts]
    found = [(Candidate(url, None, None, text, origin), source_of(url)) for url in urls]
    assert {*trust_in(found, own_evidence_only=False)} == {trust}
