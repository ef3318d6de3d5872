"""Pairs from claims that were labelled against one whole document, read as the evidence stage would read it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec
from tqdm import tqdm

from factlight import Document
from factlight_export.stance.pairs import Pair
from factlight_server.inputs.files.rows import Row
from factlight_server.models.session import TextModel
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.excerpts import MAX_EXCERPT_CHARS, excerpts

_LABELS = {"real": "entailment", "fake": "contradiction"}
# Another sentence may settle the claim as well, so a page without its gold ones is a noisy example.
_WITHOUT_GOLD_SHARE = 0.3
_OPENING_CHARS = 60


def document_pairs(rows: Sequence[Row], encoder: TextModel, draw: random.Random) -> list[Pair]:
    return [pair for row in tqdm(rows, "Choosing excerpts", mininterval=10) for pair in _pairs(row, encoder, draw)]


def _pairs(row: Row, encoder: TextModel, draw: random.Random) -> Iterator[Pair]:
    claim, document = row.text("title"), _document(row)
    unsettled = "partial" if row.text("support") == "partially_supported" else "neutral"
    label, title = _LABELS.get(row.label(), unsettled), document.title or ""
    gold = [str(sentence) for sentence in row.fields.get("gold", [])]

    def read(page: Candidate) -> str:
        return " ".join(passage for excerpt in excerpts(claim, [page], encoder) for passage in excerpt.passages)

    excerpt = read(document)
    if label == unsettled or all(sentence[:_OPENING_CHARS] in excerpt for sentence in gold):
        yield Pair(excerpt, claim, label, title)
    if gold and len(together := " ".join(gold)) <= MAX_EXCERPT_CHARS:
        yield Pair(together, claim, label, title)
    if gold and label != unsettled and draw.random() < _WITHOUT_GOLD_SHARE:
        rest = [line for line in document.text.splitlines() if not any(one[:_OPENING_CHARS] in line for one in gold)]
        if excerpt := read(replace(document, text="\n".join(rest))):
            yield Pair(excerpt, claim, "neutral", title)


def _document(row: Row) -> Candidate:
    try:
        (document,) = msgspec.convert(row.fields.get("evidence"), tuple[Document])
    except msgspec.ValidationError as error:
        raise row.error("needs a `stance`, or a `label` and one document in `evidence`") from error
    return Candidate(document.url, document.title, None, document.text, "caller")
