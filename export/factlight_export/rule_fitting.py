"""`factlight train rule`: fits the decision rule's thresholds, which the paper leaves open."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace
from tqdm import tqdm

from factlight import EvidenceItem
from factlight_export.evaluation.metrics import macro_f1
from factlight_server.checker import Checker
from factlight_server.errors import InvalidInput
from factlight_server.evidence.rule import Rule, decide
from factlight_server.files.requests import request_of
from factlight_server.files.rows import read_rows
from factlight_server.settings import Settings, read_settings

Case = tuple[str, list[EvidenceItem]]

# The floors keep a passage that is shown as for or against at least plausibly so.
_GRID = {
    "supports_from": (0.5, 0.6, 0.7),
    "contradicts_from": (0.35, 0.4, 0.5, 0.6, 0.7),
    "relevant_from": (0.3, 0.35, 0.4, 0.45, 0.5),
    "high_from": (0.55, 0.6, 0.65, 0.7),
    "real_from": (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6),
    "fake_up_to": (0, -0.05, -0.1, -0.15, -0.2, -0.3, -0.4),
}
_MAX_FALSE_ALARMS = 0.15
_MAX_WRONG = 0.15
_MAX_ARTICLE_FALSE_ALARMS = 0.02


def fit_rule_on(files: Sequence[Path], out: Path) -> None:
    """Claims set the thresholds. Real articles, if there are any, set the stricter bound for articles."""
    cases = asyncio.run(_weighed_cases(files, read_settings()))
    if not cases["claim"]:
        raise InvalidInput("There is no claim to fit on: rows need a `title`, a `label` and `evidence`, and no `text`.")
    rule = fit_article_bound(fit_rule(cases["claim"]), [items for label, items in cases["article"] if label == "real"])
    out.write_bytes(msgspec.json.format(msgspec.json.encode(rule)) + b"\n")
    print(f"Fitted on {len(cases['claim'])} claims and {len(cases['article'])} articles: {rule}")


async def _weighed_cases(files: Sequence[Path], settings: Settings) -> dict[str, list[Case]]:
    rows = [(row.label(), request_of(row, path.parent)) for path in files for row in read_rows(path)]
    checker = Checker(replace(settings, llm="off"), store=None)
    cases = defaultdict(list)
    for label, request in tqdm(rows, "Weighing", mininterval=5):
        check = [state async for state in checker.run(replace(request, depth="evidence", private=True))][-1]
        if check.evidence and label != "satire":
            cases[check.kind].append((label, check.evidence.items))
    await checker.close()
    return cases


def fit_article_bound(rule: Rule, real_articles: Sequence[list[EvidenceItem]]) -> Rule:
    for bound in np.arange(rule.fake_up_to, -1.01, -0.05):
        rule = replace(rule, article_fake_up_to=round(float(bound), 2))
        accused = sum(decide(items, rule.for_articles()).verdict == "fake" for items in real_articles)
        if accused <= _MAX_ARTICLE_FALSE_ALARMS * len(real_articles):
            break
    return rule


def fit_rule(cases: Sequence[Case]) -> Rule:
    """Coordinate ascent on macro-F1, with a steep price on too many false alarms, and on too many wrong verdicts."""
    gold = np.array([label for label, _ in cases])

    def merit(rule: Rule) -> float:
        verdicts = np.array([decide(items, rule).verdict for _, items in cases])
        false_alarms = np.sum((gold == "real") & (verdicts == "fake")) / max(1, np.sum(gold == "real"))
        decided = (gold != "uncertain") & (verdicts != "uncertain")
        wrong = np.sum(decided & (gold != verdicts)) / max(1, np.sum(decided))
        excess = max(0.0, float(false_alarms) - _MAX_FALSE_ALARMS) + max(0.0, float(wrong) - _MAX_WRONG)
        return macro_f1(gold, verdicts, set(gold)) - 10 * excess

    rule = msgspec.convert({name: values[len(values) // 2] for name, values in _GRID.items()}, Rule)
    previous = None
    while rule != previous:
        previous = rule
        for name, values in _GRID.items():
            # Of equal merit, the first wins, so the stricter values go first.
            rule = max((replace(rule, **{name: value}) for value in reversed(values)), key=merit)

    outcomes = defaultdict(list)
    for label, items in cases:
        if (decision := decide(items, rule)).verdict != "uncertain":
            outcomes[decision.case].append(decision.verdict == label)
    smoothed = {case: round(100 * (sum(right) + 1) / (len(right) + 2)) for case, right in sorted(outcomes.items())}
    return replace(rule, confidence=smoothed)
