"""A claim's quantities against a passage's. Code compares the numbers; the model says whether they count one thing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from factlight_server.stages.evidence.read.changes import role_of, tells_of_change
from factlight_server.stages.evidence.thresholds import BEYOND_A_HEDGE, DETAILED_WORDS
from factlight_server.text.language import ENGLISH
from factlight_server.text.locale_figures import figures_in
from factlight_server.text.quantities import Quantity, agrees, comparable, conflicts, quantities
from factlight_server.text.scripts import words_in_any_script
from factlight_server.text.words import terms

_CONTEXT_CHARS = 60


class Match(NamedTuple):
    claimed: Quantity
    given: Quantity

    @property
    def conflicts(self) -> bool:
        return conflicts(self.claimed, self.given)

    @property
    def is_of_dates(self) -> bool:
        return self.claimed.kind == "date"

    def is_plain_conflict(self, claim: str) -> bool:
        """Otherwise the model must see it too: a thing may happen twice, and "top ten" is no amount."""
        own, other = self.claimed.number, self.given.number
        if not (own and other):
            return self.claimed.kind in ("money", "measure") and not self.claimed.may_be_hedged
        # The multilingual model overlooks figures. But a long claim is of one event, and few hedges go so far.
        is_detailed = len(words_in_any_script(claim)) >= DETAILED_WORDS and any(map(str.isdecimal, self.claimed.text))
        if self.is_of_dates or self.claimed.may_be_hedged:
            return is_detailed and (self.is_of_dates or own.low >= BEYOND_A_HEDGE * other.high)
        return True

    @property
    def words(self) -> dict[str, str]:
        return {"claimed": self.claimed.text, "given": self.given.text}


@dataclass(frozen=True)
class Comparison:
    claim: str
    # Amounts that the passage bears out in other words.
    reworded: list[Match]
    # Amounts and dates that it does not bear out, each with the likeliest one that it gives in their place.
    differing: list[Match]
    # Amounts in digits of which it has nothing comparable.
    missing: list[Quantity]

    def restated(self, *swapped: Match) -> str:
        """The claim with the passage's own wording for the amounts that agree, and for those in `swapped`."""
        claim = self.claim
        for claimed, given in sorted([*self.reworded, *swapped], key=lambda match: -match.claimed.start):
            claim = claim[: claimed.start] + given.text + claim[claimed.end :]
        return claim


def with_numbers_mended(claim: str, passage: str) -> str:
    """Scans and scraped text break a number at its separators. Only the claim can show that "3, 800" is one."""
    for number in re.findall(r"\d+(?:[.,]\d+)+", claim):
        broken = re.escape(number.replace(",", ", ").replace(".", ". "))
        passage = re.sub(rf"(?<![\d.,]){broken}(?!\d)", number, passage)
    return passage


def compare(claim: str, passage: str, languages: tuple[str, str] = (ENGLISH, ENGLISH)) -> Comparison:
    """Unless both are English, both are parsed in the plainer way that every language has."""

    def parsed(text: str, language: str) -> list[Quantity]:
        return quantities(text) if {*languages} == {ENGLISH} else figures_in(text, language)

    claimed = [one for one in parsed(claim, languages[0]) if one.kind != "ordinal"]
    given = parsed(passage, languages[1]) if claimed else []
    reworded: list[Match] = []
    differing: list[Match] = []
    missing: list[Quantity] = []
    is_of_change = {*languages} == {ENGLISH} and tells_of_change(claim)
    for own in claimed:
        other_role = {"step": "level", "level": "step"}.get(role_of(own, claim) or "") if is_of_change else None
        offered = [one for one in given if not other_role or role_of(one, passage) != other_role]
        if agreeing := [one for one in offered if agrees(own, one)]:
            if own.kind != "date" and all(one.text != own.text for one in agreeing):
                reworded.append(Match(own, _likeliest(claim, own, passage, agreeing)))
        elif others := [one for one in offered if comparable(own, one) and not _is_taken(one, claimed)]:
            unused = [one for one in others if all(one != match.given for match in differing)]
            differing.append(Match(own, _likeliest(claim, own, passage, unused or others)))
        elif own.kind != "date" and not own.number and (own.kind == "measure" or any(map(str.isdecimal, own.text))):
            missing += [] if _is_given_bare(own, passage, given, offered) else [own]
    return Comparison(claim, reworded, differing, missing)


def _is_given_bare(own: Quantity, passage: str, given: Sequence[Quantity], offered: Sequence[Quantity]) -> bool:
    """One side may leave the unit out, or have the digits in a year or a name. But points are not percent."""
    amount, digits = own.readings[0], re.sub(r"^\D+|\D+$", "", own.text)
    others = [one.readings[0] for one in offered if one.readings and "count" in (own.kind, one.kind)]
    if any(amount.borne_out_by(replace(other, unit=amount.unit)) for other in others):
        return True
    places = [found.start() for found in re.finditer(rf"(?<![\d,.]){re.escape(digits)}(?![,.]?\d)", passage) if digits]
    return any(not any(one.readings and one.start <= place < one.end for one in given) for place in places)


def _is_taken(given: Quantity, claimed: Sequence[Quantity]) -> bool:
    return any(one.text == given.text or (one.number and agrees(one, given)) for one in claimed)


def _likeliest(claim: str, own: Quantity, passage: str, offered: Sequence[Quantity]) -> Quantity:
    """The one among the most of the claim's words. The word after a number, which says what is counted, counts most."""
    wanted, counted = set(terms(claim)), terms(claim[own.end :])[:1]

    def fit(one: Quantity) -> tuple[bool, bool, float]:
        before, after = passage[max(0, one.start - _CONTEXT_CHARS) : one.start], passage[one.end :][:_CONTEXT_CHARS]
        shared = len(wanted & set(terms(f"{before} {after}"))) + 2 * (terms(after)[:1] == counted)
        return (one.kind == "date") == (own.kind == "date"), one.text[0].isdigit() or not one.number, shared

    return max(offered, key=fit)
