"""Figures for a set of predictions, each with a 95% interval."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_RESAMPLES = 1000
_BINS = 10
_Z = 1.96


class Prediction(NamedTuple):
    gold: str
    verdict: str
    confidence: int
    # Set when the screen alone was run: it leans one way even where it abstains.
    p_fake: float | None = None
    # Another system's verdict on the same row.
    rival: str | None = None

    @property
    def answer(self) -> str:
        return self.verdict if self.p_fake is None else "fake" if self.p_fake > 0.5 else "real"


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    rows: int


def measure(predictions: Sequence[Prediction]) -> dict[str, Figure]:
    """A figure with no rows to rest on is left out."""
    gold, answer, verdict = (
        np.array([getattr(prediction, name) for prediction in predictions]) for name in ("gold", "answer", "verdict")
    )
    decided, has_side = verdict != "uncertain", gold != "uncertain"
    shares = {
        "accuracy": gold == answer,
        "precision": (gold == "fake")[answer == "fake"],
        "recall": (answer == "fake")[gold == "fake"],
        "coverage": decided,
        "decided_accuracy": (gold == verdict)[decided & has_side],
        "verdict_accuracy": (gold == verdict)[decided],
        "real_precision": (gold == "real")[verdict == "real"],
        "real_coverage": (verdict == "real")[gold == "real"],
        "fake_precision": (gold == "fake")[verdict == "fake"],
        "fake_coverage": (verdict == "fake")[gold == "fake"],
        "false_ticks": (verdict == "real")[gold == "fake"],
        "false_alarms": (verdict == "fake")[gold == "real"],
    }
    figures = {name: wilson(int(hits.sum()), len(hits)) for name, hits in shares.items() if len(hits)}

    stated = np.array([stated_probability(prediction) for prediction in predictions])
    answered = answer != "uncertain"
    draws = np.random.default_rng(0).integers(len(gold), size=(_RESAMPLES, len(gold)))
    samples = [np.arange(len(gold)), *draws]
    estimates = {}
    if "fake" in gold:
        estimates["f1"] = [f1(gold[rows], answer[rows], "fake") for rows in samples]
    if len(labels := set(gold)) > 1:
        estimates["macro_f1"] = [macro_f1(gold[rows], answer[rows], labels) for rows in samples]
        if predictions[0].rival:
            rival = np.array([prediction.rival for prediction in predictions])
            estimates["rival_macro_f1"] = [macro_f1(gold[rows], rival[rows], labels) for rows in samples]
            estimates["macro_f1_lead"] = np.subtract(estimates["macro_f1"], estimates["rival_macro_f1"]).tolist()
    if {"real", "fake"} <= labels and all(prediction.p_fake is not None for prediction in predictions):
        p_fake = np.array([prediction.p_fake for prediction in predictions])
        sides = [(p_fake[rows][gold[rows] == "real"], p_fake[rows][gold[rows] == "fake"]) for rows in samples]
        sides = [(real, fake) for real, fake in sides if len(real) and len(fake)]
        estimates["auc"] = [auc(real, fake) for real, fake in sides]
        estimates["balanced_accuracy"] = [float(np.mean(real <= 0.5) + np.mean(fake > 0.5)) / 2 for real, fake in sides]
    if answered.any():
        right = gold == answer
        kept = [rows[answered[rows]] for rows in samples]
        estimates["calibration_error"] = [calibration_error(stated[rows], right[rows]) for rows in kept if len(rows)]
    for name, (value, *others) in estimates.items():
        low, high = np.quantile(others, [0.025, 0.975])
        figures[name] = Figure(value, min(value, float(low)), max(value, float(high)), len(gold))
    return figures


def resampled(values: ArrayLike, statistic: Callable[[np.ndarray], Any]) -> Figure | None:
    if not len(sample := np.asarray(values)):
        return None
    draws = np.random.default_rng(0).choice(sample, (_RESAMPLES, len(sample)))
    low, high = np.quantile([statistic(draw) for draw in draws], [0.025, 0.975])
    return Figure(float(statistic(sample)), float(low), float(high), len(sample))


def wilson(hits: int, rows: int) -> Figure:
    """Unlike resampling, this still gives a width when there are no errors."""
    centre = (hits + _Z**2 / 2) / (rows + _Z**2)
    spread = _Z / (rows + _Z**2) * math.sqrt(hits * (rows - hits) / rows + _Z**2 / 4)
    return Figure(hits / rows, max(0, centre - spread), min(1, centre + spread), rows)


def f1(gold: np.ndarray, answer: np.ndarray, label: str) -> float:
    both = np.sum((gold == label) & (answer == label))
    return float(2 * both / max(1, np.sum(gold == label) + np.sum(answer == label)))


def macro_f1(gold: np.ndarray, answer: np.ndarray, labels: set[str]) -> float:
    return sum(f1(gold, answer, label) for label in sorted(labels)) / len(labels)


def auc(real: np.ndarray, fake: np.ndarray) -> float:
    """How often a fake row scores above a real one. A tie counts half."""
    ordered = np.sort(real)
    below, not_above = np.searchsorted(ordered, fake, "left"), np.searchsorted(ordered, fake, "right")
    return float(np.mean(below + not_above) / (2 * len(real)))


def calibration_error(stated: np.ndarray, right: np.ndarray) -> float:
    """The expected gap between stated and observed accuracy, over ten bins of equal width."""
    bins = np.minimum((stated * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, stated - right)).sum() / len(stated))


def stated_probability(prediction: Prediction) -> float:
    p_fake = prediction.p_fake
    return prediction.confidence / 100 if p_fake is None else max(p_fake, 1 - p_fake)
