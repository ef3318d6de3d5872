"""Scores a text and decides whether the score may stand as an answer."""

import math

from factlight import Notice, Screen, Verdict
from factlight_server.errors import InvalidInput
from factlight_server.runtime.manifest import ScreenThresholds
from factlight_server.runtime.session import TextModel
from factlight_server.screen.abstention import reason_to_abstain
from factlight_server.screen.text import screen_input
from factlight_server.screen.word_model import word_model_in
from factlight_server.subject import Subject


def fake_margin(model: TextModel, title: str, text: str) -> float:
    logits = dict(zip(model.manifest.labels, model.run(screen_input(title, text)), strict=True))
    return float(logits["fake"] - logits["real"])


def p_fake(margin: float, word_margin: float, thresholds: ScreenThresholds) -> float:
    logit = thresholds.scale * margin + thresholds.word_scale * word_margin + thresholds.bias
    return 0.5 + 0.5 * math.tanh(logit / 2)


def screen(model: TextModel, subject: Subject) -> Screen:
    thresholds = model.manifest.thresholds
    if thresholds is None:
        raise InvalidInput("FACTLIGHT_SCREEN_MODEL must name a folder made by `factlight export`.")
    word_margin = word_model_in(model.folder).margin(subject.title, subject.text) if thresholds.word_scale else 0
    probability = p_fake(fake_margin(model, subject.title, subject.text), word_margin, thresholds)
    verdict: Verdict = "uncertain"
    abstention = reason_to_abstain(subject)
    if abstention is None:
        if probability < thresholds.real_below:
            verdict = "real"
        elif probability <= thresholds.fake_above:
            abstention = Notice("unsure", "The writing alone does not point clearly either way.")
        elif subject.is_debunk:
            abstention = Notice("debunk", "The article seems to examine a false claim, and so repeats its wording.")
        else:
            verdict = "fake"
    return Screen(
        p_fake=round(probability, 4),
        verdict=verdict,
        sure=abstention is None,
        abstention=abstention,
        model=model.manifest.version,
    )


def explain(result: Screen) -> str:
    if result.abstention:
        return result.abstention.message
    reads_like = "ordinary reporting" if result.verdict == "real" else "known misinformation"
    return f"The text reads like {reads_like}. This judges the writing only: no fact in it has been checked."
