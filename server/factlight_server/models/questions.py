"""Turns a yes-or-no question into the statement that it asks about."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from factlight_server.models.session import Floats, TextModel
from factlight_server.text.grammar import has_question_mark, has_question_word, without_asking
from factlight_server.text.language import ENGLISH, MEASURED

WEIGHTS = Path(__file__).with_name("questions.npy")
BE = ("is", "are", "was", "were")
HELPING_VERBS = (*BE, "has", "have", "had", "do", "does", "did", "can", "could", "will", "would", "should", "must")

_OPENING = re.compile(
    rf"(?:(?:so|but|and|hey|hi|ok|okay|wait|quick question)[,:]? )*(?P<verb>{'|'.join(HELPING_VERBS)}|wo(?=n)|ca(?=n))"
    r"(?:n['’]?t)? (?P<rest>.+ .+)",
    re.IGNORECASE,
)
_DOUBT = re.compile(r" (?:really|actually|truly|seriously|honestly)\b| or not$", re.IGNORECASE)
_SHORTENED = {"wo": "will", "ca": "can"}
_MOST_WORDS = 60


def statement_asked(encoder: TextModel | None, sentence: str, language: str) -> str | None:
    """None unless yes or no answers it. "Isn't X Y?" asks the same as "Is X Y?". English needs the encoder."""
    if has_question_word(sentence, language) or language not in MEASURED:
        return None
    said = without_asking(sentence, language)
    if language != ENGLISH or not encoder or not (asked := _OPENING.fullmatch(said)):
        return said if has_question_mark(sentence) else None
    verb = _SHORTENED.get(asked["verb"].lower(), asked["verb"].lower())
    # People leave the question mark out, but "Will Smith won" and "Do not drink" ask nothing.
    if not has_question_mark(sentence) and verb not in (*BE, "does", "did", "has"):
        return None
    words = _DOUBT.sub("", asked["rest"]).split()
    if len(words) < 2:
        return None
    scores = boundaries(encoder, verb, words[:_MOST_WORDS]) @ _weights()[int(verb in BE)]
    # "Of" joins two nouns, so the subject does not end beside it.
    scores[["of" in pair for pair in pairwise(words[:_MOST_WORDS])]] = -np.inf
    end = 1 + int(np.argmax(scores))
    stated = " ".join([*words[:end], verb, *words[end:]])
    return f"{stated[0].upper()}{stated[1:]}."


def boundaries(encoder: TextModel, verb: str, words: Sequence[str]) -> Floats:
    """For each place where the subject may end, the vectors of the words on both sides. Training uses them too."""
    encoding = encoder.tokenizer.encode([verb, *words, "?"], is_pretokenized=True)
    vectors = encoder.run_ids(encoding.ids)
    spans = [encoding.word_to_tokens(number) or (0, 1) for number in range(1, len(words) + 1)]
    own = np.array([vectors[start:end].mean(axis=0) for start, end in spans])
    return np.hstack([own[:-1], own[1:]])


@cache
def _weights() -> Floats:
    """A row for the other verbs, and one for "to be"."""
    return np.asarray(np.load(WEIGHTS), np.float32)
