import pytest
from msgspec.structs import replace
from support.records import RUNNING, decided, item, items

from factlight import Judgement, Panel, Quote
from factlight_export.judge_fitting import Judged, fit_judge
from factlight_server import notices
from factlight_server.models.catalog import LLM
from factlight_server.stages.evidence.decide.judge import ruling, with_judge
from factlight_server.stages.evidence.decide.judge_rule import read_judge_rule
from factlight_server.stages.method import Method
from factlight_server.stages.panel.context import within
from factlight_server.stages.panel.final_input import reading_of
from factlight_server.stages.panel.grounding import can_answer, grounded, has_amounts, split_outside

CONTRADICTED = decided(items("against", "against"))
CONTESTED = decided(items("against high", "against", "for"))
THIN = decided([item("against", "web", sure=0.81), item("silent", number=2)])


def judge(verdict, cited=(1,), sure=0.99, quotes=False):
    p_real, p_fake = (sure if verdict == side else (1 - sure) / 2 for side in ("real", "fake"))
    words = {"confidence": None, "justification": "It is open.", "accepted": False}
    words["quotes"] = [Quote(id=number, words="It is open.") for number in cited if quotes]
    return Judgement(verdict=verdict, citations=list(cited), p_real=p_real, p_fake=p_fake, **words)


@pytest.mark.parametrize(
    ("evidence", "judged", "cited", "bounded", "full"),
    [
        (CONTRADICTED, "fake", [1], "fake", "fake"),
        (CONTRADICTED, "real", [1], "fake", "real"),
        (CONTRADICTED, "real", [], "fake", "uncertain"),
        (CONTESTED, "real", [3], "uncertain", "real"),
        (CONTESTED, "uncertain", [3], "uncertain", "uncertain"),
        (CONTESTED, "uncertain", [], "fake", "uncertain"),
        (THIN, "fake", [1], "uncertain", "fake"),
        (THIN, "fake", [2], "uncertain", "fake"),
        (THIN, "real", [1], "uncertain", "real"),
        (THIN, "fake", [9], "uncertain", "uncertain"),
    ],
)
def test_how_far_a_judge_without_quotations_moves_a_verdict(evidence, judged, cited, bounded, full):
    assert ruling(evidence, judge(judged, cited), full=False) == bounded
    assert ruling(evidence, judge(judged, cited), full=True) == full


@pytest.mark.parametrize(
    ("described", "judged", "verdict"),
    [
        (["silent"], "real", "real"),
        (["silent web"], "fake", "fake"),
        (["for"], "fake", "fake"),
        (["silent", "against"], "real", "real"),
        (["silent high", "debunks"], "real", "real"),
        (["silent web", "for"], "fake", "real"),
        (["silent", "against high"], "real", "fake"),
        (["silent web", "debunks web", "debunks web"], "real", "fake"),
        (["silent web", "against low"], "real", "real"),
    ],
)
def test_quotations_settle_and_reverse_but_not_against_a_better_source(described, judged, verdict):
    assert ruling(decided(items(*described)), judge(judged, quotes=True), full=False) == verdict


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('It says "the bridge is open" [1].', 'It says "the bridge is open" [1].'),
        ("It is open [7].", "It is open."),
        ("The council's note doesn't agree.", "The council's note doesn't agree."),
        ('It says "the bridge is down".', None),
        ("See https://invented.example/proof", None),
    ],
)
def test_invented_quotes_links_and_citations_are_not_shown(written, shown):
    assert grounded(written, "The bridge collapsed.", [item("against")]) == shown


def test_a_name_or_number_that_the_judge_was_not_shown_is_outside_knowledge():
    said = "The bridge is open [1]. It was built in 1962. It is owned by Norrish Holdings."
    assert split_outside(said, "The bridge is open.") == (
        "The bridge is open [1].",
        "It was built in 1962. It is owned by Norrish Holdings.",
    )


@pytest.mark.parametrize("full", [False, True])
def test_persuasion_alone_makes_no_claim_fake(full):
    method = Method(full_authority=full)
    judges = [judge("fake", [2]), judge("fake", [1], quotes=True)]
    found = [with_judge(THIN, one, method, None, after_persuasion=True)[0] for one in judges]
    assert found == ["uncertain", "fake"]


@pytest.mark.parametrize(
    ("described", "judged", "verdict"),
    [
        (["silent", "silent"], judge("fake"), "fake"),
        (["silent", "silent"], judge("fake", cited=[]), "uncertain"),
        (["silent"], judge("uncertain"), "uncertain"),
        (["for"], judge("real"), "real"),
        (["for"], judge("fake"), "uncertain"),
        (["against"], judge("real"), "uncertain"),
        (["hearsay"], judge("real"), "uncertain"),
        (["partial"], judge("real"), "uncertain"),
        (["other_subject"], judge("real"), "uncertain"),
        (["other_subject"], judge("fake", sure=0.9), "uncertain"),
        (["silent low"], judge("fake"), "uncertain"),
        (["for high", "against high"], judge("fake", cited=[2]), "uncertain"),
    ],
)
def test_a_judge_that_has_always_been_right_still_needs_grounds(described, judged, verdict):
    cases = [Judged(side, "model", decided(items("silent")), judge(side)) for side in ("real", "fake")] * 50
    for side, stance, other in (("real", "for", "fake"), ("fake", "against", "real")):
        cases += [Judged(other, "model", decided(items(stance)), judge(other, cited=[]))] * 20
        cases += [Judged(side, "model", decided(items(stance)), judge(side))] * 20
    assert fit_judge(cases, 0.2, 0.2).decide(decided(items(*described)), judged)[0] == verdict


def test_no_judge_overrules_a_fact_check():
    rated = replace(item("debunks"), origin="library", reason=notices.RATED(claim="It fell.", rating="False"))
    found = with_judge(decided([rated]), judge("real"), Method(full_authority=True), None, after_persuasion=False)
    assert found[0] == "fake"


@pytest.mark.parametrize(("right", "verdict"), [(True, "fake"), (False, "uncertain")])
def test_a_judge_reverses_a_verdict_only_once_it_has_earned_that(right, verdict):
    ticked, unsettled = (decided(items(side)) for side in ("for", "silent"))
    cases = [Judged(side, "model", unsettled, judge(side)) for side in ("real", "fake")] * 50
    cases += [Judged("fake" if right or number else "real", "model", ticked, judge("fake")) for number in (0, 1, 1)] * 4
    assert fit_judge(cases, 0.2, 0.45).decide(ticked, judge("fake"))[0] == verdict


@pytest.mark.parametrize(
    ("question", "answer", "rests"),
    [
        ("When was Lincoln born?", "He was born in 1809.", True),
        ("When was Einstein born?", "He was born in 1809.", False),
        ("When was Lincoln born?", "He was born in 1879.", False),
        ("Where was he born?", "He was born in Ulm.", False),
    ],
)
def test_an_answer_rests_on_the_passage_that_it_cites(question, answer, rests):
    assert can_answer(item("silent", quote="Abraham Lincoln was born in 1809."), question, answer) == rests


@pytest.mark.parametrize(
    ("passage", "has_them"),
    [("The dam cost 40 million dollars.", True), ("The dam cost $25 million.", False), ("The dam was costly.", False)],
)
def test_the_built_in_judge_can_tick_only_by_a_passage_with_the_claims_amounts(passage, has_them):
    assert has_amounts(item("silent", quote=passage), "In 2019 the dam cost $40 million.") == has_them


def test_a_full_memory_keeps_something_of_every_note():
    notes = [f'Q: "Question {number}?" A: "{"word " * 60}"' for number in range(8)]
    kept = within(notes, 800)
    assert all(note.startswith(f'Q: "Question {at}?"') and note.endswith('…"') for at, note in enumerate(kept))
    assert len(kept) == 8 and sum(map(len, kept)) <= 816 and within(notes, 10_000) == notes


@pytest.mark.parametrize(
    ("judged", "leaning"),
    [
        (judge("real"), "true"),
        (judge("fake"), "false"),
        (replace(judge("fake"), p_real=None, p_fake=None), "false"),
        (replace(judge("uncertain"), p_real=None, p_fake=None), "doubtful"),
    ],
)
def test_the_final_classifier_reads_the_judges_leaning_and_reason(judged, leaning):
    panel = Panel(model="", exchanges=[], judge=judged)
    read = reading_of(replace(RUNNING, evidence=decided(items("against")), panel=panel), "").justification
    assert read.startswith(f"The judge finds it {leaning}. One source contradicts the claim. It is open.")


def test_the_shipped_rule_lets_the_built_in_judge_settle_but_never_take_back():
    rule = read_judge_rule(None)
    assert rule.model == LLM.base
    for side, other in (("for", "fake"), ("against", "real")):
        evidence = decided(items(side))
        assert rule.decide(evidence, judge(other)) == (evidence.verdict, evidence.confidence)
    searched = decided(items(*["silent web"] * 8))
    assert rule.decide(searched, judge("real"))[0] == "real"
    assert rule.decide(searched, judge("real", cited=[]))[0] == "uncertain"
    assert rule.decide(decided(items("silent")), judge("fake"))[0] == "uncertain"
