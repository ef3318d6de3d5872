"""`factlight train rule`: fits how the readings' signals become a tick or a cross, which the paper leaves open."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Engine
from tqdm import tqdm

from factlight import EvidenceItem, Verdict
from factlight_export.curve_fitting import LEAST_ROWS, fit_curve
from factlight_export.own_library import library_of
from factlight_server.check.cascade import Cascade
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.requests import request_of
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.curve import Curve
from factlight_server.settings import Settings, read_settings
from factlight_server.stages.evidence.decide.rule import Curves, Rule, by_rule, read_rule
from factlight_server.stages.evidence.decide.signals import OPPOSITE, SIDE_OF_VERDICT, Signals, signals
from factlight_server.stages.evidence.gather.trust import OPEN, TRUSTED

_MAX_ARTICLE_FALSE_ALARMS = 0.02
_FOR_A_SIDE = ("best", "relevance", "second", "third", "rated")
_OF_A_RUMOUR = ("debunked", "hearsay", "debunk_wording")


class Case(NamedTuple):
    label: str
    items: list[EvidenceItem]
    is_claim: bool = True
    file: str = ""


def fit_rule_on(
    files: Sequence[Path], library: Sequence[Path], out: Path, risks: Mapping[Verdict, float], wrong_share: float
) -> None:
    settings = replace(read_settings(), llm="off")
    with library_of(library, settings) as store:
        cases = asyncio.run(weighed_cases(files, settings, store))
    rule = fit_rule(cases, risks, wrong_share)
    out.write_bytes(msgspec.json.format(msgspec.json.encode(rule)) + b"\n")
    for file in dict.fromkeys(case.file for case in cases if case.is_claim):
        counts = Counter((case.label, by_rule(case.items, rule).verdict) for case in cases if case.file == file)
        told = [f"{counts[label, verdict]} {label} called {verdict}" for label in OPPOSITE for verdict in OPPOSITE]
        print(f"{file}: of {counts.total()} claims, {', '.join(told)}.")
    print(f"Use it with FACTLIGHT_RULE={out.resolve()}")


def fit_rule(cases: Sequence[Case], risks: Mapping[Verdict, float], wrong_share: float) -> Rule:
    """Claims set the curves. Where a level of trust has too few, the shipped curves stay."""
    claims, shipped = [case for case in cases if case.is_claim], read_rule()
    fitted = {(trust, side): _curve(claims, trust, side, risks[side]) for trust in (TRUSTED, OPEN) for side in OPPOSITE}
    if not any(fitted.values()):
        raise InvalidInput(
            f"It takes {LEAST_ROWS} claims with a document that takes their side. Rows need a `title`, a `label`, no "
            "`text`, and either `evidence` or a --library."
        )
    curves = {key: curve or shipped.curve(*key) for key, curve in fitted.items()}
    for key in (key for key, curve in fitted.items() if curve):
        while curves[key].error_rate > 0 and _worst_share(claims, _rule_of(curves), *key) > wrong_share:
            curves[key] = replace(curves[key], error_rate=max(0, round(curves[key].error_rate - 0.01, 2)))
    real_articles = [case.items for case in cases if not case.is_claim and case.label == "real"]
    return fit_article_bound(_rule_of(curves), real_articles)


def fit_article_bound(rule: Rule, real_articles: Sequence[list[EvidenceItem]]) -> Rule:
    """Half the claims' error rate, or less if that still accuses too many."""
    for percent in range(round(50 * rule.open.fake.error_rate), -1, -1):
        rule = replace(rule, article_error_rate=percent / 100)
        accused = sum(by_rule(items, rule.for_articles()).verdict == "fake" for items in real_articles)
        if accused <= _MAX_ARTICLE_FALSE_ALARMS * len(real_articles):
            break
    return rule


def _rule_of(curves: Mapping[tuple[str, Verdict], Curve[Signals]]) -> Rule:
    trusted, open_ = (Curves(real=curves[one, "real"], fake=curves[one, "fake"]) for one in (TRUSTED, OPEN))
    return Rule(trusted=trusted, open=open_, article_error_rate=0)


def _curve(claims: Sequence[Case], trust: str, verdict: Verdict, error_rate: float) -> Curve[Signals] | None:
    """A file's true and false claims weigh the same, so that no verdict gains by being the commoner one."""
    counts = Counter((case.file, case.label) for case in claims)

    def weight(case: Case) -> float:
        sided = counts[case.file, "real"] + counts[case.file, "fake"]
        return sided / 2 / counts[case.file, case.label] if case.label in SIDE_OF_VERDICT else 1

    found = [(case, own) for case in claims if (own := signals(case.items, verdict, trust))]
    if len(found) < LEAST_ROWS:
        return None
    rising, falling = (_FOR_A_SIDE, _OF_A_RUMOUR) if verdict == "real" else ((*_FOR_A_SIDE, *_OF_A_RUMOUR), ())
    rows, weights = [(own, case.label == verdict) for case, own in found], [weight(case) for case, _ in found]
    return fit_curve(rows, error_rate, rising=rising, falling=("opposed", *falling), weights=weights)


def _worst_share(claims: Sequence[Case], rule: Rule, trust: str, verdict: Verdict) -> float:
    """Of the claims of the other label that get this verdict, in the files that rest mostly on that level of trust."""
    shares = [0.0]
    for file in {case.file for case in claims}:
        own = [case for case in claims if case.file == file]
        levels = Counter(item.trust for case in own for item in case.items)
        others = [case for case in own if case.label == OPPOSITE[verdict]]
        if others and (levels[TRUSTED] >= levels[OPEN]) == (trust == TRUSTED):
            shares.append(sum(by_rule(case.items, rule).verdict == verdict for case in others) / len(others))
    return max(shares)


async def weighed_cases(files: Sequence[Path], settings: Settings, library: Engine) -> list[Case]:
    """Only a row that brings no evidence is given the library."""
    rows = [(path.name, row.label(), request_of(row, path.parent)) for path in files for row in read_rows(path)]
    alone, stocked = Cascade(settings, None), Cascade(settings, library)
    cases = []
    for file, label, request in tqdm(rows, "Weighing", mininterval=5):
        check = await (alone if request.evidence else stocked).run(replace(request, depth="evidence", private=True))
        # A label does not say which of a post's claims it is for.
        if check.evidence and label != "satire" and not (check.kind == "claim" and check.other_claims):
            cases.append(Case(label, check.evidence.items, check.kind == "claim", file))
    await asyncio.gather(alone.close(), stocked.close())
    return cases
