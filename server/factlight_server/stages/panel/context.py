"""What the panel gets to read about a check, cut to fit the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from factlight import Check, EvidenceItem
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.models.llm.interface import CHARS_PER_TOKEN, Llm, as_data
from factlight_server.models.wording.planted import without_planted
from factlight_server.stages.evidence.decide.signals import counted_documents

# The built-in model's time goes by what it reads: first of the evidence, then of what the personas found.
_SMALL_CHARS, _SMALL_FURTHER_CHARS = 2000, 900
_TITLE_CHARS = 80
_LEAST_NOTE_CHARS = 40
# The rest of a prompt's room is for the system message, the task and the schema.
_CONTEXT_SHARE = 0.55
_NOTES_SHARE = 0.2


@dataclass(frozen=True)
class Context:
    claim: str
    made_on: date | None
    items: list[EvidenceItem]
    text: str
    room_for_notes: int

    def prompt(self, notes: Sequence[str], task: str) -> str:
        return "\n".join([self.text, *within(notes, self.room_for_notes), task])


def within(notes: Sequence[str], room: int) -> list[str]:
    """If the notes do not fit, the longest are shortened, so that no round is forgotten."""
    longest = max(map(len, notes), default=0)
    while longest > _LEAST_NOTE_CHARS and sum(min(longest, len(note)) for note in notes) > room:
        longest -= 10
    return [_shortened(note, longest) for note in notes]


def context_for(llm: Llm, subject: Subject, check: Check, offered: Sequence[EvidenceItem]) -> Context:
    assert check.claim
    claim = without_planted(check.claim.text[:600])
    room = int(llm.room * CHARS_PER_TOKEN * _CONTEXT_SHARE) - len(claim)
    if llm.small:
        # Its room is too small for documents that do not count.
        counted = [item for item in counted_documents(offered) if item.reason != notices.MIRROR()]
        lines = _lines([item for item in counted if not item.asked_by], _SMALL_CHARS)
        lines |= _lines([item for item in counted if item.asked_by], _SMALL_FURTHER_CHARS)
    else:
        lines = _lines(offered, room)
    room -= sum(map(len, lines.values()))
    extras = []
    for line in _background(subject, check, small=llm.small):
        if len(line) <= room:
            extras.append(line)
            room -= len(line)
    heading = "Evidence:" if lines else "Evidence: none was found."
    # By number, so that a further search leaves the prompt's start, and its cache, as they were.
    made_on = check.claim.made_on
    text = "\n".join([*extras, heading, *(lines[number] for number in sorted(lines)), *claim_lines(claim, made_on)])
    shown = [item for item in offered if item.id in lines]
    return Context(claim, made_on, shown, text, int(llm.room * CHARS_PER_TOKEN * _NOTES_SHARE))


def claim_lines(claim: str, made_on: date | None) -> list[str]:
    return [f"Claim: {as_data(claim)}", *([f"It was made on {made_on}."] if made_on else [])]


def line_of(item: EvidenceItem, words: str) -> str:
    outlet = f"{as_data(item.source.domain[:80])}, rated {item.source.rating}" if item.source else "unknown outlet"
    title = f"{without_planted(item.title[:_TITLE_CHARS])}: " if item.title else ""
    return f"[{item.id}] {outlet}, {item.date or 'undated'}: {as_data(title + without_planted(words))}"


def _lines(items: Sequence[EvidenceItem], room: int) -> dict[int, str]:
    """Each document's quote as long as there is room, and then all that was read of it."""
    lines: dict[int, str] = {}
    ranked = _in_order_of_need(items)
    for item, words in [*((one, one.quote) for one in ranked), *((one, " ".join(one.passages)) for one in ranked)]:
        line = line_of(item, words)
        if words and ((more := len(line) - len(lines.get(item.id, ""))) <= room or not lines):
            lines[item.id], room = line, room - more
    return lines


def _shortened(note: str, length: int) -> str:
    """A string that is cut is closed again."""
    kept = note[:length].rstrip("\\")
    return note if len(note) <= length else kept + "…" + '"' * (kept.replace('\\"', "").count('"') % 2)


def _in_order_of_need(items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    """The best of each side and of each further search first, so that a short context hides none of them."""
    ranked = sorted(items, key=lambda item: -item.relevance * (0.1 + max(item.p_supports, item.p_contradicts)))
    leading = {
        (item.stance, item.asked_by): item for item in reversed(ranked) if item.stance != "neutral" or item.asked_by
    }
    return sorted(ranked, key=lambda item: item not in leading.values())


def _background(subject: Subject, check: Check, *, small: bool) -> Iterator[str]:
    if check.image and (check.image.entities or check.image.text or check.image.matches):
        yield f"The claim's image: {as_data(without_planted(check.image.summary))}"
    if subject.text and not small:
        yield f"The article under review, which is no evidence: {as_data(without_planted(subject.text[:1200]))}"
    for triple in check.evidence.triples if check.evidence and not small else []:
        fact = f"{triple.subject}: {triple.relation}: {triple.object}"[:300]
        yield f"Background, maybe on a namesake: {as_data(without_planted(fact))}"
