"""Runs labelled rows through the served models."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Engine
from tqdm import tqdm

from factlight import Check, CheckRequest, Verdict, __version__
from factlight_export.evaluation.ablations import ablated
from factlight_export.evaluation.journal import Journal, RememberingLlm, digest
from factlight_server import notices
from factlight_server.check.cascade import Cascade
from factlight_server.errors import InvalidInput, UserError
from factlight_server.inputs.files.rows import Row
from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import FINAL, SCREEN, STANCE, VIDEO
from factlight_server.models.llm.interface import Completion
from factlight_server.models.manifest import read_manifest
from factlight_server.notices import Effect, with_effect
from factlight_server.settings import Settings
from factlight_server.stages.method import Method
from factlight_server.stages.panel.final_input import reading_of
from factlight_server.store.revision import revision


class Case(NamedTuple):
    file: str
    row: Row
    request: CheckRequest


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """A line of a run's `checks.jsonl`. Its first fields make it a row for `factlight train final`."""

    label: str
    title: str = ""
    text: str = ""
    image_summary: str = ""
    justification: str = ""
    before_panel: Verdict | None = None
    # Left out if some of the panel's calls were replayed.
    panel_seconds: float | None = None
    check: Check


class Run:
    def __init__(self, settings: Settings, store: Engine, out: Path | None, library: str = "") -> None:
        """`library` tells one that was made for this run from any other."""
        self._settings = settings
        self.cascade = Cascade(settings, store)
        self._results = Journal(out and out / "checks.jsonl", Result)
        replies, llm = Journal(out and out / "llm.jsonl", Completion), self.cascade.llm
        self._llm = RememberingLlm(llm, replies, digest(_llm_settings(settings))) if llm else None
        self.cascade.llm = self._llm
        own = [folder for spec in (SCREEN, STANCE, FINAL, VIDEO) if (folder := self.cascade.models.own_folder(spec))]
        rules = self.cascade.rule, self.cascade.judge_rule
        self._setup = digest(
            __version__, replace(settings, threads=0), library or revision(store), rules, *map(read_manifest, own)
        )

    async def results(self, cases: Sequence[Case], ablations: Sequence[str]) -> dict[str, list[Result]]:
        """By ablation. With none, the one key is empty."""
        method = self.cascade.method
        methods = {name: ablated(method, name) for name in ablations} or {"": method}
        found: dict[str, list[Result]] = {name: [] for name in methods}
        try:
            for case in tqdm(cases, "Checking", mininterval=5, delay=2):
                try:
                    for name, result in (await self._results_of(case, methods)).items():
                        found[name].append(result)
                except InvalidInput as error:
                    raise case.row.error(str(error)) from error
        finally:
            await self.cascade.close()
        return found

    async def _results_of(self, case: Case, methods: Mapping[str, Method]) -> dict[str, Result]:
        """The stages before the panel run once for all the methods."""
        results, weighed = {}, None
        for name, method in methods.items():
            key = digest(self._setup, method, case.request, case.row.label())
            if (result := self._results.get(key)) is None:
                self.cascade.method = method
                weighed = weighed or await self._up_to_panel(case.request)
                result = self._results.add(key, await self._finish(case.row.label(), *weighed))
            results[name] = result
        return results

    async def _up_to_panel(self, request: CheckRequest) -> tuple[Subject, Check]:
        subject = await self.cascade.subject_of(request)
        check = await self.cascade.screen(subject)
        while check.stage in ("video", "evidence"):
            check = await self.cascade.advance(subject, check)
        if subject.has_footage and not check.footage:
            raise InvalidInput(" ".join(warning.message for warning in check.warnings))
        return subject, check

    async def _finish(self, label: str, subject: Subject, weighed: Check) -> Result:
        result = Result(label=label, check=weighed)
        if weighed.stage == "panel":
            started, replayed = time.perf_counter(), self._llm and self._llm.replayed
            check = await self.cascade.advance(subject, weighed)
            seconds = time.perf_counter() - started if self._llm and self._llm.replayed == replayed else None
            result = Result(label=label, check=check, before_panel=weighed.verdict, panel_seconds=seconds)
        if result.check.stage:
            result = replace(result, check=await self.cascade.advance(subject, result.check))
        faults = with_effect(result.check.warnings, Effect.PANEL_MISSING)
        if faults and (subject.depth == "panel" or notices.PANEL_OFFERED.is_of(faults[0])):
            raise UserError(f"The panel cannot be measured. {faults[0].message}")
        return replace(result, **reading_of(result.check, subject.text)._asdict()) if result.check.evidence else result


def _llm_settings(settings: Settings) -> tuple[object, ...]:
    names = ("llm", "llm_model", "llm_file", "llm_max_tokens", "llm_temperature", "llm_reasoning_effort")
    return tuple(getattr(settings, name) for name in names)
