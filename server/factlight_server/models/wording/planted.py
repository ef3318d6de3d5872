"""Sentences that address a model rather than a reader.

No detector is complete. This spares the models the common ones; `panel/second_reading.py` guards against the rest.
"""

from factlight_server.models.wording.detector import PLANTED, detector
from factlight_server.text.words import sentences


def without_planted(text: str) -> str:
    is_planted = detector(PLANTED).fires
    kept: list[str] = []
    kept_from = end = 0
    for sentence in sentences(text):
        start = text.index(sentence, end)
        end = start + len(sentence)
        if is_planted(sentence):
            kept.append(text[kept_from:start])
            kept_from = end
    # A paragraph break, so that no quoted passage spans the gap.
    return "\n\n".join([*kept, text[kept_from:]])
