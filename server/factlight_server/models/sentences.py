"""A small model's reading of running text: the kind of each sentence, and where unpunctuated ones start."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from factlight_server.models.session import TextModel, softmax
from factlight_server.text.words import MAX_PASSAGE_CHARS, sentence_spans

# The first token is labelled with a kind, and every other with one of the last two labels.
KINDS = ("claim", "opinion", "question", "greeting")
LABELS = (*KINDS, "inside", "start")
MAX_TOKENS = 128
_BATCH = 16
# Of each stretch that is read, the last words are read again with what follows them.
_STRETCH_WORDS, _OVERLAP_WORDS = 70, 20
_SHORTEST_WORDS = 3
_PUNCTUATION = re.compile(r"(?<!\d)[.,:]|[.,:](?!\d)|[!?;\"“”()—–]")
# Fewer words than this without a full stop are one sentence, such as a heading.
_RUN_ON_WORDS = 16
_WORDS_TO_A_COMMA = 30
_ENDED = re.compile(r"[.!?…。][\W_]{0,8}$")


def unpunctuated(text: str) -> str:
    """As speech is transcribed."""
    return " ".join(_PUNCTUATION.sub(" ", text).lower().split())


def kinds_of(model: TextModel, sentences: Sequence[str]) -> list[dict[str, float]]:
    """The probability of each kind, for each sentence."""
    ids = [encoding.ids for encoding in model.tokenizer.encode_batch(list(sentences))]
    order, found = sorted(range(len(ids)), key=lambda at: len(ids[at])), {}
    for batch in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
        for at, logits in zip(batch, model.run_batch([ids[at] for at in batch]), strict=True):
            found[at] = dict(zip(KINDS, softmax(logits[0, : len(KINDS)]).tolist(), strict=True))
    return [found[at] for at in range(len(ids))]


def sentence_starts(model: TextModel, text: str) -> list[int]:
    """Where sentences begin in a text without full stops, after the first."""
    words = list(re.finditer(r"\S+", text))
    starts, at = [0], 0
    while at < len(words):
        stretch = words[at : at + _STRETCH_WORDS]
        encoding = model.tokenizer.encode([unpunctuated(word[0]) for word in stretch], is_pretokenized=True)
        logits = model.run_ids(encoding.ids)
        trusted = len(stretch) - (_OVERLAP_WORDS if at + len(stretch) < len(words) else _SHORTEST_WORDS - 1)
        for number in range(1, trusted):
            tokens = encoding.word_to_tokens(number)
            if tokens and logits[tokens[0], -1] > logits[tokens[0], -2] and at + number - starts[-1] >= _SHORTEST_WORDS:
                starts.append(at + number)
        if at + len(stretch) == len(words):
            break
        at = starts[-1] if starts[-1] > at else at + trusted - 1
    return [words[number].start() for number in starts[1:]]


def spans_of(model: TextModel, text: str) -> Iterator[tuple[int, int]]:
    """A text's sentences, even where it has no punctuation."""
    for start, end in _with_cuts_mended(text):
        run = text[start:end]
        count = len(run.split())
        is_run_on = count >= _RUN_ON_WORDS and not _ENDED.search(run) and run.count(", ") * _WORDS_TO_A_COMMA < count
        inner = sentence_starts(model, run) if is_run_on else []
        for first, last in pairwise([0, *inner, len(run)]):
            piece = run[first:last].rstrip()
            is_whole = len(piece) <= 2 * MAX_PASSAGE_CHARS
            for own_start, own_end in [(0, len(piece))] if is_whole else sentence_spans(piece):
                yield start + first + own_start, start + first + own_end


def _with_cuts_mended(text: str) -> list[tuple[int, int]]:
    """The splitter cuts a long run of words at a fixed length, wherever that falls."""
    spans: list[tuple[int, int]] = []
    was_cut = False
    for start, end in sentence_spans(text):
        spans.append((spans.pop()[0] if was_cut and "\n\n" not in text[spans[-1][1] : start] else start, end))
        was_cut = end - start > MAX_PASSAGE_CHARS - 40 and not _ENDED.search(text[start:end])
    return spans
