"""The panel stage: the personas and the judge, then the final classifier."""

from msgspec.structs import replace

from factlight import Check, Evidence
from factlight_server import notices
from factlight_server.errors import UserError
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import FINAL
from factlight_server.models.llm.interface import LlmError
from factlight_server.models.loader import Models
from factlight_server.stages.evidence.decide.judge_rule import JudgeRule
from factlight_server.stages.evidence.stage import EvidenceStage
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.panel.final_classifier import classify
from factlight_server.stages.panel.final_input import reading_of
from factlight_server.stages.panel.result import PanelResult
from factlight_server.stages.panel.rounds import OnProgress, Rounds
from factlight_server.text.language import ENGLISH

_NO_EVIDENCE = Evidence(
    verdict="uncertain", confidence=0, decisive=False, rule="no_evidence", support=0, contradiction=0, items=[]
)


class PanelStage:
    def __init__(self, models: Models, finder: EvidenceStage, rule: JudgeRule | None) -> None:
        self._models = models
        self._finder = finder
        self._rule = rule

    def may_change(self, check: Check, llm: MeteredLlm) -> bool:
        """False if the verdict is settled, and this judge has not earned the right to take one back."""
        rule = self._rule if self._rule and self._rule.model == llm.model.name and not llm.method.paper_rule else None
        return rule is None or rule.lowers or check.evidence is None or check.evidence.verdict == "uncertain"

    async def run(self, subject: Subject, check: Check, llm: MeteredLlm, on_progress: OnProgress) -> PanelResult:
        """`check` holds the claim and its evidence."""
        check = check if llm.method.shows_evidence else replace(check, evidence=_NO_EVIDENCE)
        assert check.evidence
        try:
            result = await self._ask(subject, check, llm, on_progress)
        except LlmError as error:
            warning = error.warning("The evidence stage's verdict stands.")
            return PanelResult(evidence=check.evidence, verdict=check.verdict, warnings=[warning])
        is_english = check.claim is not None and check.claim.language == ENGLISH
        return await self._classify(subject, check, result) if is_english and llm.method.final != "off" else result

    async def _ask(self, subject: Subject, check: Check, llm: MeteredLlm, on_progress: OnProgress) -> PanelResult:
        while True:
            room = llm.model.room
            try:
                return await Rounds(llm, subject, check, self._finder, self._rule, self._models).run(on_progress)
            except LlmError as error:
                # A prompt that was too long has taught the model's client a smaller size.
                if error.kind != notices.LLM_CONTEXT or llm.model.room >= room:
                    raise

    async def _classify(self, subject: Subject, check: Check, result: PanelResult) -> PanelResult:
        reading = reading_of(replace(check, evidence=result.evidence, panel=result.panel), subject.text)
        try:
            return replace(result, final=await in_background(classify, await self._models.load(FINAL), reading))
        except UserError as error:
            return replace(result, warnings=[*result.warnings, notices.FINAL_UNAVAILABLE(cause=error)])
