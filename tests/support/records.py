"""Small hand-made results for tests of the rules."""

from factlight import EvidenceItem, Scores, Source
from factlight_server.evidence.rule import Rule

RULE = Rule(supports_from=0.6, contradicts_from=0.8, relevant_from=0.4, high_from=0.6, real_from=0.3, fake_up_to=-0.3)


def item(side, reliability=0.55, rating="unknown", relevance=0.7, number=1, quote="The bridge is open.", refutes=False):
    return EvidenceItem(
        id=number,
        url=f"https://source{number}.example/story",
        origin="caller",
        source=Source(domain=f"source{number}.example", rating=rating),
        quote=quote,
        stance="neutral",
        p_supports=0.95 if side == "for" else 0.02,
        p_contradicts=0.95 if side == "against" else 0.02,
        refutes=refutes,
        relevance=relevance,
        scores=Scores(lexical=0.5, semantic=0.5, credibility=0.3 if rating == "low" else 0.5, temporal=0),
        reliability=reliability,
    )
