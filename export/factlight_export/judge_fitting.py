"""`factlight train judge`: fits how far one LLM's judge can be trusted, on the checks of labelled claims."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from factlight import Evidence, Judgement, Verdict
from factlight_export.curve_fitting import LEAST_ROWS, fit_curve
from factlight_export.labelled import labelled_checks
from factlight_server.errors import InvalidInput
from factlight_server.models.curve import Curve
from factlight_server.stages.evidence.decide.judge_rule import JudgeRule, JudgeSignals, judge_signals
from factlight_server.stages.evidence.decide.signals import OPPOSITE

_LEAST_REVERSALS = 5


class Judged(NamedTuple):
    label: str
    model: str
    evidence: Evidence
    judge: Judgement


def fit_judge_on(files: Sequence[Path], out: Path, tick_error: float, cross_error: float) -> None:
    cases = [
        Judged(label, check.panel.model, check.evidence, check.panel.first_judge or check.panel.judge)
        for label, check in labelled_checks(files)
        if check.evidence and check.panel and check.panel.judge and check.panel.judge.p_real is not None
    ]
    rule = fit_judge(cases, tick_error, cross_error)
    out.write_bytes(msgspec.json.format(msgspec.json.encode(rule)) + b"\n")
    verdicts = [(rule.decide(case.evidence, case.judge)[0], case.label) for case in cases]
    for side in ("real", "fake"):
        given = [label for verdict, label in verdicts if verdict == side]
        print(f"Of {len(verdicts)} claims it calls {len(given)} {side}, {given.count(side)} of them rightly.")
    print(f"It holds for {rule.model}. Use it with FACTLIGHT_JUDGE_RULE={out.resolve()}")


def fit_judge(cases: Sequence[Judged], tick_error: float, cross_error: float) -> JudgeRule:
    if len(models := {case.model for case in cases}) != 1:
        raise InvalidInput(
            f"The checks must have been judged by one LLM, and name {len(models)}. Use `eval --depth panel`."
        )

    def fitted(rows: Sequence[Judged], *, lowers: bool) -> JudgeRule:
        real, fake = _curve(rows, "real", tick_error), _curve(rows, "fake", cross_error)
        return JudgeRule(model=cases[0].model, real=real, fake=fake, reverses=lowers, lowers=lowers)

    rule = fitted(cases, lowers=True)
    decided = [(case, rule.decide(case.evidence, case.judge)[0]) for case in cases]
    taken_back = [case for case, verdict in decided if case.evidence.verdict not in ("uncertain", verdict)]
    if taken_back and mean(case.evidence.verdict == case.label for case in taken_back) > 0.5:
        return fitted([case for case in cases if case.evidence.verdict == "uncertain"], lowers=False)
    wrong = [verdict != case.label for case, verdict in decided if OPPOSITE.get(verdict) == case.evidence.verdict]
    return replace(rule, reverses=len(wrong) >= _LEAST_REVERSALS and mean(wrong) <= min(tick_error, cross_error))


def _curve(cases: Sequence[Judged], side: Verdict, error_rate: float) -> Curve[JudgeSignals]:
    rows = [(found, case.label == side) for case in cases if (found := judge_signals(case.evidence, case.judge, side))]
    if len(rows) < LEAST_ROWS:
        raise InvalidInput(f"It takes {LEAST_ROWS} claims that were found {side}, and there are {len(rows)}.")
    return fit_curve(rows, error_rate, rising=("judge", "best"), falling=("judge_opposed", "opposed", "off_subject"))
