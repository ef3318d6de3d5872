"""`factlight train rule`: fits how the evidence's signals become a tick or a cross, which the paper leaves open."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import astuple, replace
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from factlight import EvidenceItem, Verdict
from factlight_server.check.cascade import Cascade
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.requests import request_of
from factlight_server.inputs.files.rows import read_rows
from factlight_server.settings import Settings, read_settings
from factlight_server.stages.evidence.rule import SIDE_OF_VERDICT, Curve, Rule, Signals, decide, signals

_LEAST_ROWS = 10
_MAX_ARTICLE_FALSE_ALARMS = 0.02
_SHRINKAGE = 0.3
# Whatever the rows happen to show, more evidence for a side may never count against it, nor the reverse.
_RISING, _FALLING, _FREE = (0, None), (None, 0), (None, None)
_DIRECTIONS = {
    **dict.fromkeys(("best", "best_among_others", "second", "share"), _RISING),
    **dict.fromkeys(("others", "opposed", "opposed_share"), _FALLING),
}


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


def _curve(claims: Sequence[Case], verdict: Verdict, error_rate: float) -> Curve:
    """Logistic regression, with a bound on the sign of some weights."""
    rows = [(found, case.label == verdict) for case in claims if (found := signals(case.items, verdict))]
    if len(rows) < _LEAST_ROWS:
        raise InvalidInput(
            f"It takes {_LEAST_ROWS} claims with a document that {SIDE_OF_VERDICT[verdict]} them, and there are "
            f"{len(rows)}. Rows need a `title`, a `label` and `evidence`, and no `text`."
        )
    inputs, right = np.array([(1, *astuple(found)) for found, _ in rows]), np.array([one for _, one in rows])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ weights
        cost = np.sum(np.logaddexp(0, logits) - right * logits) + _SHRINKAGE * weights @ weights / 2
        return float(cost), inputs.T @ (expit(logits) - right) + _SHRINKAGE * weights

    names = Signals.__struct_fields__
    bounds = [_FREE, *(_DIRECTIONS.get(name, _FREE) for name in names)]
    bias, *weights = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(3).tolist()
    return Curve(bias=bias, weights=Signals(**dict(zip(names, weights, strict=True))), error_rate=error_rate)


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
