"""Scores a text and decides whether the score may stand as an answer."""

import math
from collections.abc import Sequence

import numpy as np

from factlight import Screen, Verdict
from factlight_server import notices
from factlight_server.errors import InvalidInput
from factlight_server.inputs.subject import Subject
from factlight_server.models.manifest import ScreenThresholds
from factlight_server.models.session import CHARS_PER_TOKEN_AT_MOST, Floats, TextModel
from factlight_server.stages.screen.abstention import reason_to_abstain
from factlight_server.stages.screen.text import screen_input
from factlight_server.stages.screen.word_model import word_model_in


def fake_margin(model: TextModel, title: str, text: str) -> float:
    return _margin(model.manifest.labels, model.run(screen_input(title, text)))


def _margin(labels: list[str], logits: Floats) -> float:
    """The log odds of fake. A classifier trained elsewhere may have several classes on a side."""
    real, fake = (np.logaddexp.reduce(logits[[label == side for label in labels]]) for side in ("real", "fake"))
    return float(fake - real)


def p_fake(margin: float, word_margin: float, thresholds: ScreenThresholds) -> float:
    logit = thresholds.scale * margin + thresholds.word_scale * word_margin + thresholds.bias
    return 0.5 + 0.5 * math.tanh(logit / 2)


def screen(model: TextModel, subject: Subject) -> Screen:
    return screen_all(model, [subject])[0]


def screen_all(model: TextModel, subjects: Sequence[Subject]) -> list[Screen]:
    thresholds = model.manifest.thresholds
    if thresholds is None:
        raise InvalidInput("FACTLIGHT_SCREEN_MODEL must name a folder made by `factlight export`.")
    chars = model.manifest.max_tokens * CHARS_PER_TOKEN_AT_MOST
    texts = [model.tokenizer.encode(screen_input(one.title, one.text)[:chars]).ids for one in subjects]
    words = word_model_in(model.folder) if thresholds.word_scale else None
    screens = []
    for subject, logits in zip(subjects, model.run_batch(texts), strict=True):
        word_margin = words.margin(subject.title, subject.text) if words else 0
        probability = p_fake(_margin(model.manifest.labels, logits), word_margin, thresholds)
        screens.append(_decided(subject, probability, thresholds, model.manifest.version))
    return screens


def _decided(subject: Subject, probability: float, thresholds: ScreenThresholds, version: str) -> Screen:
    verdict: Verdict = "uncertain"
    abstention = reason_to_abstain(subject)
    if abstention is None:
        if probability < thresholds.real_below:
            verdict = "real"
        elif probability <= thresholds.fake_above:
            abstention = notices.UNSURE()
        elif subject.is_debunk:
            abstention = notices.READS_AS_DEBUNK()
        else:
            verdict = "fake"
    return Screen(
        p_fake=round(probability, 4),
        verdict=verdict,
        sure=abstention is None,
        abstention=abstention,
        model=version,
    )


def explain(result: Screen) -> str:
    if result.abstention:
        return result.abstention.message
    reads_like = "ordinary reporting" if result.verdict == "real" else "known misinformation"
    return f"The text reads like {reads_like}. This judges the writing only: no fact in it has been checked."
