"""What a comparison or a superlative claims, in a form that code can hold figures to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from factlight_server.stages.evidence.read.records import Entry, Record
from factlight_server.text.amounts import Amount, Hedge
from factlight_server.text.cells import YEAR
from factlight_server.text.quantities import Quantity, quantities
from factlight_server.text.units import COUNT, PERCENT, POINTS
from factlight_server.text.words import keywords, same_root, words

_THAN = re.compile(r"(?<!rather )(?<!other )\bthan\b")
_TIMES = re.compile(
    r"\b(?:(?:about|roughly|over|more than|at least|nearly|almost|less than) )?(?:twice|half|[\w.]{1,12} times) "
)
_AS_MUCH = re.compile(r"(?:as (?:many|much)\b(.*?)|as (\w+)(.*?)|the (size|\w+)) (?:as|of)\b")
_SUPERLATIVE = re.compile(
    r"\b(?:(?P<place>second|third|fourth|fifth|\d\d?(?:st|nd|rd|th))[ -])?"
    r"(?<!at )(?<!^)(?:(?:most|least|fewest)\b(?! of)|best|worst|[a-z]{2,}est)\b"
)
_PLACES = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
# The claim is then of a part of them, or of no single place.
_NARROWED = re.compile(r"\b(?:among|one of|after|except|outside|without|per|not|never|ever|was|once)\b|n['’]t\b")
_KIND = re.compile(r"\b(?:is|are) (?:the |[\w ]+['’]s )*(?:(?:most|least) )?\w+((?: (?!in |on |of |by |at )[a-z]+)*)")
_MOST_NAME_WORDS = 8


@dataclass(frozen=True)
class Contest:
    claim: str
    # The claim as a plain "more than" or "the most".
    plain: str
    # The words before "than" and after it, or all the words.
    sides: tuple[str, ...]
    # How many times as much, or by how much more.
    times: Amount | None = None
    margin: Quantity | None = None
    place: int = 1

    @property
    def is_between_two(self) -> bool:
        return len(self.sides) == 2

    def named(self, records: Sequence[Record], side: str) -> list[tuple[str, Record]]:
        """The records of the one thing that a side names, each with its name. South Sudan is not Sudan."""
        said, years, found = words(side), YEAR.findall(self.claim), []
        for record in records:
            dated = [name for name in record.names if YEAR.fullmatch(name)]
            if not (years and dated) or dated[0] in years:
                names = [(name, _as_said(name, side, said)) for name in record.names if name not in dated]
                found += [(as_said, name, record) for name, as_said in names if as_said]
        # A column stands for a thing only where no row does.
        found = [one for one in found if not (one[2].table and one[2].table[1])] or found
        # A thing is named with a capital, and a measure without.
        best = max((one[0] for one in found), key=lambda one: (one != one.lower(), len(one)), default="")
        chosen = [record for as_said, _, record in found if as_said == best]
        return [(best, record) for record in sorted(chosen, key=lambda one: YEAR.findall(" ".join(one.names)))]

    def without_scope(self, names: Sequence[str]) -> "Contest":
        """Code sees to "in Africa", of which the model would look for proof."""
        scopes = "|".join(["world", *map(re.escape, names)])
        plain = re.sub(rf" (?:in|on|of) (?:the )?(?:{scopes})\b", "", self.plain)
        return replace(self, plain=re.sub(rf"(?:the )?(?:{scopes})['’]s ", "the ", plain))

    def is_dated_like(self, label: str, entry: Entry) -> bool:
        """A claim of some year needs a figure of that year."""
        own, cell = YEAR.findall(f"{label} {entry.value}"), entry.passage.cell
        around = [*(cell.names if cell else ()), *(cell.table.captions if cell else ()), entry.document.title or ""]
        return {*YEAR.findall(self.claim)} <= {*(own or YEAR.findall(" ".join(around)))}

    def size(self, quantity: Quantity | None) -> float:
        assert quantity
        amount = quantity.readings[0]
        return amount.low * amount.unit.size + amount.unit.zero

    def holds_between(self, own: Quantity, other: Quantity, way: int) -> bool | None:
        """None if the figures are too rough to say."""
        first, second = self.size(own), self.size(other)
        if any(one.readings[0].hedge not in (Hedge.NONE, Hedge.ABOUT) for one in (own, other)):
            return None
        if self.times:
            ratio = (first / second) ** way if min(first, second) > 0 else None
            return None if ratio is None else _is_borne_out(self.times, Amount(ratio, ratio, 0.01, COUNT))
        if way * (first - second) <= 0 or not self.margin:
            return way * (first - second) > 0
        claimed, unit = self.margin.readings[0], own.readings[0].unit
        gap = abs(first - second) / unit.size
        if claimed.unit == PERCENT and second:
            gap, unit = 100 * abs(first / second - 1), PERCENT
        given = Amount(gap, gap, own.readings[0].step / 100, POINTS if unit == PERCENT != claimed.unit else unit)
        return _is_borne_out(claimed, given) if claimed.comparable(given) else None

    def is_of_kind(self, is_kind: Callable[[str], bool]) -> bool:
        """For "is the largest landlocked country", whether each of the last two words holds for all the rivals."""
        kind = _KIND.search(self.plain)
        return all(map(is_kind, keywords(kind[1]) if kind else []))


def contest_in(claim: str) -> Contest | None:
    amounts = [one for one in quantities(claim) if one.readings and one.kind != "ordinal"]
    plain, times = claim, None
    if (multiple := _TIMES.search(claim)) and (rest := _as_plain_comparison(claim[multiple.end() :])):
        number = multiple[0].replace("twice", "2").replace("half", "0.5").replace("times", "")
        if not (given := quantities(number)) or not given[0].readings:
            return None
        plain, times, amounts = claim[: multiple.start()] + rest, given[0].readings[0], []
        times = replace(times, hedge=Hedge.ABOUT) if times.hedge is Hedge.NONE else times
    elif len(amounts) == 1 and re.match(r"(?: points?)? (?:more|less|fewer|\w+er)\b", claim[amounts[0].end :]):
        plain = claim[: amounts[0].start] + re.sub(r"^(?: points?)? ", "", claim[amounts[0].end :])
    elif amounts:
        return None
    if len(sides := _THAN.split(plain)) == 2 and not re.match(r" (?:any|every|all)\b", sides[1]):
        is_negated = re.search(r"\b(?:not|no|never)\b|n['’]t\b", plain)
        return None if is_negated else Contest(claim, plain, tuple(sides), times, next(iter(amounts), None))
    most = _SUPERLATIVE.search(claim)
    if (
        not (most or len(sides) == 2)
        or times
        or amounts
        or _NARROWED.search((YEAR.search(claim) and claim.replace(" was ", " is ")) or claim)
    ):
        return None
    written = most and most["place"]
    place = _PLACES.get(written) or int(written[:-2]) if written else 1
    return Contest(claim, re.sub(rf"{written}[ -]", "", claim) if written else claim, (claim,), place=place)


def is_like(name: str, text: str) -> bool:
    """Whether the text has the name, the name of its people, or what its initials stand for."""
    said, parts = keywords(text), keywords(name) or words(name)
    runs = [said[at : at + len(parts)] for at in range(len(said) - len(parts) + 1)]
    if any(all(_same_stem(*pair) or _same_stem(*pair[::-1]) for pair in zip(parts, run, strict=True)) for run in runs):
        return True
    letters = name.replace(".", "").replace("USA", "US")
    return letters.isupper() and letters in "".join(word[0] for word in text.split() if word[0].isupper())


def _same_stem(name: str, word: str) -> bool:
    return same_root(name, word) or (len(name) > 4 and word in (f"{name}ese", f"{name}ians", f"{name}ns", f"{name}ans"))


def _as_plain_comparison(rest: str) -> str | None:
    """Of what follows "twice": "as big as Peru" becomes "more big than Peru"."""
    if found := _AS_MUCH.match(rest):
        quality = "large" if found[4] == "size" else found[4] or found[2] or ""
        return f"more {quality}{found[1] or found[3] or ''} than{rest[found.end() :]}"
    return rest if _THAN.search(rest) else None


def _as_said(name: str, side: str, said: Sequence[str]) -> str:
    """The side's own words for the name, or nothing."""
    parts = keywords(re.sub(r"\(.*\)", "", name)) or words(name)
    if not 0 < len(parts) <= _MOST_NAME_WORDS:
        return ""
    initials = "".join(part[0] for part in parts).upper()
    if len(parts) > 1 and initials in side.replace(".", "") and re.search(rf"\b{initials}A?\b", side.replace(".", "")):
        return name
    if not all(any(_same_stem(part, word) for word in said) for part in parts):
        return ""
    return (
        name
        if re.search(rf"(?<!^)\b{re.escape(parts[0][:4].title())}|^{re.escape(name)}", side.strip())
        else name.lower()
    )


def _is_borne_out(claimed: Amount, given: Amount) -> bool | None:
    return True if claimed.borne_out_by(given) else False if claimed.ruled_out_by(given) else None
