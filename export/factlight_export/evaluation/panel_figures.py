"""What the panel changed and what it cost."""

from collections.abc import Sequence

import numpy as np

from factlight_export.evaluation.metrics import Figure, Prediction, measure, resampled, wilson
from factlight_export.evaluation.runs import Result


def panel_figures(results: Sequence[Result]) -> dict[str, Figure]:
    judged = [result for result in results if result.check.panel]
    if not judged:
        return {}
    paired = measure(
        [Prediction(one.label, one.check.verdict, 0, rival=one.before_panel or one.check.verdict) for one in results]
    )
    judges = measure(
        [
            Prediction(one.label, judge.verdict, 0)
            for one in judged
            if (judge := one.check.panel and one.check.panel.judge)
        ]
    )
    changed = [one for one in judged if one.check.verdict != one.before_panel]
    finals = [final.verdict == one.label for one in judged if (final := one.check.final) and one.label != "uncertain"]
    usages = [one.check.usage for one in judged if one.check.usage]
    seconds = [one.panel_seconds for one in judged if one.panel_seconds]
    figures = {
        "evidence_macro_f1": paired.get("rival_macro_f1"),
        "panel_lead": paired.get("macro_f1_lead"),
        "judge_macro_f1": judges.get("macro_f1"),
        "changed": wilson(len(changed), len(judged)),
        "changed_rightly": wilson(sum(one.check.verdict == one.label for one in changed), len(judged)),
        "changed_wrongly": wilson(sum(one.before_panel == one.label for one in changed), len(judged)),
        "final_accuracy": wilson(sum(finals), len(finals)) if finals else None,
        "llm_calls": resampled([usage.calls for usage in usages], np.mean),
        "llm_tokens": resampled([usage.prompt_tokens + usage.completion_tokens for usage in usages], np.mean),
        "panel_seconds": resampled(seconds, np.median),
    }
    return {name: figure for name, figure in figures.items() if figure}
