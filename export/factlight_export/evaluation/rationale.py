"""What the justifications are worth to the final classifier: REV, LAS and utility (AMPEND-LS 5.1)."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from factlight_export.evaluation.metrics import Figure, f1, resampled
from factlight_export.evaluation.runs import Result
from factlight_server.models.session import TextModel
from factlight_server.stages.panel.final_classifier import classify
from factlight_server.stages.panel.final_input import Reading

# p_fake is rounded to four places.
_LEAST = 1e-4


def rationale_figures(results: Sequence[Result], final: TextModel, blind: TextModel) -> dict[str, Figure]:
    """`blind` was trained on the same rows without their justifications."""
    scored = [one for one in results if one.justification and one.label != "uncertain"]
    readings = [Reading(one.title, one.text, one.image_summary, one.justification) for one in scored]
    bare = [reading._replace(justification="") for reading in readings]
    told, untold, never_told = (
        np.array([classify(model, reading).p_fake for reading in inputs])
        for model, inputs in ((final, readings), (final, bare), (blind, bare))
    )
    return rationale_scores(np.array([one.label == "fake" for one in scored]), told, untold, never_told)


def rationale_scores(fake: np.ndarray, told: np.ndarray, untold: np.ndarray, blind: np.ndarray) -> dict[str, Figure]:
    """From p_fake by the classifier with the justification, by the same without, and by the blind one."""

    def likelihood(p_fake: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(np.where(fake, p_fake, 1 - p_fake), _LEAST))

    def utility(score: str, rows: np.ndarray) -> float:
        return _scores(fake[rows], told[rows] > 0.5)[score] - _scores(fake[rows], blind[rows] > 0.5)[score]

    figures = {
        "rev": resampled(likelihood(told) - likelihood(blind), np.mean),
        "las": resampled(((told > 0.5) == fake).astype(int) - ((untold > 0.5) == fake), np.mean),
        **{
            f"utility_{score}": resampled(np.arange(len(fake)), partial(utility, score))
            for score in ("accuracy", "f1", "precision", "recall")
        },
    }
    return {name: figure for name, figure in figures.items() if figure}


def _scores(fake: np.ndarray, called_fake: np.ndarray) -> dict[str, float]:
    gold, answer = (np.where(flags, "fake", "real") for flags in (fake, called_fake))
    hits = np.sum(fake & called_fake)
    return {
        "accuracy": float(np.mean(gold == answer)),
        "f1": f1(gold, answer, "fake"),
        "precision": hits / max(1, called_fake.sum()),
        "recall": hits / max(1, fake.sum()),
    }
