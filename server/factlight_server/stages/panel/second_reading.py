"""The judge reads its own quotations with no page around them, so that no instruction left in a page can reach it."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from factlight import EvidenceItem, Judgement
from factlight_server.stages.evidence.gather.trust import TRUSTED
from factlight_server.stages.panel import prompts
from factlight_server.stages.panel.agents import Agents, VerdictWord
from factlight_server.stages.panel.context import Context, claim_lines, line_of
from factlight_server.stages.panel.grounding import cited_sentences

_SENTENCES = 3


class _Sentence(msgspec.Struct):
    sentence: str
    evidence: list[int]


class _Explained(msgspec.Struct):
    explanation: list[_Sentence]
    verdict: VerdictWord


async def read_again(agents: Agents, judge: Judgement) -> Judgement:
    """With its explanation, or without its quotations if they alone do not lead to the same verdict."""
    first = agents.context
    items = [_cut_to(item, judge) for item in first.items if any(one.id == item.id for one in judge.quotes)]
    lines = ["Evidence:", *(line_of(item, item.quote) for item in items), *claim_lines(first.claim, first.made_on)]
    alone = Agents(agents.llm, Context(first.claim, first.made_on, items, "\n".join(lines), 0))
    reply = await alone.ask_or_pass("judge", [], prompts.SECOND_READING_TASK, _Explained)
    if reply is None or reply.verdict.lower() != judge.verdict:
        return replace(judge, quotes=[])
    kept = _grounded(reply.explanation, first.claim, items)
    return replace(judge, explanation=" ".join(kept[:_SENTENCES]) if len(kept) > 1 else None)


def _cut_to(item: EvidenceItem, judge: Judgement) -> EvidenceItem:
    """A stranger's title could hold an instruction too."""
    words = " ".join(one.words for one in judge.quotes if one.id == item.id)
    return replace(item, quote=words, passages=[], title=item.title if item.trust == TRUSTED else None)


def _grounded(written: Sequence[_Sentence], claim: str, items: Sequence[EvidenceItem]) -> list[str]:
    return [
        sentence
        for one in written
        for sentence in cited_sentences(one.sentence, claim, [item for item in items if item.id in one.evidence])
    ]
