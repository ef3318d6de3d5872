from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factlight import Scores
from factlight_server.models.catalog import ENCODER
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import bert_score
from factlight_server.stages.evidence.rank import scores
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.words import MAX_PASSAGE_CHARS, passages, sentences


def test_bm25_is_positive_for_a_match_in_a_tiny_corpus():
    assert lexical_scores("bridge closed", ["The bridge closes."]) == [1]
    assert lexical_scores("bridge closed", ["The bridge.", "A ferry."]) == [0.5, 0]
    assert lexical_scores("bridge", ["", "the"]) == [0, 0]


def test_timeliness_falls_with_distance_from_the_median_date():
    dates = [date(2026, 1, 1), date(2026, 3, 15), date(2020, 1, 1), None]
    assert scores.temporal_scores(dates) == pytest.approx([1, 0.8, 0.2, 0])


def test_reliability_is_a_weighted_mean():
    assert scores.reliability(Scores(lexical=1, semantic=0.5, credibility=0.9, temporal=0)) == pytest.approx(0.71)


def test_bert_score_agrees_with_the_reference_package(built):
    from bert_score import BERTScorer

    from factlight_export.hub import download

    claim = "The bridge collapsed on Tuesday."
    texts = ["Engineers found no damage to the bridge.", "On Tuesday the bridge fell down.", "Ferry fares rise."]
    scorer = BERTScorer(model_type=str(download(ENCODER.base, ENCODER.revision)), num_layers=6)
    _, _, expected = scorer.score(texts, [claim] * len(texts))
    encoder = TextModel(built(ENCODER))
    found = [bert_score(encoder.run(claim), encoder.run(text)) for text in texts]
    np.testing.assert_allclose(found, expected, atol=0.02)


@given(st.lists(st.sampled_from(["Word", "and", "Dr.", "end.", "\n", "\n\n", " ", "é", "x" * 300, '?"'])).map(" ".join))
def test_passages_are_bounded_slices_that_lose_nothing(text):
    found = passages(text)
    assert all(passage in text and len(passage) <= MAX_PASSAGE_CHARS for passage in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_abbreviations_and_wrapped_lines_end_no_sentence():
    assert sentences("Dr. Lee of the U.S. Navy\nspoke. It rained.") == [
        "Dr. Lee of the U.S. Navy\nspoke.",
        "It rained.",
    ]


def test_a_debunk_does_not_support_the_claim_that_it_quotes(server, llm):
    claim = "The Harrowmere bridge collapsed on Tuesday night."
    debunk = f"Posts on social media claim that {claim[0].lower()}{claim[1:]} This is false."
    check = server.finish(kind="claim", title=claim, depth="evidence", evidence=[{"text": debunk}])
    assert check.evidence.items[0].stance != "supports"


def test_an_article_that_debunks_a_hoax_is_not_the_hoax(server, llm):
    from support.product import example

    story = example("bridge", depth="evidence", title="Harrowmere bridge collapsed on Tuesday night")
    story["text"] += " We found no evidence that it happened, and the photo has been edited. We rate this claim false."
    check = server.finish(**story)
    assert check.evidence.verdict == "fake"
    assert check.verdict == "uncertain" and "debunk" in [warning.code for warning in check.warnings]
