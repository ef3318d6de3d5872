"""The personas ask, the answering agent answers into a shared memory, and the judge decides."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

import msgspec

from factlight import Check, Exchange, Judgement, Panel, Verdict
from factlight_server.llm.interface import Llm, ask
from factlight_server.panel import prompts
from factlight_server.panel.authority import ruling
from factlight_server.panel.grounding import grounded, known_citations
from factlight_server.subject import Subject

_ITEMS_FOR_SMALL_MODEL = 3
_NO_ANSWER = "The evidence gives no answer."


class _Question(msgspec.Struct):
    question: str


class _Answer(msgspec.Struct):
    answer: str
    evidence: list[int]


class _Judged(msgspec.Struct):
    justification: str
    verdict: Verdict
    evidence: list[int]
    confidence: int


@dataclass(frozen=True)
class Progress:
    panel: Panel
    verdict: Verdict


async def deliberate(
    llm: Llm, subject: Subject, check: Check, *, rounds: int, full_authority: bool
) -> AsyncIterator[Progress]:
    """Yields after each answer, and last with the judgement and the verdict that it leads to."""
    assert check.claim and check.evidence
    claim, evidence, items = check.claim.text, check.evidence, check.evidence.items
    if llm.small:
        taking_sides = sorted(items, key=lambda item: item.stance == "neutral")[:_ITEMS_FOR_SMALL_MODEL]
        items, rounds = sorted(taking_sides, key=lambda item: item.id), 1
    dossier = prompts.dossier(subject, claim, items, with_article=not llm.small)
    dossier += prompts.background(check, most_facts=2 if llm.small else 10)
    ids = {"enum": [item.id for item in items]} if items else {}
    citable = {"evidence": {"type": "array", "items": {"type": "integer", **ids}}}

    memory: list[Exchange] = []
    for number in range(1, rounds + 1):
        for persona, task in prompts.PERSONAS.items():
            asked = await ask(llm, prompts.SYSTEM, prompts.prompt(dossier, memory, task), _Question)
            question = grounded(asked.question, claim, items)
            if question is None or question in (exchange.question for exchange in memory):
                continue
            task = prompts.answer_task(question)
            reply = await ask(llm, prompts.SYSTEM, prompts.prompt(dossier, memory, task), _Answer, citable)
            cited = known_citations(reply.evidence, items)
            answer = grounded(reply.answer, claim, items) if cited else None
            memory.append(
                Exchange(
                    round=number,
                    persona=persona,
                    question=question,
                    answer=answer or _NO_ANSWER,
                    citations=cited if answer else [],
                )
            )
            yield Progress(Panel(model=llm.name, exchanges=list(memory)), evidence.verdict)

    narrowed = citable | {"confidence": {"type": "integer", "enum": list(range(10, 100, 10))}}
    judged = await ask(llm, prompts.SYSTEM, prompts.prompt(dossier, memory, prompts.JUDGE), _Judged, narrowed)
    cited = known_citations(judged.evidence, items)
    verdict = ruling(evidence, judged.verdict, cited, full=full_authority)
    judgement = Judgement(
        verdict=judged.verdict,
        confidence=max(0, min(100, judged.confidence)),
        justification=grounded(judged.justification, claim, items) or "",
        citations=cited,
        accepted=verdict == judged.verdict,
    )
    yield Progress(Panel(model=llm.name, exchanges=memory, judge=judgement), verdict)
