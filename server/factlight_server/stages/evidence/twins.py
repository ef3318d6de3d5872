"""A source's sentence that has a claim's very words, but for a figure or a name. Code sees that best."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from factlight import Notice
from factlight_server import notices
from factlight_server.models.names import Name
from factlight_server.stages.evidence.subjects import may_be_one
from factlight_server.text.quantities import Quantity, agrees, conflicts, quantities

NamesIn = Callable[[str], Sequence[Name]]

_TOKEN = re.compile(r"[^\W_]+(?:[.,]\d+)*|[$£€₹%]|(?<![\w])[−-](?=\d)")
_SAME_SHARE = 0.6
_SAME_WORDS = 3
# What a source may have between the claim's words. More, and its figure may be of something else.
_ADDED_SHARE = 0.3
_MOST_CHANGES = 3


class _Change(NamedTuple):
    claimed: tuple[int, int]
    given: tuple[int, int]


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def difference(claim: str, sentence: str, names_in: NamesIn, models_alias: Callable[[str, str], bool]) -> Notice | None:
    """The figures and names in which the two differ, if they differ in nothing else."""
    found = []
    for change in _changes(claim, sentence):
        own, other = _figure_at(claim, change.claimed), _figure_at(sentence, change.given)
        if own and other:
            if not agrees(own, other) and (conflicts(own, other) or _is_no_rounding(own, other)):
                found.append((notices.OTHER_FIGURE, own.text, other.text))
        elif (name := _name_at(claim, change.claimed, names_in)) and (
            given := _name_at(sentence, change.given, names_in)
        ):
            if not may_be_one(name, given) and (
                "PER" in (name.kind, given.kind) or not models_alias(given.text, name.text)
            ):
                found.append((notices.OTHER_NAME, name.text, given.text))
        else:
            return None
    told = [kind(claimed=claimed, given=given) for kind, claimed, given in dict.fromkeys(found)]
    return Notice(told[0].code, " ".join(one.message for one in told)) if told else None


def _changes(claim: str, sentence: str) -> list[_Change]:
    own, other = list(_TOKEN.finditer(claim)), list(_TOKEN.finditer(sentence))
    ours, theirs = ([one[0].lower() for one in side] for side in (own, other))
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    same = sum(end - start for kind, start, end, _, _ in steps if kind == "equal")
    added = sum(last - first for kind, _, _, first, last in steps[1:-1] if kind == "insert")
    changed = [step for step in steps if step[0] == "replace"]
    if same < max(_SAME_WORDS, _SAME_SHARE * len(own)) or added > _ADDED_SHARE * same or len(changed) > _MOST_CHANGES:
        return []
    return [
        _Change((own[start].start(), own[end - 1].end()), (other[first].start(), other[last - 1].end()))
        for _, start, end, first, last in changed
    ]


def _figure_at(text: str, span: tuple[int, int]) -> Quantity | None:
    return next((one for one in quantities(text) if one.start < span[1] and span[0] < one.end), None)


def _is_no_rounding(figure: Quantity, given: Quantity) -> bool:
    """A round figure, or one that adds a hedge, may be the source's in other words."""
    hedges = [one.text.partition(" ")[0] if one.text[0].isalpha() else "" for one in (figure, given)]
    is_round = re.sub(r"\D", "", figure.text).endswith("0")
    return figure.kind in ("date", "ordinal") or (hedges[0] == hedges[1] if hedges[0] else not is_round)


def _name_at(text: str, span: tuple[int, int], names_in: NamesIn) -> Name | None:
    for name in names_in(text):
        if any(one.start() < span[1] and span[0] < one.end() for one in re.finditer(re.escape(name.text), text)):
            return name
    # The model misses some names, but not many words have a capital in the middle of a sentence.
    changed = text[slice(*span)]
    return Name(changed, "MISC") if span[0] > 1 and changed.istitle() and not text.istitle() else None
