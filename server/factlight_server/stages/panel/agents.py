"""The panel's calls: a persona's question, the answers, a note for the memory, and the judge's opinion."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec

from factlight import Judgement, Verdict
from factlight_server import notices
from factlight_server.models.llm.interface import LlmError, Schema
from factlight_server.stages.metered_llm import MeteredLlm, Reply
from factlight_server.stages.panel import prompts
from factlight_server.stages.panel.context import Context
from factlight_server.stages.panel.grounding import grounded, known_citations, likely_source, split_outside

_VERDICTS: dict[str, Verdict] = {"real": "real", "fake": "fake", "uncertain": "uncertain"}


class Answer(NamedTuple):
    text: str
    citations: list[int]


NO_ANSWER = Answer("The evidence gives no answer.", [])


class _Question(msgspec.Struct):
    question: str


class _Note(msgspec.Struct):
    note: str


class _PlainAnswer(msgspec.Struct):
    answer: str


class _CitedAnswer(_PlainAnswer):
    evidence: list[int]


class _Answers(msgspec.Struct):
    answers: list[_CitedAnswer]


class _PlainOpinion(msgspec.Struct):
    justification: str
    verdict: Annotated[str, msgspec.Meta(pattern=r"(?i)^(?:real|fake|uncertain)$")]


class _Opinion(_PlainOpinion):
    evidence: list[int]
    confidence: float
    outside_knowledge: str | None = None


@dataclass(frozen=True)
class Agents:
    llm: MeteredLlm
    context: Context

    async def question(self, persona: str, notes: Sequence[str], *, is_first_round: bool) -> str | None:
        task = prompts.question_task(persona, is_first_round=is_first_round)
        reply = await self._ask_or_pass("question", notes, task, _Question)
        return self._grounded(reply.question) if reply else None

    async def answers(self, questions: Sequence[str], notes: Sequence[str]) -> list[Answer]:
        """One call for all of them, unless the model is small."""
        if self._small:
            return list(await asyncio.gather(*(self._plain_answer(question, notes) for question in questions)))
        reply = await self._ask_or_pass("answer", notes, prompts.answer_task(questions, small=False), _Answers)
        # With one missing, there is no telling which answer belongs to which question.
        if reply is None or len(reply.answers) != len(questions):
            return [NO_ANSWER] * len(questions)
        return [self._checked(one.answer, known_citations(one.evidence, self.context.items)) for one in reply.answers]

    async def note(self, question: str, answer: str, notes: Sequence[str]) -> str | None:
        reply = await self._ask_or_pass("memory", notes, prompts.memory_task(question, answer), _Note)
        return self._grounded(reply.note) if reply else None

    async def opinion(self, notes: Sequence[str]) -> Judgement:
        kind = _PlainOpinion if self._small else _Opinion
        reply = await self._ask("judge", notes, prompts.judge_task(small=self._small), kind)
        verdict = _VERDICTS[reply.verdict.lower()]
        within, outside = split_outside(self._grounded(reply.justification) or "", self.context.text)
        if isinstance(reply, _Opinion):
            cited = known_citations(reply.evidence, self.context.items)
            stated = round(min(100, max(0, reply.confidence * (100 if 0 < reply.confidence < 1 else 1))))
            outside = f"{outside} {self._grounded(reply.outside_knowledge or '') or ''}".strip()
        else:
            cited, stated = likely_source(within, self.context.items), None
        return Judgement(
            verdict=verdict,
            confidence=stated,
            justification=within,
            citations=cited,
            outside_knowledge=outside or None,
            accepted=False,
        )

    @property
    def _small(self) -> bool:
        return self.llm.model.small

    async def _plain_answer(self, question: str, notes: Sequence[str]) -> Answer:
        reply = await self._ask_or_pass("answer", notes, prompts.answer_task([question], small=True), _PlainAnswer)
        if reply is None:
            return NO_ANSWER
        # "Yes" and "No" have no words to trace, so their question stands in.
        traced = reply.answer if len(reply.answer.split()) > 2 else f"{question} {reply.answer}"
        return self._checked(reply.answer, likely_source(traced, self.context.items))

    def _checked(self, answer: str, cited: list[int]) -> Answer:
        within, _ = split_outside(self._grounded(answer) or "", self.context.text)
        return Answer(within, cited) if within and cited else NO_ANSWER

    def _grounded(self, text: str) -> str | None:
        return grounded(text, self.context.claim, self.context.items)

    async def _ask(self, role: str, notes: Sequence[str], task: str, reply: type[Reply]) -> Reply:
        ids = {"enum": [item.id for item in self.context.items]} if self.context.items else {}
        narrowed: dict[str, Schema] = {
            "evidence": {"type": "array", "items": {"type": "integer", **ids}},
            "verdict": {"type": "string", "enum": list(_VERDICTS)},
            "confidence": {"type": "integer"},
        }
        return await self.llm.ask(
            role, prompts.system(small=self._small), self.context.prompt(notes, task), reply, narrowed
        )

    async def _ask_or_pass(self, role: str, notes: Sequence[str], task: str, reply: type[Reply]) -> Reply | None:
        """The judge can do without one persona's turn."""
        try:
            return await self._ask(role, notes, task, reply)
        except LlmError as error:
            if error.kind in (notices.LLM_BAD_REPLY, notices.LLM_BUDGET):
                return None
            raise
