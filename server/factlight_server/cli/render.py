"""A check as text for a terminal."""

import shutil
import textwrap
from collections import Counter
from datetime import timedelta

from msgspec.structs import replace

from factlight import Check, EvidenceItem, Footage, Sentence, Source, Verdict
from factlight_server.notices import Effect, has_effect
from factlight_server.text.safety import printable

_SCREEN_HEADINGS = {"real": "READS LIKE ORDINARY REPORTING", "fake": "READS LIKE MISINFORMATION"}
_EVIDENCE_HEADINGS = {"real": "THE EVIDENCE SUPPORTS IT", "fake": "THE EVIDENCE CONTRADICTS IT"}
_ONE_SOURCE_HEADINGS = {"real": "A SOURCE SUPPORTS IT", "fake": "A SOURCE CONTRADICTS IT"}
_OPEN_HEADINGS = {
    "claim_contradicted": "ONE OF ITS CLAIMS IS CONTRADICTED",
    "nothing_to_check": "NOTHING HERE TO CHECK",
    "open_question": "AN OPEN QUESTION",
}
_MARKS: dict[Verdict | None, str] = {
    "fake": "contradicted",
    "uncertain": "unsupported",
    "real": "supported",
    None: "not checked",
}
_FOUND_TOO_LITTLE = ("no_evidence", "thin", "other_subject")


def line(text: str, indent: int = 0) -> str:
    """Wrapped, and without the control characters by which a page could drive the terminal."""
    width = min(100, shutil.get_terminal_size().columns)
    margin = " " * indent
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=margin,
        subsequent_indent=margin,
        break_long_words=False,
    )


def render_progress(check: Check) -> str:
    if check.stage == "video":
        return "Examining the recording…"
    if check.stage == "persuasion":
        return "Marking persuasive wording…"
    if check.stage == "timeline":
        reached = max((one.seconds or 0 for one in check.sentences), default=0)
        return f"Checking what is said and shown, now at {_clock(reached)}…"
    if check.stage == "evidence" and check.sentences:
        waiting = sum(sentence.reason.code == "waiting" for sentence in check.sentences)
        return f"Sentences read: {len(check.sentences) - waiting} of {len(check.sentences)}…"
    if check.stage == "evidence":
        return "Weighing the evidence…"
    if check.panel and check.panel.exchanges:
        return f"Questions answered: {len(check.panel.exchanges)}…"
    return "The panel is at work; this can take minutes…"


def render(check: Check) -> str:
    lines = [
        line(check.own_claim or check.title or check.first_words or check.url or "Untitled text"),
        line(_heading(check), 2),
        line(check.justification, 2),
    ]
    if check.evidence and check.verdict == "uncertain" and check.evidence.rule in _FOUND_TOO_LITTLE:
        lines.append(line(f"Searched: {'; '.join(check.searched) or 'nothing'}. {_next_step(check)}", 2))
    unsaid = [one for one in check.warnings if one.code != "nothing_to_check" and one.message != check.justification]
    lines += [line(f"Warning: {one.message}", 2) for one in unsaid]
    for one in check.fact_checks:
        about = ", ".join(str(part) for part in (one.publisher, one.date, one.url) if part)
        lines += [line(f"Checked before ({about or 'in the library'}): {one.rating}", 2), line(f"“{one.claim}”", 4)]
    for copy in check.copies:
        lines.append(line(f"Seen before ({copy.date or 'undated'}): {copy.url or copy.title}", 2))
    if signed := check.credentials:
        changed = "It was changed after that." if signed.changed else "It is unchanged since."
        by_ai = f" The signer says that it was {signed.by_ai} with AI." if signed.by_ai else ""
        lines.append(line(f"Content Credentials: signed by {signed.signer}. {changed}{by_ai}", 2))
    if check.source and check.source.ratings:
        lines.append(line(f"Outlet: {outlet(check.source)}", 2))
    if check.footage:
        lines += _footage(check.footage)
    elif check.screen and check.basis != "screen":
        note = check.screen.abstention.message if check.screen.abstention else f"It reads as {check.screen.verdict}."
        lines.append(line(f"Screen (the writing only, p_fake {check.screen.p_fake:.2f}): {note}", 2))
    if check.sentences:
        lines += _sentences(check.sentences)
    elif check.coverage and check.coverage.checked < check.coverage.claims:
        lines.append(line("To check the other claims too, add --every-claim.", 2))
    if check.claim:
        beside_sentences = any(sentence.field == "text" for sentence in check.sentences)
        label = f"Headline ({_MARKS[check.evidence.verdict]})" if check.evidence and beside_sentences else "Claim"
        lines.append(line(f"{label}: {check.claim.text}", 2))
    if check.evidence and check.evidence.items:
        lines += ["  Evidence:", *(_item(_as_judged(item, check)) for item in check.evidence.items)]
    for triple in check.evidence.triples if check.evidence else []:
        lines.append(line(f"Background ({triple.origin}): {triple.subject}, {triple.relation}: {triple.object}", 2))
    for other in check.other_claims:
        lines.append(line(f"Another claim ({other.evidence.verdict}): {other.claim.text}", 2))
        lines += [_item(item) for item in other.evidence.items if item.stance != "neutral"]
    if check.image:
        lines.append(line(f"Image: {check.image.summary}", 2))
        lines += [line(f"{match.url or match.title}, {match.date or 'undated'}", 4) for match in check.image.matches]
    if check.panel:
        lines.append(line(f"Panel ({check.panel.model}):", 2))
        for exchange in check.panel.exchanges:
            lines.append(line(f"{exchange.persona.title()}: {exchange.question}", 4))
            lines.append(line(f"{exchange.answer} {_marks(exchange.citations)}", 6))
        if (judge := check.panel.judge) and judge.verdict == check.verdict:
            lines.append(line(f"Judge: {judge.justification} {_marks(judge.citations)}", 4))
            if judge.outside_knowledge:
                lines.append(line(f"From the model's own knowledge, in no source: {judge.outside_knowledge}", 6))
    if check.persuasion:
        lines.append(line(f"Persuasion (index {check.persuasion.index:.2f}): {check.persuasion.summary}", 2))
        lines += [line(f"{span.technique}: “{span.quote}”", 4) for span in check.persuasion.spans]
    if (final := check.final) and final.decided:
        lines.append(line(f"The final classifier settled this as {final.verdict}, with p_fake {final.p_fake:.2f}.", 2))
    if usage := check.usage:
        lines.append(line(f"LLM calls: {usage.calls}. Tokens: {usage.prompt_tokens + usage.completion_tokens}.", 2))
    return "\n".join(lines) + "\n"


def outlet(source: Source) -> str:
    said = "; ".join(f"{rated.rating} by {rated.origin}, {rated.date}" for rated in source.ratings)
    return f"{source.domain}: {source.rating}" + (f" ({said})" if said else "")


def _heading(check: Check) -> str:
    if check.status == "failed":
        return "FAILED"
    if check.ruling:
        return f"RATED BY AN EDITOR  (verdict: {check.verdict}; rating: {check.ruling.rating}; basis: {check.basis})"
    if check.verdict == "uncertain":
        codes = [*(warning.code for warning in check.warnings), check.evidence.rule if check.evidence else ""]
        words = next((words for code, words in _OPEN_HEADINGS.items() if code in codes), "NOT SETTLED")
        return f"{words}  (verdict: uncertain; basis: {check.basis})"
    weighed = _ONE_SOURCE_HEADINGS if check.single_source else _EVIDENCE_HEADINGS
    words = (_SCREEN_HEADINGS if check.basis == "screen" else weighed)[check.verdict]
    words = f"{check.answer.upper()}: {words}" if check.answer else words
    return f"{words}  (verdict: {check.verdict}; confidence: {check.confidence}; basis: {check.basis})"


def _sentences(sentences: list[Sentence]) -> list[str]:
    counts = Counter(sentence.verdict for sentence in sentences)
    tally = ", ".join(f"{counts[verdict]} {mark}" for verdict, mark in _MARKS.items() if verdict in counts)
    lines = [line(f"Sentences: {tally}.", 2)]
    for sentence in sentences:
        mark = _MARKS[sentence.verdict]
        mark = mark.upper() if sentence.verdict in ("fake", "uncertain") else mark
        confidence = f" (confidence: {sentence.confidence})" if sentence.confidence else ""
        when = "" if sentence.seconds is None else f"{_clock(sentence.seconds)} "
        where = "On screen: " if sentence.field == "screen" else ""
        lines.append(line(f"{when}[{mark}] {where}{sentence.text}{confidence}", 4))
        quotes = any(cited.quote in sentence.reason.message for cited in sentence.citations)
        if not (quotes and sentence.verdict == "real"):
            lines.append(line(sentence.reason.message, 8))
        for cited in sentence.citations:
            source = ", ".join(filter(None, [cited.url or cited.title or f"Source {cited.id}", cited.place]))
            lines.append(line(f"{source}: “{cited.quote}”", 8))
    return lines


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=int(seconds))).removeprefix("0:")


def _next_step(check: Check) -> str:
    """The one that would help most."""
    if check.own_evidence_only:
        return "Add the source that has it, with --evidence."
    if not any("Wikipedia" in one for one in check.searched):
        return "`factlight library wikipedia` gets a copy of Wikipedia to check against."
    if "published fact checks" not in check.searched:
        return "`factlight library update` gets the published fact checks."
    return (
        "Without --private, the web is searched too." if check.private else "One short statement is easiest to check."
    )


def _footage(footage: Footage) -> list[str]:
    reason = f" {footage.abstention.message}" if footage.abstention else ""
    lines = [line(f"Footage against the title (p_mismatch {footage.p_mismatch:.2f}): {footage.finding}.{reason}", 2)]
    for frame in sorted(footage.trace, key=lambda frame: -frame.weight)[:3]:
        moment = "A frame" if frame.seconds is None else f"At {frame.seconds:.1f} s"
        words = ", ".join(one.word for one in frame.words)
        lines.append(line(f"{moment}: salience {frame.weight:.0%}{words and f', with {words}'}", 4))
    said = {"On screen": footage.screen_text, "Heard": footage.transcript}
    return lines + [line(f"{source}: {textwrap.shorten(text, 300)}", 4) for source, text in said.items() if text]


def _as_judged(item: EvidenceItem, check: Check) -> EvidenceItem:
    """The panel may rest a verdict on a document in which the evidence stage saw no side."""
    if check.verdict == "uncertain" or all(citation.id != item.id for citation in check.citations):
        return item
    stance = "supports" if check.verdict == "real" else "contradicts"
    return item if item.stance == stance else replace(item, stance=stance, reason=None)


def _item(item: EvidenceItem) -> str:
    about = [
        item.url or item.title,
        item.place,
        item.credit or item.date,
        item.source and item.source.ratings and f"rated {item.source.rating}",
    ]
    heading = f"[{item.id}] {item.stance}: {', '.join(str(part) for part in about if part)}"
    lines = [line(heading, 4), line(f"“{item.quote}”", 8)]
    if item.reason and not has_effect(item.reason, Effect.QUOTES):
        lines.append(line(item.reason.message, 8))
    return "\n".join(lines)


def _marks(citations: list[int]) -> str:
    return "".join(f"[{number}]" for number in citations)
