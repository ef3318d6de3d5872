"""Keeps an LLM's inventions from reaching the reader."""

import re
from collections.abc import Sequence

from factlight import EvidenceItem
from factlight_server.stages.evidence.read.figures import compare
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.language import ENGLISH
from factlight_server.text.words import names, sentences, terms, words

_MAX_CHARS = 800
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^“”]+)”|«([^«»]+)»|‘([^‘]+?)’(?!\w)|(?<!\w)'((?:[^']|(?<=\w)'\w)++)'(?!\w)")
_MARKER = re.compile(r" ?\[(?=[^\[\]]{0,30}\d)[^\[\]]{1,61}\]")
_ADDRESS = re.compile(
    r"(?:https?://|www\.)[^\s\"')]*\w|(?<![\w.-])[a-z0-9][\w.-]+\.(?:com|org|net|gov|edu|info|io|uk)\b", re.I
)


def known_citations(cited: Sequence[int], items: Sequence[EvidenceItem]) -> list[int]:
    return [item.id for item in items if item.id in cited]


def can_answer(item: EvidenceItem, question: str, answer: str = "") -> bool:
    """The document names something that the question does, and has every name and number of the answer."""
    said = " ".join([item.title or "", item.url, item.quote, *item.passages])
    asked = set(terms(" ".join(names(question.partition(" ")[2]))))
    return (not asked or bool(asked & set(terms(said)))) and not split_outside(answer, f"{said} {question}")[1]


def has_amounts(item: EvidenceItem, claim: str) -> bool:
    """A page on the same matter with no figure, or with another, does not bear out the claim's."""
    found = compare(claim, " ".join([item.title or "", item.quote, *item.passages]), (ENGLISH, ENGLISH))
    return all(one.kind == "date" for one in [*found.missing, *(match.claimed for match in found.differing)])


def closest_sentence(item: EvidenceItem, text: str) -> str:
    found = sentences("\n".join(item.passages or [item.quote]))
    return max(zip(lexical_scores(text, found), found, strict=True))[1]


def grounded(text: str, claim: str, items: Sequence[EvidenceItem]) -> str | None:
    """The text without markers of unknown evidence, or None if it makes up a quotation or an address."""
    text = " ".join(text.split())[:_MAX_CHARS]
    sources = [claim, *(item.quote for item in items)]
    for match in _QUOTED.finditer(text):
        if not any(_spaced(match[0]) in _spaced(source) for source in sources):
            return None
    known = " ".join([*sources, *(item.url for item in items)]).lower()
    if any(address.lower() not in known for address in _ADDRESS.findall(text)):
        return None
    ids = {str(item.id) for item in items}
    return _MARKER.sub(lambda match: match[0] if set(re.findall(r"\d+", match[0])) <= ids else "", text) or None


def cited_sentences(text: str, claim: str, cited: Sequence[EvidenceItem]) -> list[str]:
    """Those with no name or number but the claim's and the cited items', each with its marks."""
    known = [f"{item.source.domain if item.source else ''} {item.title or ''} {item.quote}" for item in cited]
    within, _ = split_outside(_MARKER.sub("", grounded(text, claim, cited) or ""), " ".join([claim, *known]))
    marks = "".join(f"[{item.id}]" for item in cited)
    return [f"{one.removesuffix('.')} {marks}." for one in sentences(within) if cited]


def split_outside(text: str, shown: str) -> tuple[str, str]:
    """The sentences that keep to what the model was shown, and those with a name or a number from elsewhere."""
    known = {*terms(shown), "judg", "evidenc", "sourc", "item"}
    parts: tuple[list[str], list[str]] = ([], [])
    for sentence in sentences(text):
        # Any word has a capital at the start of a sentence.
        named = terms(" ".join(names(sentence.partition(" ")[2])))
        numbers = [term for term in terms(_MARKER.sub("", sentence)) if term[0].isdigit()]
        parts[not known.issuperset([*named, *numbers])].append(sentence)
    return " ".join(parts[0]), " ".join(parts[1])


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
