"""The panel's calls: a persona's question, the answers, a note for the memory, and the judge's opinion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec

from factlight import EvidenceItem, Judgement, Quote, Verdict
from factlight_server import notices
from factlight_server.models.llm.interface import LlmError, Schema
from factlight_server.stages.evidence.decide.decision import strength
from factlight_server.stages.evidence.decide.judge_rule import can_ground
from factlight_server.stages.evidence.decide.signals import SIDE_OF_VERDICT
from factlight_server.stages.metered_llm import MeteredLlm, Reply
from factlight_server.stages.panel import prompts
from factlight_server.stages.panel.context import Context
from factlight_server.stages.panel.grounding import (
    can_answer,
    closest_sentence,
    grounded,
    has_amounts,
    known_citations,
    split_outside,
)
from factlight_server.text.quoting import quoted

_VERDICTS: dict[str, Verdict] = {"real": "real", "fake": "fake", "uncertain": "uncertain"}
VerdictWord = Annotated[str, msgspec.Meta(pattern=r"(?i)^(?:real|fake|uncertain)$")]


class Answer(NamedTuple):
    text: str
    citations: list[int]


NO_ANSWER = Answer("The evidence gives no answer.", [])


class _Question(msgspec.Struct):
    question: str


class _Note(msgspec.Struct):
    note: str


class _CitedAnswer(msgspec.Struct):
    answer: str
    evidence: list[int]


class _Answers(msgspec.Struct):
    answers: list[_CitedAnswer]


class _Quote(msgspec.Struct):
    number: int
    words: str


class _Opinion(msgspec.Struct, kw_only=True):
    quotes: list[_Quote] = []
    justification: str
    verdict: VerdictWord
    evidence: list[int]
    confidence: float
    outside_knowledge: str | None = None


@dataclass(frozen=True)
class Agents:
    llm: MeteredLlm
    context: Context

    async def question(self, persona: str, notes: Sequence[str], *, is_first_round: bool) -> str | None:
        task = prompts.question_task(persona, is_first_round=is_first_round)
        reply = await self.ask_or_pass("question", notes, task, _Question)
        return self._grounded(reply.question) if reply else None

    async def answers(self, questions: Sequence[str], notes: Sequence[str]) -> list[Answer]:
        """One call for all of them, unless the model is small."""
        if self._small:
            return [await self._looked_up(question, notes) for question in questions]
        reply = await self.ask_or_pass("answer", notes, prompts.answer_task(questions), _Answers)
        # With one missing, there is no telling which answer belongs to which question.
        if reply is None or len(reply.answers) != len(questions):
            return [NO_ANSWER] * len(questions)
        return list(map(self._checked, questions, reply.answers))

    async def note(self, question: str, answer: str, notes: Sequence[str]) -> str | None:
        reply = await self.ask_or_pass("memory", notes, prompts.memory_task(question, answer), _Note)
        return self._grounded(reply.note) if reply else None

    async def opinion(self, notes: Sequence[str]) -> Judgement:
        """Its quotations are not verified yet."""
        if self._small:
            return await self._weighed_opinion(notes)
        reply = await self._ask("judge", notes, prompts.JUDGE_TASK, _Opinion)
        verdict, shown = _VERDICTS[reply.verdict.lower()], {item.id for item in self.context.items}
        within, outside = split_outside(self._grounded(reply.justification) or "", self.context.text)
        stated = round(min(100, max(0, reply.confidence * (100 if 0 < reply.confidence < 1 else 1))))
        p_real, p_fake = (stated / 100 if verdict == side else (100 - stated) / 200 for side in ("real", "fake"))
        return Judgement(
            verdict=verdict,
            confidence=stated,
            justification=within,
            citations=known_citations([*reply.evidence, *(one.number for one in reply.quotes)], self.context.items),
            quotes=[Quote(id=one.number, words=one.words) for one in reply.quotes if one.number in shown],
            outside_knowledge=f"{outside} {self._grounded(reply.outside_knowledge or '') or ''}".strip() or None,
            p_real=p_real,
            p_fake=p_fake,
            accepted=False,
        )

    @property
    def _small(self) -> bool:
        return self.llm.model.small

    async def _weighed_opinion(self, notes: Sequence[str]) -> Judgement:
        """A small model's probabilities say more than its words, so its reason is the passage that it relies on."""
        shares = await self._weigh(notes, prompts.WEIGHING_TASK, prompts.VERDICT_OF_WORD)
        word = max(shares, key=lambda one: shares[one])
        verdict = prompts.VERDICT_OF_WORD[word]
        source = None if verdict == "uncertain" else await self._source_of(word, notes)
        return Judgement(
            verdict=verdict,
            confidence=round(100 * shares[word]),
            justification=quoted(source.quote) if source else "No passage settles the claim.",
            citations=[source.id] if source else [],
            p_real=round(shares["Supported"], 4),
            p_fake=round(shares["Refuted"], 4),
            accepted=False,
        )

    async def _source_of(self, word: str, notes: Sequence[str]) -> EvidenceItem | None:
        verdict, shown = prompts.VERDICT_OF_WORD[word], self.context.items
        able = [item for item in shown if can_ground(item, verdict)]
        sided = [item for item in able if item.stance == SIDE_OF_VERDICT[verdict]]
        able = [item for item in able if verdict == "fake" or has_amounts(item, self.context.claim)]
        if sided or len(able) < 2 or not self.llm.affords(1):
            return max(sided or able, key=strength, default=None)
        shares = await self._weigh(notes, prompts.source_task(word), (str(item.id) for item in shown))
        return max(able, key=lambda item: shares[str(item.id)])

    async def _looked_up(self, question: str, notes: Sequence[str]) -> Answer:
        """The answer is the source's own sentence, so it cannot misstate it."""
        able = {str(item.id): item for item in self.context.items if can_answer(item, question)}
        if not able or not self.llm.affords(1 + self.llm.reserved):
            return NO_ANSWER
        shares = await self._weigh(
            notes, prompts.lookup_task(question), ["0", *map(str, (one.id for one in self.context.items))]
        )
        item = able.get(max(shares, key=lambda number: shares[number]))
        return Answer(quoted(closest_sentence(item, question)), [item.id]) if item else NO_ANSWER

    def _checked(self, question: str, reply: _CitedAnswer) -> Answer:
        answer = self._grounded(reply.answer)
        cited = [item for item in self.context.items if item.id in reply.evidence]
        sources = [item.id for item in cited if answer and can_answer(item, question, answer)]
        return Answer(answer, sources) if answer and sources else NO_ANSWER

    async def _weigh(self, notes: Sequence[str], task: str, choices: Iterable[str]) -> dict[str, float]:
        return await self.llm.weigh(prompts.system(small=True), self.context.prompt(notes, task), choices)

    def _grounded(self, text: str) -> str | None:
        return grounded(text, self.context.claim, self.context.items)

    async def _ask(self, role: str, notes: Sequence[str], task: str, reply: type[Reply]) -> Reply:
        ids = {"enum": [item.id for item in self.context.items]} if self.context.items else {}
        narrowed: dict[str, Schema] = {
            "evidence": {"type": "array", "items": {"type": "integer", **ids}},
            "number": {"type": "integer", **ids},
            "verdict": {"type": "string", "enum": list(_VERDICTS)},
            "confidence": {"type": "integer"},
        }
        return await self.llm.ask(
            role, prompts.system(small=self._small), self.context.prompt(notes, task), reply, narrowed
        )

    async def ask_or_pass(self, role: str, notes: Sequence[str], task: str, reply: type[Reply]) -> Reply | None:
        """The judge can do without one persona's turn."""
        try:
            return await self._ask(role, notes, task, reply)
        except LlmError as error:
            if error.kind in (notices.LLM_BAD_REPLY, notices.LLM_BUDGET):
                return None
            raise
