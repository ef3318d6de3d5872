import pytest
from support.records import RULE, item, items

from factlight_server.stages.evidence.conclusion import conclude
from factlight_server.stages.panel.authority import ruling, second_ruling
from factlight_server.stages.panel.grounding import grounded, split_outside

CONTRADICTED = conclude(items("against", "against"), RULE)
CONTESTED = conclude(items("against high", "against", "for"), RULE)
THIN = conclude([item("against", sure=0.81), item("silent", number=2)], RULE)


@pytest.mark.parametrize(
    ("evidence", "judged", "cited", "bounded", "full"),
    [
        (CONTRADICTED, "fake", [1], "fake", "fake"),
        (CONTRADICTED, "real", [1], "fake", "real"),
        (CONTRADICTED, "real", [], "fake", "uncertain"),
        (CONTESTED, "real", [3], "uncertain", "real"),
        (CONTESTED, "uncertain", [3], "uncertain", "uncertain"),
        (CONTESTED, "uncertain", [], "fake", "uncertain"),
        (THIN, "fake", [1], "fake", "fake"),
        (THIN, "fake", [2], "uncertain", "fake"),
        (THIN, "real", [1], "uncertain", "real"),
        (THIN, "fake", [9], "uncertain", "uncertain"),
    ],
)
def test_how_far_the_judge_moves_a_verdict(evidence, judged, cited, bounded, full):
    assert ruling(evidence, judged, cited, full=False) == bounded
    assert ruling(evidence, judged, cited, full=True) == full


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
    assert second_ruling(THIN, "fake", [2], full=full) == "uncertain"
    assert second_ruling(THIN, "fake", [1], full=full) == "fake"
