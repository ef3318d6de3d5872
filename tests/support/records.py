"""Small made-up results for tests of the rules."""

from datetime import UTC, datetime

from factlight import Check, Claim, EvidenceItem, Notice, Scores, Source
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.stages.evidence.decide.decision import decide
from factlight_server.stages.evidence.decide.rule import read_rule

RULE = read_rule()
CLAIM = Claim(text="The bridge opened.", origin="caller")
RUNNING = Check(
    id="a",
    status="running",
    stage="evidence",
    kind="claim",
    verdict="uncertain",
    confidence=0,
    basis="screen",
    justification="",
    checked_at=datetime.now(UTC),
)
_STANCES = {"for": "supports", "against": "contradicts", "debunks": "contradicts"}


def item(side, rating="unknown", number=1, sure=0.998, quote="The bridge is open.", host=None, date=None):
    """`side` is `for`, `against`, `debunks`, or the code of a reason to take neither.

    The document is the caller's own, unless `rating` is `web`, for an unrated page that a search found, or `low`.
    """
    trust, rating = {"web": "open", "low": "low"}.get(rating, "trusted"), "unknown" if rating == "web" else rating
    source = Source(domain=host or f"source{number}.example", rating=rating)
    return EvidenceItem(
        id=number,
        url=f"https://{source.domain}/story{number}",
        origin="caller",
        source=source,
        trust=trust,
        date=date,
        refutes=side == "debunks",
        quote=quote,
        stance=_STANCES.get(side, "neutral"),
        reason=None if side in _STANCES else Notice(side, "Takes no side."),
        p_supports=sure if side == "for" else 0.001,
        p_contradicts=sure if side in ("against", "debunks") else 0.001,
        relevance=0.8,
        scores=Scores(lexical=0.7, semantic=0.7, credibility=credibility(source), temporal=0),
        reliability=0.35 + 0.4 * credibility(source),
    )


def decided(found, claim=CLAIM, rule=RULE):
    return decide(claim, found, rule)


def items(*described):
    """Each is a side, or a side and a rating, such as "for high"."""
    return [item(*words.split(), number=number) for number, words in enumerate(described, 1)]
