"""A run's figures as text."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from factlight_export.evaluation.metrics import Figure, Prediction

NAMES = {
    "real_coverage": "Real rows called real",
    "fake_coverage": "Fake rows called fake",
    "false_alarms": "Real rows called fake",
    "false_ticks": "Fake rows called real",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "auc": "AUC",
    "precision": "Precision (fake)",
    "recall": "Recall (fake)",
    "f1": "F1 (fake)",
    "macro_f1": "Macro-F1",
    "rival_macro_f1": "  of the other system",
    "macro_f1_lead": "  lead over it, paired",
    "evidence_macro_f1": "  before the panel",
    "panel_lead": "  gain by the panel, paired",
    "judge_macro_f1": "  of the judge alone",
    "calibration_error": "Calibration error",
    "coverage": "Coverage: says real or fake",
    "verdict_accuracy": "  and is right",
    "decided_accuracy": "  not counting uncertain rows",
    "real_precision": "Right when it says real",
    "fake_precision": "Right when it says fake",
    "changed": "Verdicts the panel changed",
    "changed_rightly": "  from wrong to right",
    "changed_wrongly": "  from right to wrong",
    "final_accuracy": "Final classifier's accuracy",
    "las": "LAS",
    "utility_accuracy": "Utility: accuracy",
    "utility_f1": "  F1",
    "utility_precision": "  precision",
    "utility_recall": "  recall",
    "rev": "REV (nats)",
    "llm_calls": "LLM calls (mean number)",
    "llm_tokens": "LLM tokens (mean number)",
    "panel_seconds": "Panel (median seconds)",
}
_DECIMALS_OF_AMOUNTS = {"rev": 3, "llm_calls": 1, "llm_tokens": 0, "panel_seconds": 1}
_ABLATION_COLUMNS = {
    "macro_f1": "Macro-F1",
    "judge_macro_f1": "Judge alone",
    "coverage": "Coverage",
    "llm_calls": "Calls",
}


class Report(NamedTuple):
    group: str
    # The ablation, or the screen of a cross-domain table. Else empty.
    variant: str
    llm: str | None
    predictions: list[Prediction]
    figures: dict[str, Figure]

    @property
    def heading(self) -> str:
        return ", ".join(filter(None, (self.group, self.variant, self.llm)))


Table = tuple[str, list[list[str]]]


def shown(name: str, figure: Figure | None) -> str:
    if figure is None:
        return "-"
    scale, decimals = (1, _DECIMALS_OF_AMOUNTS[name]) if name in _DECIMALS_OF_AMOUNTS else (100, 1)
    value, low, high = (f"{scale * number:.{decimals}f}" for number in figure[:3])
    return f"{value} [{low}, {high}]"


def as_json(report: Report) -> str:
    about = {"set": report.group, "variant": report.variant or None, "llm": report.llm, "rows": len(report.predictions)}
    return json.dumps(about | {name: figure._asdict() for name, figure in report.figures.items()})


def tables_of(reports: Sequence[Report]) -> Iterator[Table]:
    """Each has a caption, and its first row heads the columns."""
    for report in reports:
        rows = [
            [label, shown(name, one), str(one.rows)]
            for name, label in NAMES.items()
            if (one := report.figures.get(name))
        ]
        yield f"{report.heading}: {len(report.predictions)} rows", [["", "Percent, with 95% interval", "Of"], *rows]
    groups, variants = (list(dict.fromkeys(getattr(one, part) for one in reports)) for part in ("group", "variant"))
    figures = {(one.group, one.variant): one.figures for one in reports}
    if len(variants) > 1 and reports[0].llm:
        for group in groups:
            rows = [
                [one, *(shown(name, figures[group, one].get(name)) for name in _ABLATION_COLUMNS)] for one in variants
            ]
            yield f"Ablations on {group}, with {reports[0].llm}", [["", *_ABLATION_COLUMNS.values()], *rows]
    elif variants[0] and not reports[0].llm:
        for name in ("accuracy", "f1"):
            rows = [[one, *(shown(name, figures[group, one].get(name)) for group in groups)] for one in variants]
            yield f"{NAMES[name]} of each screen on each set", [["", *groups], *rows]


def as_text(table: Table) -> str:
    caption, rows = table
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows)
    return "\n  ".join([f"\n{caption}", *lines])
