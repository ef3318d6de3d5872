"""Algorithm 1: rounds of questions into a shared memory, the judge's decision, and persuasion on `uncertain`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from factlight import Check, Evidence, Exchange, Judgement, Notice, Panel, Verdict
from factlight_server.inputs.subject import Subject
from factlight_server.models.llm.interface import LlmError, as_data
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.panel import prompts
from factlight_server.stages.panel.agents import NO_ANSWER, Agents, Answer
from factlight_server.stages.panel.authority import ruling, second_ruling
from factlight_server.stages.panel.context import context_for
from factlight_server.stages.panel.persuasion.agent import analyse
from factlight_server.stages.panel.result import PanelResult
from factlight_server.text.words import terms

# Takes the check, a persona and its question, and gives the evidence with what was found, or None if nothing was.
SearchFurther = Callable[[Check, str, str], Awaitable[tuple[Evidence | None, list[Notice]]]]
OnProgress = Callable[[PanelResult], Awaitable[None]]

_SAME_QUESTION = 0.75
# The persuasion agent and the judge's second decision.
_CLOSING_CALLS = 2


class Rounds:
    def __init__(self, llm: MeteredLlm, subject: Subject, check: Check, search: SearchFurther) -> None:
        self._llm = llm
        self._method = method = llm.method
        self._subject = subject
        self._search = search
        self._searches_left = method.searches if method.shows_evidence else 0
        self._exchanges: list[Exchange] = []
        self._notes: list[str] = []
        self._check = check
        assert check.evidence
        self._result = PanelResult(evidence=check.evidence, verdict=check.evidence.verdict)

    async def run(self, on_progress: OnProgress) -> PanelResult:
        method, judged = self._method, None
        for number in range(1, method.rounds + 1):
            if judged and (self._is_settled(judged) or not self._affords_round()):
                break
            known = len(self._exchanges)
            self._llm.reserved = 1
            for personas in [[one] for one in method.personas] if method.in_turn else [list(method.personas)]:
                await self._question_and_answer(number, personas)
                self._record(None)
                await on_progress(self._result)
            if judged and len(self._exchanges) == known:
                break
            if number < method.rounds and not method.every_round:
                judged = await self._judge()
            else:
                judged = None
        judged = judged or await self._judge()
        self._record(judged)
        if self._subject.persuasion or (method.persuasion and self._result.verdict == "uncertain"):
            await self._weigh_persuasion(judged)
        return self._result

    @property
    def _evidence(self) -> Evidence:
        return self._result.evidence

    async def _agents(self) -> Agents:
        offered = self._evidence.items if self._method.shows_evidence else []
        return Agents(
            self._llm, await asyncio.to_thread(context_for, self._llm.model, self._subject, self._check, offered)
        )

    def _is_settled(self, judged: Judgement) -> bool:
        return self._result.verdict != "uncertain" and judged.accepted

    def _affords_round(self) -> bool:
        personas = len(self._method.personas)
        return self._llm.affords(personas + (personas if self._llm.model.small else 1) + 1 + _CLOSING_CALLS)

    async def _question_and_answer(self, number: int, personas: Sequence[str]) -> None:
        agents = await self._agents()
        written = await asyncio.gather(
            *(agents.question(persona, self._notes, is_first_round=number == 1) for persona in personas)
        )
        asked: dict[str, str] = {}
        for persona, question in zip(personas, written, strict=True):
            if question and _is_new(question, [*asked.values(), *(one.question for one in self._exchanges)]):
                asked[persona] = question
        answers = await agents.answers(list(asked.values()), self._notes) if asked else []
        for (persona, question), first_answer in zip(asked.items(), answers, strict=True):
            answer = first_answer if first_answer.citations else await self._answer_by_search(persona, question)
            exchange = Exchange(
                round=number, persona=persona, question=question, answer=answer.text, citations=answer.citations
            )
            self._exchanges.append(exchange)
            await self._remember(exchange)

    async def _answer_by_search(self, persona: str, question: str) -> Answer:
        if not self._searches_left or not self._llm.affords(1 + self._llm.reserved):
            return NO_ANSWER
        self._searches_left -= 1
        evidence, warnings = await self._search(replace(self._check, evidence=self._evidence), persona, question)
        self._update(evidence=evidence or self._evidence, warnings=self._result.warnings + warnings)
        if evidence is None:
            return NO_ANSWER
        return (await (await self._agents()).answers([question], self._notes))[0]

    async def _remember(self, exchange: Exchange) -> None:
        marks = "".join(f"[{number}]" for number in exchange.citations)
        if self._method.in_turn:
            insight = await (await self._agents()).note(exchange.question, exchange.answer, self._notes)
            self._notes.append(f"Q: {as_data(exchange.question)} Note: {as_data(insight or exchange.answer)} {marks}")
        # Each token that a small model reads costs time, so it is spared the questions that led nowhere.
        elif exchange.citations or not self._llm.model.small:
            self._notes.append(f"Q: {as_data(exchange.question)} A: {as_data(exchange.answer)} {marks}".rstrip())

    async def _judge(self, rule: Callable[..., Verdict] = ruling) -> Judgement:
        self._llm.reserved = 0
        opinion = await (await self._agents()).opinion(self._notes)
        self._update(verdict=rule(self._evidence, opinion.verdict, opinion.citations, full=self._method.full_authority))
        return replace(opinion, accepted=self._result.verdict == opinion.verdict)

    async def _weigh_persuasion(self, first: Judgement) -> None:
        """A failure here leaves the first decision standing."""
        try:
            found = await analyse(self._llm, self._subject)
            self._update(persuasion=found)
            if found.spans and self._result.verdict == "uncertain" and self._evidence.items:
                self._notes.append(prompts.persuasion_note(found))
                self._record(await self._judge(second_ruling), first)
        except LlmError as error:
            self._update(warnings=[*self._result.warnings, error.warning("The wording was not weighed.")])

    def _record(self, judge: Judgement | None, first: Judgement | None = None) -> None:
        panel = Panel(model=self._llm.model.name, exchanges=list(self._exchanges), judge=judge, first_judge=first)
        self._update(panel=panel)

    def _update(self, **changes: object) -> None:
        self._result = replace(self._result, **changes)


def _is_new(question: str, earlier: Sequence[str]) -> bool:
    own = set(terms(question))
    others = [set(terms(other)) for other in earlier]
    return bool(own) and all(len(own & other) < _SAME_QUESTION * len(own | other) for other in others)
