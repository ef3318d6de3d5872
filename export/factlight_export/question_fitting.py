"""`factlight train questions`: where a yes-or-no question's subject ends, learnt from statements turned around."""

import asyncio
import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.questions import BE, HELPING_VERBS, boundaries
from factlight_server.models.session import Floats, TextModel
from factlight_server.settings import read_settings
from factlight_server.text.words import sentences

_EACH = 3000
_MOST_WORDS, _LONGEST_SUBJECT = 22, 8
_SHRINKAGE = 1.0
_NO_SUBJECT = re.compile(
    r"[,:;\"“”(]|^(?:In|On|At|By|For|After|Before|During|When|While|If|But|And|So|As|With|Since|What|Says)\b"
    r"|\b(?:that|who|which|to|said|says|shows|\w+ly)\b"
)
_OBJECT = re.compile(r"(?:the|an?|in|on|at|to|from|with|its|his|her|their|no|more|over|[A-Z\d].*)")
_IRREGULAR = {"won": "win", "became": "become", "made": "make", "took": "take", "gave": "give", "lost": "lose"}
_IRREGULAR |= {"left": "leave", "wrote": "write", "began": "begin", "got": "get", "had": "have", "has": "have"}

# The verb, the other words, and how many of those are the subject.
Question = tuple[str, list[str], int]


def fit_questions(files: Sequence[Path], out: Path) -> None:
    encoder = asyncio.run(Models(read_settings()).load(ENCODER))
    texts = {
        one
        for file in files
        for row in read_rows(file)
        for part in ("title", "text")
        for one in sentences(row.text(part))
    }
    questions = [found for text in sorted(texts) if (found := as_question(text, encoder))]
    random.Random(0).shuffle(questions)
    # Short ones first, as people's questions are.
    questions.sort(key=lambda one: len(one[1]) > _MOST_WORDS // 2)
    groups = [[one for one in questions if (one[0] in BE) == is_be][:_EACH] for is_be in (False, True)]
    if not all(groups):
        raise InvalidInput("The files hold too few plain English statements.")
    np.save(out, np.array([_fitted(group, encoder) for group in groups], np.float16))


def as_question(statement: str, encoder: TextModel) -> Question | None:
    """None unless the first verb is plain to see."""
    words = statement.rstrip(".").split()
    for at in range(1, min(len(words) - 1, _LONGEST_SUBJECT + 1) if len(words) <= _MOST_WORDS else 0):
        subject, word, rest = words[:at], words[at], words[at + 1 :]
        if _NO_SUBJECT.search(" ".join(subject)):
            break
        if _OBJECT.fullmatch(rest[0]) and word not in BE and (bare := _bare_verb(word, encoder)):
            return "does" if word == "has" else "did", [*subject, bare, *rest], at
        if word in HELPING_VERBS:
            # "Will it close" has the shape of "does it close", of which statements have few.
            verb = "does" if word in ("will", "would") and rest[0] not in ("be", "not") else word
            return verb, [*subject, *rest[rest[0] == "not" :]], at
        if word.endswith("ed"):
            break
    return None


def _bare_verb(word: str, encoder: TextModel) -> str | None:
    stems = (word[:-1], word[:-2]) if word.endswith("ed") and word.islower() and len(word) > 4 else ()
    return _IRREGULAR.get(word) or next((one for one in stems if encoder.tokenizer.token_to_id(one)), None)


def _fitted(questions: Sequence[Question], encoder: TextModel) -> Floats:
    """A softmax over each question's places."""
    kept = [one for one in questions if len(one[1]) > one[2]]
    places = [boundaries(encoder, verb, words) for verb, words, _ in tqdm(kept, "Reading", mininterval=10)]
    sizes = [len(one) for one in places]
    inputs, starts = np.vstack(places), np.cumsum([0, *sizes[:-1]])
    right = starts + [end - 1 for *_, end in kept]

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(inputs @ weights.astype(np.float32), dtype=np.float64)
        shares = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        slope = shares.astype(np.float32) @ inputs - inputs[right].sum(axis=0) + _SHRINKAGE * weights
        return -np.log(shares[right]).sum() + _SHRINKAGE * weights @ weights / 2, slope

    return np.asarray(minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x)
