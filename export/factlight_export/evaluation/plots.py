"""The plots of a run's report, each as an HTML image."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from factlight_export.evaluation.metrics import stated_probability
from factlight_export.evaluation.tables import NAMES, Report

_VERDICTS = ("real", "uncertain", "fake")


def overview(reports: Sequence[Report]) -> str:
    name = "macro_f1" if all("macro_f1" in report.figures for report in reports) else "accuracy"
    value, low, high = 100 * np.array([report.figures[name][:3] for report in reports]).T
    figure = Figure((8, 1.1 + 0.35 * len(reports)), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(value, range(len(reports)), xerr=np.abs([value - low, high - value]), fmt="o", capsize=3)
    labels = [f"{Path(report.group).name} {report.variant}"[-60:] for report in reports]
    axes.set_yticks(range(len(reports)), labels, parse_math=False)
    axes.set(xlim=(0, 100), ylim=(len(reports) - 0.5, -0.5), xlabel=f"{NAMES[name]}, percent, with 95% interval")
    return _image(figure, f"{NAMES[name]} of each set")


def details(report: Report) -> str:
    figure = Figure((8, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw_confusion(left, report)
    _draw_reliability(right, report)
    return _image(figure, "Verdicts by label, and accuracy by stated confidence")


def _draw_confusion(axes: Axes, report: Report) -> None:
    pairs = [(one.gold, one.verdict) for one in report.predictions]
    counts = np.array([[pairs.count((gold, verdict)) for verdict in _VERDICTS] for gold in _VERDICTS])
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=2 * counts.max())
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count), ha="center", va="center")
    axes.set(
        xticks=range(3), xticklabels=_VERDICTS, yticks=range(3), yticklabels=_VERDICTS, xlabel="Verdict", ylabel="Label"
    )


def _draw_reliability(axes: Axes, report: Report) -> None:
    answered = [one for one in report.predictions if one.answer != "uncertain"]
    stated = np.array([stated_probability(one) for one in answered])
    right, bins = np.array([one.answer == one.gold for one in answered]), np.minimum(stated * 10, 9).astype(int)
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for members in (bins == number for number in set(bins)):
        axes.scatter(stated[members].mean(), right[members].mean(), s=15 + 300 * members.mean(), color="tab:blue")
    axes.set(xlabel="Stated confidence (area: share of rows)", ylabel="Share right")


def _image(figure: Figure, description: str) -> str:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg")
    return f'<p><img alt="{description}" src="data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}">'
