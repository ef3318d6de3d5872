"""Picks each document's best passage, scores it, and applies the rule."""

from collections.abc import Sequence

from msgspec.structs import replace

from factlight import Citation, Evidence, EvidenceItem, Scores
from factlight_server.evidence import scores
from factlight_server.evidence.candidates import Candidate, is_copy, shingles
from factlight_server.evidence.rule import Rule, decide, side_of
from factlight_server.evidence.stance import stance_of
from factlight_server.evidence.words import passages
from factlight_server.language import is_english
from factlight_server.outlets.ratings import source_of
from factlight_server.runtime.session import TextModel

# K1 and K1' of the paper's Table 5.
_SCORED = 15
_KEPT = 10
_MIN_LEXICAL = 0.1
SIDE_OF_VERDICT = {"real": "supports", "fake": "contradicts"}

_EXPLANATIONS = {
    "no_evidence": "No evidence about this claim was found. That does not make it false.",
    "thin": "The evidence found is too thin to settle the claim.",
    "conflict": "The evidence is divided.",
    "weak_support": "Only sources of low reliability support the claim.",
    "strong_support": "A highly rated source supports the claim.",
    "strong_contradiction": "A highly rated source contradicts the claim.",
    "support": "The weight of the evidence supports the claim.",
    "contradiction": "The weight of the evidence contradicts the claim.",
}


def weigh(claim: str, candidates: Sequence[Candidate], encoder: TextModel, nli: TextModel) -> list[EvidenceItem]:
    """The most reliable passages, one a document, with the stance model's probabilities but no side yet."""
    best = _best_passages(claim, candidates)
    claim_vectors = encoder.run(claim)
    temporal = scores.temporal_scores([candidate.date for candidate, _, _ in best])
    scored = []
    for (candidate, passage, lexical), timeliness in zip(best, temporal, strict=True):
        parts = Scores(
            lexical=round(lexical, 3),
            semantic=round(scores.bert_score(claim_vectors, encoder.run(passage)), 3),
            credibility=scores.credibility(source_of(candidate.url)),
            temporal=round(timeliness, 3),
        )
        scored.append((scores.reliability(parts), parts, candidate, passage))
    scored.sort(key=lambda entry: -entry[0])

    items: list[EvidenceItem] = []
    for reliability, parts, candidate, passage in scored:
        if len(items) == _KEPT:
            break
        # Syndicated copies count once, as their most reliable one.
        if any(_same_words(passage, item.quote) for item in items):
            continue
        stance = stance_of(nli, claim, passage, candidate)
        items.append(
            EvidenceItem(
                id=len(items) + 1,
                url=candidate.url,
                title=candidate.title,
                date=candidate.date,
                origin=candidate.origin,
                source=source_of(candidate.url),
                quote=passage,
                stance="neutral",
                p_supports=round(stance.p_supports, 3),
                p_contradicts=round(stance.p_contradicts, 3),
                scores=parts,
                reliability=round(reliability, 3),
            )
        )
    return items


def conclude(items: Sequence[EvidenceItem], rule: Rule) -> Evidence:
    decision = decide(items, rule)
    return Evidence(
        verdict=decision.verdict,
        confidence=0 if decision.verdict == "uncertain" else rule.confidence.get(decision.case, 50),
        decisive=decision.case.startswith("strong_"),
        rule=decision.case,
        support=round(decision.support, 3),
        contradiction=round(decision.contradiction, 3),
        items=[replace(item, stance=side_of(item, rule)) for item in items],
    )


def explain(evidence: Evidence) -> str:
    sides = [
        f"{label}: {''.join(f'[{item.id}]' for item in items)}."
        for label, stance in (("For", "supports"), ("Against", "contradicts"))
        if (items := [item for item in evidence.items if item.stance == stance])
    ]
    return " ".join([_EXPLANATIONS[evidence.rule], *sides])


def citations(evidence: Evidence, verdict: str) -> list[Citation]:
    """The items on the verdict's side; for `uncertain`, those on either side."""
    sides = [SIDE_OF_VERDICT[verdict]] if verdict in SIDE_OF_VERDICT else SIDE_OF_VERDICT.values()
    return [cite(item) for item in evidence.items if item.stance in sides]


def cite(item: EvidenceItem) -> Citation:
    return Citation(id=item.id, url=item.url, title=item.title, quote=item.quote)


def _same_words(passage: str, other: str) -> bool:
    """Nearly identical. Sharing most words is not enough: the rest may be the number that differs."""
    first, second = shingles(passage), shingles(other)
    return is_copy(first | second, first & second)


def _best_passages(claim: str, candidates: Sequence[Candidate]) -> list[tuple[Candidate, str, float]]:
    pairs = [(candidate, passage) for candidate in candidates for passage in passages(candidate.text)]
    lexical = scores.lexical_scores(claim, [passage for _, passage in pairs])
    best: dict[Candidate, tuple[Candidate, str, float]] = {}
    for score, (candidate, passage) in sorted(zip(lexical, pairs, strict=True), key=lambda entry: -entry[0]):
        if score < _MIN_LEXICAL or len(best) == _SCORED:
            break
        if candidate not in best and is_english(passage):
            best[candidate] = (candidate, passage, score)
    return list(best.values())
