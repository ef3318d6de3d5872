"""Pairs that web text is full of and NLI data lacks, made from labelled ones by rule.

A debunk repeats the claim word for word, and a wrong number or name leaves nearly every word the same. An untuned
model takes both for support.
"""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files

from factlight_export.stance.pairs import Pair

_WORDING = tomllib.loads((files(__package__) / "wording.toml").read_text(encoding="utf-8"))
_REWORKED_SHARE = 0.4
_SIDED = ("entailment", "contradiction", "debunk")
_NUMBER = re.compile(r"(?<![\w.,-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w-]|[.,]\d)")
_NAME = re.compile(r"\b(?!The |In |A )[A-Z][a-z]+ [A-Z][a-z]+\b")
_MONTH = re.compile(rf"\b(?:{'|'.join(_WORDING['months'])})\b")
_BOUND = re.compile(r"\b(?:than|least|most|over|under|above|below|before|after|since|up to|not|never)\b")
_FUNCTION_WORD = re.compile(r"(?:The|A|An|There|In|It|This|All|Most|No|If|We|Many|Some)\b")


def hard_cases(pairs: Sequence[Pair], draw: random.Random) -> Iterator[Pair]:
    claims = sorted({pair.claim for pair in pairs if len(pair.claim) < 160})
    names = sorted({name for claim in claims for name in _NAME.findall(claim)})
    for claim in claims:
        yield _framed(claim, draw.choice(claims), draw)
    titles = sorted({pair.title for pair in pairs if _names_its_title(pair)})
    yield from _joined(pairs, draw)
    for pair in pairs:
        if pair.label in _SIDED and _names_its_title(pair):
            yield from _replaced(pair, pair.title, draw.choice(titles), "other_subject")
        if len(pair.passage) < 300 and pair.label != "other_subject":
            yield _among_others(pair, draw.choice(pairs), draw)
        if pair.label == "entailment":
            yield from _altered(pair, names, draw)
            if draw.random() < _REWORKED_SHARE and len(pair.passage) < 250:
                yield _reworked(pair, draw.choice(claims), draw)


def _names_its_title(pair: Pair) -> bool:
    return bool(pair.title) and pair.title in pair.claim


def _framed(claim: str, other: str, draw: random.Random) -> Pair:
    """The claim's own words, in a frame that decides the stance."""
    frame, label, weight = zip(*_FRAMES, strict=True)
    (chosen,) = draw.choices(range(len(frame)), weight)
    parts = {name: draw.choice(options) for name, options in _WORDING.items()}
    return Pair(_filled(frame[chosen].format(**parts), claim, other), claim, label[chosen])


def _reworked(pair: Pair, other: str, draw: random.Random) -> Pair:
    """A supporting pair, with the passage debunked or added to, or the claim taken further than the passage goes."""
    addition = draw.choice(_WORDING["addition"])
    return draw.choice(
        [
            pair._replace(passage=_filled(draw.choice(_WORDING["denial"]), pair.passage, other), label="debunk"),
            pair._replace(passage=f"{pair.passage} {draw.choice(_WORDING['aside'])}"),
            pair._replace(claim=_filled(f"<Claim> {addition}.", pair.claim, other), label="partial"),
        ]
    )


def _joined(pairs: Sequence[Pair], draw: random.Random) -> Iterator[Pair]:
    """Two claims on one passage as one. It is supported only if both are."""
    claims: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        claims[pair.passage].append(pair)
    outcomes = {"entailment": "entailment", "contradiction": "contradiction", "neutral": "partial"}
    for group in claims.values():
        supported = next((pair for pair in group if pair.label == "entailment"), None)
        for pair in group:
            if supported and pair is not supported and pair.label in outcomes:
                first, second = draw.sample([supported.claim, pair.claim], 2)
                yield pair._replace(claim=_filled("<Claim>, and <other>.", first, second), label=outcomes[pair.label])


def _among_others(pair: Pair, other: Pair, draw: random.Random) -> Pair:
    """An excerpt holds sentences on other matters, which change nothing."""
    is_apart = other.claim != pair.claim and other.passage != pair.passage and len(other.passage) < 500
    return pair._replace(passage=" ".join(draw.sample([pair.passage, other.passage], 2))) if is_apart else pair


def _replaced(pair: Pair, old: str, new: str, label: str) -> Iterator[Pair]:
    claim = re.sub(rf"\b{re.escape(old)}\b", lambda _: new, pair.claim, count=1)
    if claim != pair.claim and new not in pair.premise:
        yield pair._replace(claim=claim, label=label)


def _filled(wording: str, claim: str, other: str) -> str:
    for name, text in (("claim", claim), ("other", other)):
        words = text.strip(' ."“”')
        inside = words[0].lower() + words[1:] if _FUNCTION_WORD.match(words) else words
        wording = wording.replace(f"<{name}>", inside).replace(f"<{name.title()}>", words)
    return wording


_FRAMES = [
    ("{hearsay} {refutation}", "debunk", 22),
    ("{denial}", "debunk", 24),
    ("{hearsay}", "hearsay", 20),
    ("{hearsay} {confirmation}", "entailment", 8),
    ("{report}", "entailment", 12),
    # Words of refutation alone must not count as a contradiction.
    ("<Claim>. {aside}", "entailment", 10),
    ("{other_denial}", "neutral", 4),
    ("{other_denial} {report}", "entailment", 5),
]


def _altered(pair: Pair, names: Sequence[str], draw: random.Random) -> Iterator[Pair]:
    """A supported claim with one detail changed. Another name is not support, but may be true as well."""

    def shared(pattern: re.Pattern[str]) -> str | None:
        found = sorted(set(pattern.findall(pair.claim)) & set(pattern.findall(pair.passage)))
        return draw.choice(found) if found else None

    changes = []
    if not _BOUND.search(pair.claim):
        if number := shared(_NUMBER):
            changes.append((number, _other_number(number, draw), "contradiction"))
        if month := shared(_MONTH):
            changes.append((month, draw.choice(_WORDING["months"]), "contradiction"))
    if names and (name := shared(_NAME)):
        changes.append((name, draw.choice(names), "other_subject"))
    for old, new, label in changes:
        yield from _replaced(pair, old, new, label)


def _other_number(number: str, draw: random.Random) -> str:
    if re.fullmatch(r"(?:1[5-9]|20)\d\d", number):
        return str(int(number) + draw.choice([-12, -5, -3, -2, 2, 3, 5, 12]))
    value = float(number.replace(",", ""))
    changed = value * draw.choice([0.3, 0.5, 2, 3, 10]) if value >= 5 else value + draw.randint(2, 9)
    return f"{changed:{',' if ',' in number else ''}.{len(number.partition('.')[2])}f}"
