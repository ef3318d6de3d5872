"""Claims that one thing has more than another, or the most. Code looks up each side and compares the figures.

The model says only which measure is meant, and which way round. It is asked of sentences without figures.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from factlight import Claim
from factlight_server import notices
from factlight_server.models.stance import stance_of
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.cut.passages import titled, words_of
from factlight_server.stages.evidence.rank.relevance import Ranked, rank
from factlight_server.stages.evidence.read.contest import Contest, contest_in, is_like
from factlight_server.stages.evidence.read.reader import Reading
from factlight_server.stages.evidence.read.records import Entry, Record, records_in
from factlight_server.stages.evidence.thresholds import MEASURES_TRIED, SAME_MEASURE_FROM, SHARED_BY_A_KIND
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.cells import YEAR
from factlight_server.text.language import ENGLISH
from factlight_server.text.quantities import comparable
from factlight_server.text.words import terms

_CHANCE = 0.99
_AS_GOOD = 0.3
_SUM = re.compile(r"(?:(?:grand |sub-?)?totals?|sum|all|overall|average|mean|world)\b", re.IGNORECASE)


class _Compared(NamedTuple):
    reading: Reading
    entries: list[Entry]


class _Measure(NamedTuple):
    label: str
    # 1 if the claim holds where its subject's figure is the greater, and -1 where it is the less.
    way: int
    fit: float


def compared(
    claim: Claim, held: Iterable[Candidate], toolkit: Toolkit, others_like: Callable[[Candidate], list[Candidate]]
) -> list[tuple[Ranked, Reading]]:
    """The documents that give the figures. `others_like` gives the rest of one's file, to hold "the most" against."""
    contest = contest_in(claim.text) if claim.language == ENGLISH and claim.form != "open" else None
    if not contest or not (outcome := _settled(contest, list(held), toolkit, others_like)):
        return []
    told, readings = [outcome.reading.reason.message], []
    scores = toolkit.ranker.relevances(claim.text, told)[0], lexical_scores(claim.text, told)[0]
    for document in dict.fromkeys(entry.document for entry in outcome.entries):
        passages = [entry.passage for entry in outcome.entries if entry.document == document]
        shown = Ranked(document, ENGLISH, passages, *scores)
        readings.append((shown, outcome.reading.shown_by(shown)._replace(reason=outcome.reading.reason)))
    return readings


def _settled(
    contest: Contest, documents: list[Candidate], toolkit: Toolkit, others_like: Callable[[Candidate], list[Candidate]]
) -> _Compared | None:
    records = records_in(documents)
    named = [one for side in contest.sides for _, one in contest.named(records, side) if not one.table]
    pages = {entry.document for one in named[:1] for entry in one.entries.values()}
    records += records_in([one for page in pages for one in others_like(page) if one not in documents])
    own, *rivals = (contest.named(records, side) for side in contest.sides)
    if not rivals:
        return _of_all(contest, own, records, toolkit)
    return _of_two(contest, own, rivals[0], toolkit) or _of_two_sentences(contest, documents, toolkit)


def _of_two(
    contest: Contest, own: list[tuple[str, Record]], rivals: list[tuple[str, Record]], toolkit: Toolkit
) -> _Compared | None:
    pairs = {
        label: (name, entry, other_name, other)
        for name, record in own
        for other_name, rival in rivals
        for label, entry in record.entries.items()
        if (other := rival.entries.get(label)) and contest.is_dated_like(label, entry) and _alike(entry, other)
    }
    if not pairs:
        return None
    name, entry, other_name, _ = next(iter(pairs.values()))
    if _unexplained_names(contest, toolkit, [name, other_name, *pairs], entry):
        return None
    measure = _measure(contest, list(pairs), f"The {{}} of {name} is {{}} than that of {other_name}.", toolkit)
    if not measure:
        return None
    name, entry, other_name, other = pairs[measure.label]
    assert entry.amount and other.amount
    told = f"{measure.label}: {entry.value} for {name}, and {other.value} for {other_name}"
    return _outcome(contest.holds_between(entry.amount, other.amount, measure.way), told, [entry, other])


def _of_two_sentences(contest: Contest, documents: Sequence[Candidate], toolkit: Toolkit) -> _Compared | None:
    """Where each side's figure stands in running text."""
    names = [[one.text for one in toolkit.english_names(contest.claim) if one.text in side] for side in contest.sides]
    if not all(names):
        return None
    ours, theirs = (
        list(_figures_on(own[0], other[0], contest, documents, toolkit)) for own, other in (names, names[::-1])
    )
    for one, other in [(one, other) for one in ours for other in theirs if _alike(one, other)][:MEASURES_TRIED]:
        assert one.amount and other.amount

        def told(*figures: str, entries: tuple[Entry, Entry] = (one, other)) -> str:
            return " ".join(map(_with_figure, entries, figures))

        lean = _lean(toolkit, told("900", "100"), told("100", "900"), contest.plain)
        if abs(lean) >= SAME_MEASURE_FROM[True]:
            holds = contest.holds_between(one.amount, other.amount, 1 if lean > 0 else -1)
            return _outcome(
                holds, f"{one.amount.text} for {names[0][0]}, and {other.amount.text} for {names[1][0]}", [one, other]
            )
    return None


def _figures_on(
    name: str, other: str, contest: Contest, documents: Sequence[Candidate], toolkit: Toolkit
) -> Iterator[Entry]:
    about = [(one, ENGLISH) for one in documents if name in f"{one.title} {one.text}" and not one.review]
    for found in rank(contest.plain.replace(other, ""), about, toolkit.ranker)[:2]:
        for passage in (one._replace(context=(one.sentence,)) for one in found.passages if not one.cell):
            title = found.document.title if other not in (found.document.title or "") else None
            words = titled(title, words_of(found.document, [passage]))
            if (
                name in words
                and other not in words
                and contest.is_dated_like("", entry := Entry(words, found.document, passage))
            ):
                yield entry


def _with_figure(entry: Entry, figure: str) -> str:
    assert entry.amount
    return entry.value.replace(entry.amount.text, re.sub(r"\d[\d,.]*(?: ?\w+illion)?", figure, entry.amount.text))


def _of_all(
    contest: Contest, own: list[tuple[str, Record]], records: list[Record], toolkit: Toolkit
) -> _Compared | None:
    entries = {
        label: (name, record, entry)
        for name, record in own
        for label, entry in record.entries.items()
        if entry.amount and contest.is_dated_like(label, entry)
    }
    name = next(iter(entries.values()))[0] if entries else ""
    others = [one.text for one in toolkit.english_names(contest.claim) if not is_like(one.text, name)]
    measure = _measure(
        contest.without_scope(others), list(entries), f"The {{}} of {name} is {{}} than that of any other.", toolkit
    )
    if not measure:
        return None
    name, record, entry = entries[measure.label]
    peers = [
        one
        for one in records
        if one.table == record.table and _years(one) == _years(record) and _alike(entry, one.entries.get(measure.label))
    ]
    peers = [one for one in peers if one is record or not any(map(_SUM.match, one.names))]
    for scope in _unexplained_names(contest, toolkit, [name, measure.label], entry):
        peers = _within(scope, record, peers, records)
    if len(peers) < 3 or not contest.is_of_kind(lambda word: _is_kind(word, record, peers, measure.label)):
        return None
    sizes = [measure.way * contest.size(one.entries[measure.label].amount) for one in peers]
    own_size, ordered = sizes[peers.index(record)], sorted(range(len(peers)), key=lambda at: -sizes[at])
    place, tied = 1 + sum(size > own_size for size in sizes), sizes.count(own_size) > 1
    rival = peers[next(at for at in ordered if peers[at] is not record)]
    other = rival.entries[measure.label]
    told = (
        f"{measure.label}: {entry.value} for {name}, and {other.value} for {rival.names[-1]}."
        f" {name} comes in place {place} of the {len(peers)} that it lists"
    )
    return _outcome(None if tied and place == contest.place else place == contest.place, told, [entry, other])


def _within(scope: str, own: Record, peers: list[Record], records: list[Record]) -> list[Record]:
    """Those that are in Africa, by whichever entry says that most often. It may stand in another document."""
    labels: dict[str, set[str]] = {}
    for record in records:
        for label, entry in record.entries.items():
            if is_like(scope, entry.value):
                labels.setdefault(label, set()).update(record.names if not record.table else record.names[-1:])
    inside = max(labels.values(), key=len, default=set())
    found = [one for one in peers if inside.intersection(one.names) or any(is_like(scope, name) for name in one.names)]
    return found if own in found else []


def _is_kind(word: str, own: Record, peers: list[Record], label: str) -> bool:
    """Whether all of them are countries, or schools. Otherwise a larger one may not count against an island."""
    entry = own.entries[label]
    if own.table:
        return {*terms(word)} <= {*terms(f"{_around(entry)} {label} {' '.join(own.table[0].header)}")}
    root = "".join(terms(word)).removesuffix("i")
    sharing = sum(root in one.entries[label].document.text.lower() for one in peers)
    return sharing >= SHARED_BY_A_KIND * len(peers)


def _measure(contest: Contest, labels: Sequence[str], sentence: str, toolkit: Toolkit) -> _Measure | None:
    """The label under which the claim holds one way round and fails the other. Of several years, the last."""
    texts = {label: sentence.replace("{}", label.lower(), 1) for label in labels}
    near = toolkit.ranker.relevances(contest.plain, [text.replace("{}", "greater") for text in texts.values()])
    wanted, found = set(terms(contest.plain)), []
    for relevance, label in sorted(zip(near, labels, strict=True), reverse=True)[:MEASURES_TRIED]:
        greater, less = (texts[label].replace("{}", way) for way in ("greater", "less"))
        lean = _lean(toolkit, greater, less, contest.plain)
        shared = len(wanted & {*terms(label)}) / max(1, len(terms(label)))
        if abs(lean) >= SAME_MEASURE_FROM[contest.is_between_two]:
            found.append(_Measure(label, 1 if lean > 0 else -1, abs(lean) + 5 * relevance + shared))
    if not (best := max(found, key=lambda one: one.fit, default=None)):
        return None
    # "Total area" comes before "land area", as the main figure does.
    alike = [
        one for one in found if one.fit > best.fit - _AS_GOOD and one.label.split()[-1:] == best.label.split()[-1:]
    ]
    best = min(alike, key=lambda one: labels.index(one.label))
    return best._replace(label=max(one for one in labels if YEAR.sub("", one) == YEAR.sub("", best.label)))


def _lean(toolkit: Toolkit, greater: str, less: str, claim: str) -> float:
    """From 2, if the claim surely follows from the first and not from the second, to -2."""
    first = stance_of(toolkit.stance, passage=greater, claim=claim)
    if first.label in ("neutral", "other_subject") and first.p_supports < 0.05:
        return 0
    second = stance_of(toolkit.stance, passage=less, claim=claim)
    return first.p_supports - first.p_contradicts - second.p_supports + second.p_contradicts


def _alike(one: Entry, other: Entry | None) -> bool:
    return bool(other and (own := one.amount) and (its := other.amount) and comparable(own, its))


def _years(record: Record) -> list[str]:
    return [name for name in record.names if YEAR.fullmatch(name) and len(record.names) > 1]


def _around(entry: Entry) -> str:
    return f"{entry.document.title or ''} {words_of(entry.document, [entry.passage])}"


def _unexplained_names(contest: Contest, toolkit: Toolkit, known: Sequence[str], entry: Entry) -> list[str]:
    words = " ".join([*known, _around(entry)])
    return [one.text for one in toolkit.english_names(contest.claim) if not is_like(one.text, f"{words} World Earth")]


def _outcome(holds: bool | None, told: str, entries: list[Entry]) -> _Compared:
    reason = notices.COMPARED(figures=told)
    return _Compared(Reading(_CHANCE * (holds is True), _CHANCE * (holds is False), reason), entries)
