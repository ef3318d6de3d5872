"""`factlight eval`: which rows are run, by which variants, and how their results are grouped."""

import argparse
import asyncio
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from factlight import CheckRequest, Depth
from factlight_export.evaluation.ablations import ABLATIONS
from factlight_export.evaluation.journal import digest
from factlight_export.evaluation.metrics import Prediction, measure
from factlight_export.evaluation.page import write_page
from factlight_export.evaluation.panel_figures import panel_figures
from factlight_export.evaluation.rationale import rationale_figures
from factlight_export.evaluation.runs import Case, Result, Run
from factlight_export.evaluation.tables import Report, as_json, as_text, tables_of
from factlight_export.labelled import read_labelled
from factlight_export.own_library import library_of
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.requests import request_of
from factlight_server.inputs.files.rows import Row
from factlight_server.models.catalog import FINAL
from factlight_server.models.loader import Models
from factlight_server.models.session import TextModel
from factlight_server.settings import Settings, read_settings
from factlight_server.store.database import open_store

_POOLED = "all files"
_FINDINGS = {"mismatch": "fake", "match": "real"}


def evaluate(options: argparse.Namespace) -> None:
    settings = read_settings()
    ablations = [] if options.ablate is None else options.ablate or list(ABLATIONS)
    if ablations and (options.screen or options.depth not in (None, "panel")):
        raise InvalidInput("--ablate measures the panel, so it goes with no --screen and no other --depth.")
    cases = _cases(options, "panel" if ablations else options.depth)
    readers = None
    if options.rationale:
        readers = asyncio.run(Models(settings).load(FINAL)), TextModel(options.rationale)
    if options.out:
        try:
            options.out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInput(f"--out {options.out}: {error.strerror}") from error

    reports = []
    for variant, results in _results(settings, options, cases, ablations).items():
        for group, members in _grouped(options, cases, results).items():
            predictions = [_prediction(case, result, options.against) for case, result in members]
            own = [result for _, result in members]
            figures = measure(predictions) | panel_figures(own) | (rationale_figures(own, *readers) if readers else {})
            llm = next((result.check.panel.model for result in own if result.check.panel), None)
            reports.append(Report(group, variant, llm, predictions, figures))
    print(*(map(as_json, reports) if options.json else map(as_text, tables_of(reports))), sep="\n")
    if options.out:
        write_page(reports, options.out / "report.html")
        print(f"The report is {options.out / 'report.html'}", file=sys.stderr)


def _cases(options: argparse.Namespace, depth: Depth | None) -> list[Case]:
    # Satire is neither: it has no gold verdict to be scored against.
    cases = [
        Case(str(path), row, _request(row, path.parent, depth, without_evidence=options.without_evidence))
        for path in options.files
        for row in read_labelled(path)[: options.limit]
        if row.label() != "satire"
    ]
    if not cases:
        raise InvalidInput("Every row is satire, which has no verdict to be measured against.")
    for column in [*options.by, *filter(None, [options.against])]:
        if not any(column.lower() in case.row.fields for case in cases):
            raise InvalidInput(f"No row has the column `{column}`.")
    return cases


def _request(row: Row, folder: Path, depth: Depth | None, *, without_evidence: bool) -> CheckRequest:
    request = request_of(row, folder)
    request = replace(request, evidence=[]) if without_evidence else request
    return replace(request, depth=depth or ("evidence" if request.kind == "claim" else "screen"))


def _results(
    settings: Settings, options: argparse.Namespace, cases: Sequence[Case], ablations: Sequence[str]
) -> dict[str, list[Result]]:
    own = options.library
    with nullcontext(open_store(settings)) if own is None else library_of(own, settings) as store:
        run = partial(
            Run, store=store, out=options.out, library="" if own is None else digest(*map(Path.read_bytes, own))
        )
        if not options.screen:
            return asyncio.run(run(settings).results(cases, ablations))
        runs = {str(folder): run(replace(settings, screen_model=folder.absolute())) for folder in options.screen}
        return {name: asyncio.run(one.results(cases, []))[""] for name, one in runs.items()}


def _grouped(
    options: argparse.Namespace, cases: Sequence[Case], results: Sequence[Result]
) -> dict[str, list[tuple[Case, Result]]]:
    groups: dict[str, list[tuple[Case, Result]]] = defaultdict(list)
    for case, result in zip(cases, results, strict=True):
        parts = [f"{case.file}, {column}={value}" for column in options.by if (value := case.row.text(column.lower()))]
        for group in (case.file, *parts, *([_POOLED] if options.pool else [])):
            groups[group].append((case, result))
    return {group: groups[group] for group in sorted(groups, key=lambda group: (group == _POOLED, group))}


def _prediction(case: Case, result: Result, against: str | None) -> Prediction:
    check = result.check
    p_fake = check.screen.p_fake if check.screen and case.request.depth == "screen" else None
    verdict: str = check.verdict
    if check.footage and p_fake is not None:
        p_fake, verdict = check.footage.p_mismatch, _FINDINGS.get(check.footage.finding, "uncertain")
    rival = case.row.label(against.lower()) if against else None
    return Prediction(result.label, verdict, check.confidence, p_fake, rival)
