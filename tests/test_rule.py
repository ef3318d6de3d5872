"""The shipped rule, the paper's, their words, and the fitting."""

import random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.product import EXAMPLES
from support.records import RULE, item, items

from factlight_export.rule_fitting import Case, fit_article_bound, fit_rule
from factlight_server.errors import InvalidInput
from factlight_server.stages.evidence.conclusion import conclude
from factlight_server.stages.evidence.explanation import explain
from factlight_server.stages.evidence.paper_rule import decide_as_the_paper
from factlight_server.stages.evidence.rule import decide, read_rule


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
        (["against", *["for"] * 9], "uncertain", "conflict"),
        (["for low"], "uncertain", "weak_support"),
        (["against low"] * 3, "uncertain", "thin"),
    ],
)
def test_the_decision(described, verdict, case):
    assert decide(items(*described), RULE) == (verdict, case)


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
    assert decide_as_the_paper(items(*described)) == (verdict, case)


@given(
    st.lists(
        st.builds(
            item,
            st.sampled_from(["for", "against", "silent", "hearsay"]),
            st.sampled_from(["high", "unknown", "low"]),
            st.integers(1, 9),
            st.floats(0.5, 0.999),
        )
    )
)
def test_a_verdict_has_a_document_on_its_side_and_keeps_to_its_error_rate(found):
    evidence = conclude(found, RULE)
    if evidence.verdict != "uncertain":
        side = "supports" if evidence.verdict == "real" else "contradicts"
        assert any(one.stance == side and one.source.rating != "low" for one in found)
        assert evidence.confidence >= round(100 * (1 - RULE.curve(evidence.verdict).error_rate))


@pytest.mark.parametrize(("side", "verdict"), [("for", "real"), ("against", "fake")])
def test_confidence_follows_the_evidence_and_a_leaning_is_no_verdict(side, verdict):
    doubtful, likely, sure = (RULE.chance([item(side, sure=sure)], verdict) for sure in (0.55, 0.97, 0.999))
    assert doubtful < likely < sure
    among_others = [item(side, sure=0.55), item("silent", number=2), item("silent", number=3)]
    assert explain(conclude(among_others, RULE)).startswith("The evidence leans")


@pytest.mark.parametrize(
    ("found", "opening", "single"),
    [
        (items("for"), "One source supports the claim. source1.example [1] says: “The bridge is open.”", True),
        ([item("for", number=n, host=f"{n}.paper.co.uk") for n in (1, 2)], "One source supports", True),
        (items("for high"), "A highly rated source supports the claim.", False),
        (items("against", "against high", "silent"), "2 sources, 1 of them highly rated, contradict the claim", False),
        (items("for", "against"), "The sources disagree. source1.example [1] says", False),
        (items("other_subject"), "What was found is about other subjects or times.", False),
        ([], "No evidence about this claim was found.", False),
    ],
)
def test_the_words_say_how_much_stands_behind_a_verdict(found, opening, single):
    evidence = conclude(found, RULE)
    assert explain(evidence).startswith(opening) and evidence.single_source == single


def test_a_footnote_in_a_quote_does_not_pass_for_a_citation():
    assert "[7]" not in explain(conclude([item("for", quote="The bridge is open to all traffic.[7] It is.")], RULE))


def test_fitting_finds_how_often_a_reading_is_right():
    draw = random.Random(0)
    cases = [
        Case(verdict if draw.random() < right else "uncertain", [item(side, sure=sure)])
        for side, verdict in (("for", "real"), ("against", "fake"))
        for sure, right in ((0.6, 0.3), (0.99, 0.9))
        for _ in range(300)
    ]
    rule = fit_rule(cases, tick_error=0.05, cross_error=0.2)
    assert [rule.chance([item("for", sure=sure)], "real") for sure in (0.6, 0.99)] == pytest.approx(
        [0.3, 0.9], abs=0.05
    )
    assert [decide([item(side, sure=0.99)], rule).verdict for side in ("for", "against")] == ["uncertain", "fake"]
    with pytest.raises(InvalidInput, match="It takes 10 claims"):
        fit_rule(cases[:5], 0.2, 0.2)


def test_the_bound_for_articles_is_tightened_until_few_true_ones_are_accused():
    lukewarm = next(
        found for n in range(500, 1000) if decide(found := [item("against", sure=n / 1000)], RULE).verdict == "fake"
    )
    strict = fit_article_bound(RULE, [lukewarm] * 3 + [items("for")] * 97).for_articles()
    assert (decide(lukewarm, strict).verdict, decide(items("against"), strict).verdict) == ("uncertain", "fake")


def test_a_fitted_rule_is_loaded_by_a_setting(product, tmp_path):
    never = msgspec.structs.replace(RULE, real=msgspec.structs.replace(RULE.real, error_rate=0))
    (file := tmp_path / "rule.json").write_bytes(msgspec.json.encode(never))
    checks = [product.json_lines("check", EXAMPLES / "ferry.json", **own)[0] for own in ({}, {"rule": file})]
    assert [check["verdict"] for check in checks] == ["real", "uncertain"]
    file.write_text('{"supports_from": 0.7}')
    with pytest.raises(InvalidInput, match="factlight train rule"):
        read_rule(file)


@pytest.mark.parametrize(("side", "verdict"), [("for", "real"), ("against", "fake")])
def test_one_document_among_many_counts_for_less_and_many_that_agree_do_not(side, verdict):
    alone, among_many, agreeing = (
        RULE.chance(items(*described), verdict) for described in ([side], [side, *["silent"] * 9], [side] * 10)
    )
    assert among_many < alone <= agreeing
