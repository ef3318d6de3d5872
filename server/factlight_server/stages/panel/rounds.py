"""The judge's reading, the personas' rounds of questions (Algorithm 1), and persuasion on `uncertain`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from factlight import Check, Evidence, Exchange, Judgement, Notice, Panel, Persuasion
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.llm.interface import LlmError, as_data
from factlight_server.models.loader import Models
from factlight_server.stages.evidence.decide.judge import with_judge
from factlight_server.stages.evidence.decide.judge_rule import JudgeRule
from factlight_server.stages.evidence.stage import EvidenceStage
from factlight_server.stages.evidence.toolkit import load_toolkit
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.panel import prompts
from factlight_server.stages.panel.agents import Agents
from factlight_server.stages.panel.context import context_for
from factlight_server.stages.panel.leads import Lead, lead_of, leads_for
from factlight_server.stages.panel.persuasion_agent import analyse
from factlight_server.stages.panel.result import PanelResult
from factlight_server.stages.panel.second_reading import read_again
from factlight_server.stages.persuasion.stage import mark_persuasion
from factlight_server.text.language import ENGLISH
from factlight_server.text.words import terms

OnProgress = Callable[[PanelResult], Awaitable[None]]

_SAME_QUESTION = 0.75
# The persuasion agent and the judge's second decision.
_CLOSING_CALLS = 2


class Rounds:
    def __init__(
        self,
        llm: MeteredLlm,
        subject: Subject,
        check: Check,
        finder: EvidenceStage,
        rule: JudgeRule | None,
        models: Models,
    ) -> None:
        assert check.evidence
        self._llm = llm
        self._method = llm.method
        self._subject = subject
        self._check = check
        self._finder = finder
        self._models = models
        self._rule = rule and (rule if subject.is_of_one_claim else rule.for_articles())
        self._web_searches_left = llm.method.searches
        self._exchanges: list[Exchange] = []
        self._notes: list[str] = []
        self._read_again: dict[tuple[object, ...], Judgement] = {}
        self._result = PanelResult(evidence=check.evidence, verdict=check.evidence.verdict)

    async def run(self, on_progress: OnProgress) -> PanelResult:
        method = self._method
        judged = None if method.every_round else await self._judge()
        for number in range(1, method.rounds + 1):
            if judged and not await self._is_worth_a_round(number, judged):
                break
            known = len(self._exchanges)
            self._llm.reserved = 1
            for personas in [[one] for one in method.personas] if method.in_turn else [list(method.personas)]:
                await self._question_and_answer(number, personas)
                self._record(None)
                await on_progress(self._result)
            if judged and len(self._exchanges) == known:
                break
            judged = judged and await self._judge()
        judged = judged or await self._judge()
        self._record(judged)
        if self._subject.persuasion or (method.persuasion and self._result.verdict == "uncertain"):
            await self._weigh_persuasion(judged)
        return self._result

    @property
    def _evidence(self) -> Evidence:
        return self._result.evidence

    @property
    def _checked(self) -> Check:
        return replace(self._check, evidence=self._evidence)

    async def _agents(self) -> Agents:
        context = await asyncio.to_thread(
            context_for, self._llm.model, self._subject, self._checked, self._evidence.items
        )
        return Agents(self._llm, context)

    async def _is_worth_a_round(self, number: int, judged: Judgement) -> bool:
        """Unless the caller asked for them, the personas come in only on doubt, and if there is more to read."""
        if number == 1 and self._subject.depth == "panel":
            return self._llm.affords(2)
        personas = len(self._method.personas)
        calls = personas + (personas if self._llm.model.small else 1) + 1 + _CLOSING_CALLS
        if (self._result.verdict != "uncertain" and judged.accepted) or not self._llm.affords(calls):
            return False
        return self._subject.depth == "panel" or await self._finder.can_look_further(self._subject, self._checked)

    async def _question_and_answer(self, number: int, personas: Sequence[str]) -> None:
        asked: dict[str, str] = {}
        for lead in await self._leads(number, personas):
            if lead.link or _is_new(lead.question, [*asked.values(), *(one.question for one in self._exchanges)]):
                asked[lead.persona] = lead.question
                await self._look_further(lead)
        answers = await (await self._agents()).answers(list(asked.values()), self._notes) if asked else []
        for (persona, question), (answer, cited) in zip(asked.items(), answers, strict=True):
            self._exchanges.append(
                Exchange(round=number, persona=persona, question=question, answer=answer, citations=cited)
            )
            await self._remember(self._exchanges[-1])

    async def _leads(self, number: int, personas: Sequence[str]) -> list[Lead]:
        assert self._check.claim
        claim = self._check.claim.text
        if self._llm.model.small and self._method.looks_further:
            names_in = (await load_toolkit(self._models, self._subject.owner, is_english=True)).english_names
            leads = await in_background(list, leads_for(claim, self._evidence.items, names_in))
            done = {one.question for one in self._exchanges}
            # Only the search for a link has been shown to help, so only that is made unasked.
            wanted = [one for one in leads if one.link or self._subject.depth == "panel"]
            return [one for one in wanted if one.persona in personas and one.question not in done]
        agents = await self._agents()
        written = await asyncio.gather(
            *(agents.question(persona, self._notes, is_first_round=number == 1) for persona in personas)
        )
        return [lead_of(one, question, claim) for one, question in zip(personas, written, strict=True) if question]

    async def _look_further(self, lead: Lead) -> None:
        if self._method.looks_further and self._method.shows_evidence:
            # A link is between documents that are at hand.
            on_web = self._web_searches_left > 0 and not lead.link
            self._web_searches_left -= on_web
            evidence, warnings = await self._finder.look_further(
                self._subject, self._checked, lead.persona, lead.query, lead.link, on_web=on_web
            )
            self._update(evidence=evidence, warnings=self._result.warnings + warnings)

    async def _remember(self, exchange: Exchange) -> None:
        marks = "".join(f"[{number}]" for number in exchange.citations)
        if self._method.in_turn:
            insight = await (await self._agents()).note(exchange.question, exchange.answer, self._notes)
            self._notes.append(f"Q: {as_data(exchange.question)} Note: {as_data(insight or exchange.answer)} {marks}")
        # A small model's answers are passages that it reads anyway.
        elif not self._llm.model.small:
            self._notes.append(f"Q: {as_data(exchange.question)} A: {as_data(exchange.answer)} {marks}".rstrip())

    async def _judge(self, *, after_persuasion: bool = False) -> Judgement:
        self._llm.reserved = 0
        notes = self._notes if self._method.shows_evidence else [*self._notes, prompts.NO_EVIDENCE]
        agents = await self._agents()
        opinion = await self._with_quotes_verified(agents, await agents.opinion(notes))
        # An endpoint's model may be known only now.
        rule = (
            self._rule
            if self._rule and self._rule.model == self._llm.model.name and not self._method.paper_rule
            else None
        )
        verdict, confidence = with_judge(self._evidence, opinion, self._method, rule, after_persuasion=after_persuasion)
        # The built-in model errs more often than the evidence stage may, so without a fitted rule it only advises.
        is_measured = (rule or self._method.paper_rule) and self._check.claim and self._check.claim.language == ENGLISH
        if self._llm.model.small and self._method.shows_evidence and not is_measured:
            verdict, confidence = self._evidence.verdict, None
        self._update(verdict=verdict, confidence=confidence)
        return replace(opinion, accepted=verdict == opinion.verdict)

    async def _with_quotes_verified(self, agents: Agents, opinion: Judgement) -> Judgement:
        quotes = await self._finder.verified(self._subject, self._checked, opinion.verdict, opinion.quotes)
        if not quotes:
            return replace(opinion, quotes=[])
        if (key := (opinion.verdict, *quotes)) not in self._read_again:
            self._read_again[key] = await read_again(agents, replace(opinion, quotes=quotes))
        return replace(opinion, quotes=self._read_again[key].quotes, explanation=self._read_again[key].explanation)

    async def _weigh_persuasion(self, first: Judgement) -> None:
        """A failure here leaves the first decision standing."""
        try:
            tagged = self._check.persuasion or await self._tagged()
            self._update(persuasion=tagged)
            found = await analyse(self._llm, self._subject, self._notes, tagged)
            self._update(persuasion=found)
            if found.spans and self._result.verdict == "uncertain" and self._evidence.items:
                self._notes.append(prompts.persuasion_note(found))
                self._record(await self._judge(after_persuasion=True), first)
        except LlmError as error:
            self._update(warnings=[*self._result.warnings, error.warning("The wording was not weighed.")])

    async def _tagged(self) -> Persuasion | None:
        found = await mark_persuasion(self._models, self._subject)
        if isinstance(found, Notice):
            self._update(warnings=[*self._result.warnings, found])
            return None
        return found

    def _record(self, judge: Judgement | None, first: Judgement | None = None) -> None:
        panel = Panel(model=self._llm.model.name, exchanges=list(self._exchanges), judge=judge, first_judge=first)
        self._update(panel=panel)

    def _update(self, **changes: object) -> None:
        self._result = replace(self._result, **changes)


def _is_new(question: str, earlier: Sequence[str]) -> bool:
    own = set(terms(question))
    others = [set(terms(other)) for other in earlier]
    return bool(own) and all(len(own & other) < _SAME_QUESTION * len(own | other) for other in others)
