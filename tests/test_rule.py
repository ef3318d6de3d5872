"""The shipped rule, the paper's, their words, and the fitting."""

import random
from datetime import date

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from support.product import EXAMPLES
from support.records import RULE, decided, item, items

from factlight import Claim
from factlight_export.rule_fitting import Case, fit_article_bound, fit_rule
from factlight_server.errors import InvalidInput
from factlight_server.stages.evidence.decide.explanation import explain
from factlight_server.stages.evidence.decide.paper_rule import by_the_paper
from factlight_server.stages.evidence.decide.rule import by_rule, read_rule
from factlight_server.stages.evidence.decide.signals import signals


@pytest.mark.parametrize(
    ("described", "verdict", "case"),
    [
        ([], "uncertain", "no_evidence"),
        (["silent"], "uncertain", "thin"),
        (["hearsay"] * 5, "uncertain", "thin"),
        (["other_subject", "other_time"], "uncertain", "other_subject"),
        (["for"], "real", "support"),
        (["against"], "fake", "contradiction"),
        (["for high"], "real", "strong_support"),
        (["against high"], "fake", "strong_contradiction"),
        (["against high", "for", "for"], "fake", "strong_contradiction"),
        (["for high", "against", "against"], "real", "strong_support"),
        (["for high", "against high"], "uncertain", "conflict"),
        (["for", "against"], "uncertain", "conflict"),
        (["for low"], "uncertain", "weak_support"),
        (["against low"] * 3, "uncertain", "thin"),
        # The open web repeats hoaxes.
        (["for web"], "uncertain", "thin"),
        (["for web"] * 3, "real", "support"),
        (["debunks web", *["for web"] * 4], "fake", "contradiction"),
        (["against", *["for web"] * 4], "fake", "contradiction"),
    ],
)
def test_the_decision(described, verdict, case):
    assert by_rule(items(*described), RULE)[:2] == (verdict, case)


@pytest.mark.parametrize(
    ("described", "verdict", "case"),
    [
        (["against high", "for", "for", "for"], "fake", "strong_contradiction"),
        (["for high", "against", "against"], "real", "strong_support"),
        (["for high", "against high", "for"], "uncertain", "conflict"),
        (["for", "for", "against"], "real", "support"),
        (["for", "against"], "uncertain", "conflict"),
        (["against"], "uncertain", "thin"),
        (["for low", "for low"], "uncertain", "weak_support"),
    ],
)
def test_the_papers_decision(described, verdict, case):
    assert by_the_paper(items(*described))[:2] == (verdict, case)


@given(
    st.lists(
        st.builds(
            item,
            st.sampled_from(["for", "against", "silent", "hearsay"]),
            st.sampled_from(["high", "unknown", "web", "low"]),
            st.integers(1, 9),
            st.floats(0.5, 0.999),
        )
    )
)
def test_a_verdict_has_a_document_on_its_side_and_keeps_to_its_error_rate(found):
    evidence = decided(found)
    if evidence.verdict != "uncertain":
        side = "supports" if evidence.verdict == "real" else "contradicts"
        assert any(one.stance == side and one.source.rating != "low" for one in found)
        risk = max(RULE.curve(trust, evidence.verdict).error_rate for trust in ("trusted", "open"))
        assert evidence.confidence >= round(100 * (1 - risk))


@pytest.mark.parametrize(("side", "verdict"), [("for", "real"), ("against", "fake")])
def test_confidence_follows_the_evidence_and_a_leaning_is_no_verdict(side, verdict):
    likely, sure = (decided([item(side, sure=sure)]) for sure in (0.97, 0.999))
    assert likely.verdict == sure.verdict == verdict and likely.confidence < sure.confidence
    assert explain(decided([item(side, "web", sure=0.55)])).startswith("The evidence leans")


@pytest.mark.parametrize(
    ("found", "opening", "single"),
    [
        (items("for"), "One source supports the claim [1]. source1.example [1] says: “The bridge is open.”", True),
        ([item("for", number=n, host=f"{n}.paper.co.uk") for n in (1, 2)], "One source supports", True),
        (items("for high"), "A highly rated source supports the claim [1].", False),
        (items("against", "against high", "silent"), "2 sources, 1 of them highly rated, contradict the claim", False),
        (items("for", "against"), "The sources disagree. source1.example [1] says", False),
        (items("other_subject"), "What was found is about other subjects or times.", False),
        ([], "No evidence about this claim was found.", False),
    ],
)
def test_the_words_say_how_much_stands_behind_a_verdict(found, opening, single):
    evidence = decided(found)
    assert explain(evidence).startswith(opening) and evidence.single_source == single


def test_a_footnote_in_a_quote_does_not_pass_for_a_citation():
    assert "[7]" not in explain(decided([item("for", quote="The bridge is open to all traffic.[7] It is.")]))


def test_fitting_finds_how_often_a_reading_is_right():
    draw = random.Random(0)
    cases = [
        Case(verdict if draw.random() < right else "uncertain", [item(side, sure=sure)])
        for side, verdict in (("for", "real"), ("against", "fake"))
        for sure, right in ((0.6, 0.3), (0.99, 0.9))
        for _ in range(300)
    ]
    rule = fit_rule(cases, {"real": 0.05, "fake": 0.2}, wrong_share=0.05)
    found = [signals([item("for", sure=sure)], "real", "trusted") for sure in (0.6, 0.99)]
    assert list(map(rule.trusted.real.chance, found)) == pytest.approx([0.3, 0.9], abs=0.05)
    assert [by_rule([item(side, sure=0.99)], rule).verdict for side in ("for", "against")] == ["uncertain", "fake"]
    with pytest.raises(InvalidInput, match="It takes 10 claims"):
        fit_rule(cases[:5], {"real": 0.2, "fake": 0.2}, 0.05)


@pytest.mark.parametrize(("wrong_share", "verdict"), [(0.2, "real"), (0.05, "uncertain")])
def test_fitting_keeps_the_share_of_false_claims_that_get_a_tick_under_its_limit(wrong_share, verdict):
    counts = {("real", 0.999): 50, ("real", 0.8): 50, ("fake", 0.8): 10}
    cases = [Case(label, [item("for", sure=sure)]) for (label, sure), count in counts.items() for _ in range(count)]
    rule = fit_rule([*cases, *[Case("fake", items("silent"))] * 90], {"real": 0.3, "fake": 0.3}, wrong_share)
    assert [by_rule([item("for", sure=sure)], rule).verdict for sure in (0.8, 0.999)] == [verdict, "real"]


def test_the_bound_for_articles_is_tightened_until_few_true_ones_are_accused():
    growing = ([item("debunks", "web", sure=n / 1000)] for n in range(500, 1000))
    lukewarm = next(found for found in growing if by_rule(found, RULE).verdict == "fake")
    strict = fit_article_bound(RULE, [lukewarm] * 3 + [items("for")] * 97).for_articles()
    assert (by_rule(lukewarm, strict).verdict, by_rule(items("against"), strict).verdict) == ("uncertain", "fake")


def test_a_fitted_rule_is_loaded_by_a_setting(product, tmp_path):
    never = replace(RULE, trusted=replace(RULE.trusted, real=replace(RULE.trusted.real, error_rate=0)))
    (file := tmp_path / "rule.json").write_bytes(msgspec.json.encode(never))
    checks = [product.json_lines("check", EXAMPLES / "ferry.json", **own)[0] for own in ({}, {"rule": file})]
    assert [check["verdict"] for check in checks] == ["real", "uncertain"]
    file.write_text('{"supports_from": 0.7}')
    with pytest.raises(InvalidInput, match="factlight train rule"):
        read_rule(file)


@pytest.mark.parametrize("described", [["for"], ["against"], ["for web"] * 3, ["debunks web"], ["for high"] * 3])
def test_silent_documents_change_nothing(described):
    alone, among_many = (decided(items(*described, *more)) for more in ([], ["silent", "silent web"] * 4))
    assert (among_many.verdict, among_many.confidence) == (alone.verdict, alone.confidence) and alone.confidence


def test_several_pages_of_one_site_are_one_source():
    assert decided([item("for", "web", n, host=f"{n}.paper.co.uk") for n in (1, 2, 3)]).verdict == "uncertain"


@pytest.mark.parametrize(
    ("text", "made_on", "verdict", "as_of"),
    [
        ("Ada Quill is the mayor.", None, "fake", date(2025, 6, 1)),
        ("Ada Quill is the mayor.", date(2020, 1, 1), "real", date(2019, 6, 1)),
        ("Ada Quill is the mayor.", date(2010, 1, 1), "uncertain", None),
        # What happened once does not change, so there the two disagree.
        ("Ada Quill won the race.", None, "uncertain", None),
    ],
)
def test_how_things_stand_is_weighed_by_the_evidence_nearest_to_the_claims_date(text, made_on, verdict, as_of):
    found = [item("for", date=date(2019, 6, 1)), item("against", number=2, date=date(2025, 6, 1))]
    evidence = decided(found, Claim(text=text, origin="caller", made_on=made_on))
    assert (evidence.verdict, evidence.as_of) == (verdict, as_of)
    assert (f"as of {as_of}" in explain(evidence)) == bool(as_of)


def test_a_later_repetition_outdates_neither_a_debunk_nor_a_trusted_source():
    later = [item("for", "web", number, date=date(2025, 6, 1)) for number in (2, 3, 4)]
    for earlier in (item("debunks", "web", date=date(2019, 6, 1)), item("against", date=date(2019, 6, 1))):
        assert decided([earlier, *later], Claim(text="Celery is a cure for gout.", origin="caller")).verdict == "fake"
