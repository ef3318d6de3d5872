"""What the panel gets to read about a check, cut to fit the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factlight import Check, EvidenceItem
from factlight_server.inputs.subject import Subject
from factlight_server.models.llm.interface import CHARS_PER_TOKEN, Llm, as_data
from factlight_server.models.wording.planted import without_planted

_ITEMS_FOR_SMALL_MODEL = 3
# The rest of a prompt's room is for the system message, the task and the schema.
_CONTEXT_SHARE = 0.55
_NOTES_SHARE = 0.2


@dataclass(frozen=True)
class Context:
    claim: str
    items: list[EvidenceItem]
    text: str
    room_for_notes: int

    def prompt(self, notes: Sequence[str], task: str) -> str:
        """The oldest notes give way first."""
        while sum(map(len, notes)) > self.room_for_notes:
            notes = notes[1:]
        return "\n".join([self.text, *notes, task])


def context_for(llm: Llm, subject: Subject, check: Check, offered: Sequence[EvidenceItem]) -> Context:
    assert check.claim
    claim = without_planted(check.claim.text[:600])
    room = int(llm.room * CHARS_PER_TOKEN * _CONTEXT_SHARE) - len(claim)
    lines: dict[int, str] = {}
    for item in _in_order_of_need(offered)[: _ITEMS_FOR_SMALL_MODEL if llm.small else None]:
        line = f"[{item.id}] {'' if llm.small else _provenance(item)}{as_data(without_planted(item.quote))}"
        if len(line) <= room or not lines:
            lines[item.id], room = line, room - len(line)
    extras = []
    for line in _background(subject, check, small=llm.small):
        if len(line) <= room:
            extras.append(line)
            room -= len(line)
    heading = "Evidence:" if lines else "Evidence: none was found."
    # Evidence comes last and by number, so that a further search only adds to the end.
    text = "\n".join([*extras, f"Claim: {as_data(claim)}", heading, *(lines[number] for number in sorted(lines))])
    shown = [item for item in offered if item.id in lines]
    return Context(claim, shown, text, int(llm.room * CHARS_PER_TOKEN * _NOTES_SHARE))


def _in_order_of_need(items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    """The best of each side and of each further search first, so that a short context hides none of them."""
    ranked = sorted(items, key=lambda item: -item.relevance * (0.1 + max(item.p_supports, item.p_contradicts)))
    leading = {
        (item.stance, item.asked_by): item for item in reversed(ranked) if item.stance != "neutral" or item.asked_by
    }
    return sorted(ranked, key=lambda item: item not in leading.values())


def _provenance(item: EvidenceItem) -> str:
    outlet = f"{as_data(item.source.domain[:80])}, rated {item.source.rating}" if item.source else "unknown outlet"
    return f"{outlet}, {item.date or 'undated'}: "


def _background(subject: Subject, check: Check, *, small: bool) -> Iterator[str]:
    if check.image and (check.image.entities or check.image.text or check.image.matches):
        yield f"The claim's image: {as_data(without_planted(check.image.summary))}"
    if subject.text and not small:
        yield f"The article under review, which is no evidence: {as_data(without_planted(subject.text[:1200]))}"
    for triple in check.evidence.triples[: 2 if small else None] if check.evidence else []:
        fact = f"{triple.subject}: {triple.relation}: {triple.object}"[:300]
        yield f"Background, maybe on a namesake: {as_data(without_planted(fact))}"
