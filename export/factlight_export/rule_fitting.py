"""`factlight train rule`: fits how the evidence's signals become a tick or a cross, which the paper leaves open."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from tqdm import tqdm

from factlight import EvidenceItem, Verdict
from factlight_export.curve_fitting import LEAST_ROWS, fit_curve
from factlight_server.check.cascade import Cascade
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.requests import request_of
from factlight_server.inputs.files.rows import read_rows
from factlight_server.settings import Settings, read_settings
from factlight_server.stages.evidence.curve import Curve
from factlight_server.stages.evidence.rule import SIDE_OF_VERDICT, Rule, Signals, decide, signals

_MAX_ARTICLE_FALSE_ALARMS = 0.02


class Case(NamedTuple):
    label: str
    items: list[EvidenceItem]
    is_claim: bool = True


def fit_rule_on(files: Sequence[Path], out: Path, tick_error: float, cross_error: float) -> None:
    cases = asyncio.run(_weighed_cases(files, read_settings()))
    rule = fit_rule(cases, tick_error, cross_error)
    out.write_bytes(msgspec.json.format(msgspec.json.encode(rule)) + b"\n")
    verdicts = [(decide(case.items, rule).verdict, case.label) for case in cases if case.is_claim]
    for side in SIDE_OF_VERDICT:
        given = [label for verdict, label in verdicts if verdict == side]
        print(f"Of {len(verdicts)} claims it calls {len(given)} {side}, {given.count(side)} of them rightly.")
    print(f"Use it with FACTLIGHT_RULE={out.resolve()}")


def fit_rule(cases: Sequence[Case], tick_error: float, cross_error: float) -> Rule:
    """Claims set the curves. Real articles, if there are any, set the stricter bound for articles."""
    claims = [case for case in cases if case.is_claim]
    rule = Rule(
        real=_curve(claims, "real", tick_error),
        fake=_curve(claims, "fake", cross_error),
        article_error_rate=cross_error,
    )
    return fit_article_bound(rule, [case.items for case in cases if not case.is_claim and case.label == "real"])


def fit_article_bound(rule: Rule, real_articles: Sequence[list[EvidenceItem]]) -> Rule:
    """Half the claims' error rate, or less if that still accuses too many."""
    for percent in range(round(50 * rule.fake.error_rate), -1, -1):
        rule = replace(rule, article_error_rate=percent / 100)
        accused = sum(decide(items, rule.for_articles()).verdict == "fake" for items in real_articles)
        if accused <= _MAX_ARTICLE_FALSE_ALARMS * len(real_articles):
            break
    return rule


def _curve(claims: Sequence[Case], verdict: Verdict, error_rate: float) -> Curve[Signals]:
    rows = [(found, case.label == verdict) for case in claims if (found := signals(case.items, verdict))]
    if len(rows) < LEAST_ROWS:
        raise InvalidInput(
            f"It takes {LEAST_ROWS} claims with a document that {SIDE_OF_VERDICT[verdict]} them, and there are "
            f"{len(rows)}. Rows need a `title`, a `label` and `evidence`, and no `text`."
        )
    rising, falling = ("best", "best_among_others", "second", "share"), ("others", "opposed", "opposed_share")
    return fit_curve(rows, error_rate, rising=rising, falling=falling)


async def _weighed_cases(files: Sequence[Path], settings: Settings) -> list[Case]:
    rows = [(row.label(), request_of(row, path.parent)) for path in files for row in read_rows(path)]
    cascade = Cascade(replace(settings, llm="off"), store=None)
    cases = []
    for label, request in tqdm(rows, "Weighing", mininterval=5):
        check = await cascade.run(replace(request, depth="evidence", private=True))
        if check.evidence and label != "satire":
            cases.append(Case(label, check.evidence.items, check.kind == "claim"))
    await cascade.close()
    return cases
