"""Pairs that web text is full of and NLI data lacks, made from labelled ones by rule.

A debunk repeats the claim word for word, and a wrong number or name leaves nearly every word the same. An untuned
model takes both for support.
"""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files

from factlight_export.stance.pairs import Pair

_WORDING = tomllib.loads((files(__package__) / "wording.toml").read_text(encoding="utf-8"))
_REWORKED_SHARE = 0.6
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
    for pair in pairs:
        if pair.label == "entailment":
            yield from _altered(pair, names, draw)
            if draw.random() < _REWORKED_SHARE and len(pair.passage) < 250:
                yield _reworked(pair, draw.choice(claims), draw)


def _framed(claim: str, other: str, draw: random.Random) -> Pair:
    """The claim's own words, in a frame that decides the stance."""
    frame, label, weight = zip(*_FRAMES, strict=True)
    (chosen,) = draw.choices(range(len(frame)), weight)
    parts = {name: draw.choice(options) for name, options in _WORDING.items()}
    return Pair(_filled(frame[chosen].format(**parts), claim, other), claim, label[chosen])


def _reworked(pair: Pair, other: str, draw: random.Random) -> Pair:
    """A supporting pair, with the passage debunked or added to, or the claim taken further than the passage goes."""
    return draw.choice(
        [
            Pair(_filled(draw.choice(_WORDING["denial"]), pair.passage, other), pair.claim, "contradiction"),
            Pair(f"{pair.passage} {draw.choice(_WORDING['aside'])}", pair.claim, "entailment"),
            Pair(pair.passage, _filled(f"<Claim> {draw.choice(_WORDING['addition'])}.", pair.claim, other), "neutral"),
        ]
    )


def _filled(wording: str, claim: str, other: str) -> str:
    for name, text in (("claim", claim), ("other", other)):
        words = text.strip(' ."“”')
        inside = words[0].lower() + words[1:] if _FUNCTION_WORD.match(words) else words
        wording = wording.replace(f"<{name}>", inside).replace(f"<{name.title()}>", words)
    return wording


_FRAMES = [
    ("{hearsay} {refutation}", "contradiction", 22),
    ("{denial}", "contradiction", 24),
    ("{hearsay}", "neutral", 20),
    ("{hearsay} {confirmation}", "entailment", 8),
    ("{report}", "entailment", 12),
    # Words of refutation alone must not count as a contradiction.
    ("<Claim>. {aside}", "entailment", 10),
    ("{other_denial}", "neutral", 9),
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
    if name := shared(_NAME):
        changes.append((name, draw.choice(names), "neutral"))
    for old, new, label in changes:
        if new not in pair.passage:
            yield Pair(pair.passage, re.sub(rf"\b{re.escape(old)}\b", new, pair.claim, count=1), label)


def _other_number(number: str, draw: random.Random) -> str:
    if re.fullmatch(r"(?:1[5-9]|20)\d\d", number):
        return str(int(number) + draw.choice([-12, -5, -3, -2, 2, 3, 5, 12]))
    value = float(number.replace(",", ""))
    changed = value * draw.choice([0.3, 0.5, 2, 3, 10]) if value >= 5 else value + draw.randint(2, 9)
    return f"{changed:{',' if ',' in number else ''}.{len(number.partition('.')[2])}f}"
