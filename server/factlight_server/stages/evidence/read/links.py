"""Two documents that settle a claim only together: one names who or what is meant, and the other tells of that."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from factlight import EvidenceItem
from factlight_server import notices
from factlight_server.models.pronouns import NamesIn
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.gather.trust import TRUSTED
from factlight_server.stages.evidence.thresholds import LINKED_FROM
from factlight_server.text.quoting import quoted
from factlight_server.text.words import terms


class Link(NamedTuple):
    item: EvidenceItem
    name: str

    @property
    def words(self) -> str:
        return _with_title(self.item)


def links_from(claim: str, items: Sequence[EvidenceItem], names_in: NamesIn) -> list[Link]:
    """The names that trusted passages on the claim's subject add to it, the likeliest first."""
    claimed, links = set(terms(claim)), dict[str, Link]()
    subjects = [set(terms(name.text)) for name in names_in(claim)[:1]]
    for item in sorted(items, key=lambda item: -item.relevance):
        if item.trust == TRUSTED and any(one <= set(terms(_with_title(item))) for one in subjects):
            for name in names_in(item.quote):
                if not claimed.issuperset(terms(name.text)):
                    links.setdefault(name.text, Link(item, name.text))
    return list(links.values())


def together(link: Link, item: EvidenceItem) -> Candidate | None:
    """The two passages as one document, if the second is another trusted one on that name."""
    is_other = (item.url, item.title) != (link.item.url, link.item.title)
    name, title = set(terms(link.name)), set(terms(item.title or ""))
    # One word among many, in a title or a passage, may be anybody's name.
    is_on_it = (name <= title and len(title - name) <= 1) or (len(name) > 1 and name <= set(terms(item.quote)))
    if not (is_other and is_on_it and item.trust == TRUSTED):
        return None
    return Candidate(item.url, None, item.date, f"{link.words} {_with_title(item)}", item.origin)


def as_read_together(item: EvidenceItem, joint: EvidenceItem) -> EvidenceItem | None:
    """None unless the joint reading is sure."""
    if joint.stance == "neutral" or max(joint.p_supports, joint.p_contradicts) < LINKED_FROM:
        return None
    reading = {name: getattr(joint, name) for name in ("stance", "p_supports", "p_contradicts", "relevance", "scores")}
    return replace(item, reason=notices.LINKED(quote=quoted(item.quote)), **reading)


def _with_title(item: EvidenceItem) -> str:
    """Where the passage itself says only "she" or "it"."""
    is_named = set(terms(item.title or "")) <= set(terms(item.quote))
    return item.quote if is_named else f"{item.title}: {item.quote}"
