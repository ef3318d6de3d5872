"""What the real models make of near misses."""

import pytest
from support.records import RULE

from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import ENCODER, NAMES, STANCE
from factlight_server.models.names import find_names
from factlight_server.models.session import TextModel
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import source_of
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.conclusion import conclude
from factlight_server.stages.evidence.explanation import explain
from factlight_server.stages.evidence.figures import compare
from factlight_server.stages.evidence.independence import independent_of
from factlight_server.stages.evidence.reading import EvidenceModels
from factlight_server.stages.evidence.weighing import weigh

CLINIC = "The Ravensholt clinic will stay open at weekends, the health board decided on Friday."
FILLER = "The market sells vegetables, cheese and bread. Visitors can park behind the church. Dogs must be on a lead.\n"


@pytest.fixture(scope="module")
def served(built):
    return EvidenceModels(*(TextModel(built(spec), threads=1) for spec in (ENCODER, NAMES, STANCE)))


def page(text, title=None, url=""):
    return Candidate(url, title, None, text, "caller")


def weighed(served, claim, *documents):
    return conclude(weigh(claim, documents, served, source_of), RULE)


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
    assert explain(evidence) == "One source contradicts the claim. “Club notice” [1] gives 31.5 lb, not 315 pounds."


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
    found = [[name.text for name in find_names(served.names, text)] for text in texts]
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
        ("The Harrowmere Bridge did not collapse on Tuesday night.", "False", "neutral"),
        ("A bomb made the Harrowmere Bridge collapse on Tuesday night.", "False", "neutral"),
    ],
)
def test_a_fact_check_counts_only_for_the_claim_that_it_rates(served, rated, rating, stance):
    check = Candidate("", None, None, f"Claim: {rated} Rating: {rating}", "caller", review=Review(rated, rating))
    (item,) = weighed(served, "The Harrowmere Bridge collapsed on Tuesday night.", check).items
    assert item.stance == stance
