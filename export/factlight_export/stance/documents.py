"""Pairs from claims that were labelled against one whole document, read as the evidence stage would read it."""

import random
from collections.abc import Iterator, Sequence

import msgspec
from tqdm import tqdm

from factlight import Document
from factlight_export.stance.pairs import Pair
from factlight_server.inputs.files.rows import Row
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.cut.passages import Passage, words_of
from factlight_server.stages.evidence.rank.relevance import Ranker, rank
from factlight_server.text.language import ENGLISH

_LABELS = {"real": "entailment", "fake": "contradiction"}
# Another sentence may settle the claim as well, so a passage that is not gold is a noisy example.
_WITHOUT_GOLD_SHARE = 0.3
_OPENING_CHARS = 60


def document_pairs(rows: Sequence[Row], ranker: Ranker, draw: random.Random) -> list[Pair]:
    return [pair for row in tqdm(rows, "Ranking passages", mininterval=10) for pair in _pairs(row, ranker, draw)]


def _pairs(row: Row, ranker: Ranker, draw: random.Random) -> Iterator[Pair]:
    """The best passage if it is all that the label rests on, or else the best few if they are."""
    claim, document = row.text("title"), _document(row)
    unsettled = "partial" if row.text("support") == "partially_supported" else "neutral"
    label, title = _LABELS.get(row.label(), unsettled), document.title or ""
    gold = [str(sentence)[:_OPENING_CHARS] for sentence in row.fields.get("gold", [])]

    def read(passages: Sequence[Passage]) -> str:
        return words_of(document, passages)

    for found in rank(claim, [(document, ENGLISH)], ranker):
        texts = [read(found.passages[:1]), read(found.passages)] if gold else [read(found.passages)]
        if whole := next((text for text in texts if all(one in text for one in gold)), None):
            yield Pair(whole, claim, label, title)
        rest = [read([passage]) for passage in found.passages[1:]]
        others = [text for text in rest if not any(one in text for one in gold)]
        if gold and others and draw.random() < _WITHOUT_GOLD_SHARE:
            yield Pair(others[-1], claim, "neutral", title)


def _document(row: Row) -> Candidate:
    try:
        (document,) = msgspec.convert(row.fields.get("evidence"), tuple[Document])
    except msgspec.ValidationError as error:
        raise row.error("needs a `stance`, or a `label` and one document in `evidence`") from error
    return Candidate(document.url, document.title, None, document.text, "caller")
