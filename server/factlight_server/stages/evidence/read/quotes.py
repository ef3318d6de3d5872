"""Holds a judge's quotations to the documents and to the claim. What the words mean is left to the judge."""

from collections.abc import Sequence

from factlight import Claim, EvidenceItem, Quote, Verdict
from factlight_server import notices
from factlight_server.models.wording.planted import without_planted
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.cut.passages import titled
from factlight_server.stages.evidence.gather.trust import LOW
from factlight_server.stages.evidence.read.changes import with_change_worked_out
from factlight_server.stages.evidence.read.figures import compare, with_numbers_mended
from factlight_server.stages.evidence.read.subjects import Mentions
from factlight_server.stages.evidence.thresholds import QUOTE_RELEVANT_FROM, QUOTES_OF_A_JUDGE
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.language import ENGLISH, language_of
from factlight_server.text.scripts import words_in_any_script
from factlight_server.text.words import sentence_spans, terms

_BARRED = (notices.OF_ANOTHER_DAY, notices.OLDER_COPY, notices.LANGUAGE_NOT_MEASURED)


def verified(
    claim: Claim, items: Sequence[EvidenceItem], verdict: Verdict, given: Sequence[Quote], toolkit: Toolkit
) -> list[Quote]:
    """The whole sentences that were quoted. None unless they are there, count, and are about this very claim."""
    by_id = {item.id: item for item in items if _may_speak(item, verdict)}
    whole = (
        Quote(id=one.id, words=words)
        for one in given[:QUOTES_OF_A_JUDGE]
        if one.id in by_id and (words := _sentences_with(one.words, by_id[one.id]))
    )
    found = list(dict.fromkeys(whole))
    if not found:
        return []
    # Where the words do not name their subject, the title does.
    texts = [titled(by_id[one.id].title, one.words) for one in found]
    relevances = toolkit.ranker.relevances(claim.text, texts)
    said = claim.text
    for name in toolkit.names(claim.text, claim.language):
        said = said.replace(name.text, " ")
    least = [QUOTE_RELEVANT_FROM[bool({*terms(said)} & {*terms(one.words)})] for one in found]
    kept = [at for at, relevance in enumerate(relevances) if relevance >= least[at]]
    sources = [by_id[found[at].id] for at in kept]
    is_about_it = kept and _fits(claim, verdict, " ".join(texts[at] for at in kept), sources, toolkit)
    return [found[at] for at in kept] if is_about_it else []


def _may_speak(item: EvidenceItem, verdict: Verdict) -> bool:
    barred = (*_BARRED, notices.MIRROR) if verdict == "real" else _BARRED
    return item.trust != LOW and not any(kind.is_of(item.reason) for kind in barred)


def _sentences_with(words: str, item: EvidenceItem) -> str | None:
    """Whole ones, so that no "not" is cut off. Case and punctuation may differ, since models tidy them."""
    if not (wanted := _spaced(words)).strip():
        return None
    for text in map(without_planted, [item.quote, *item.passages, item.title or ""]):
        if wanted in _spaced(text):
            spans = list(sentence_spans(text))
            runs = (text[start:end] for at, (start, _) in enumerate(spans) for _, end in spans[at:])
            return min((run for run in runs if wanted in _spaced(run)), key=len, default=None)
    return None


def _spaced(text: str) -> str:
    return f" {' '.join(words_in_any_script(text))} "


def _fits(claim: Claim, verdict: Verdict, text: str, sources: Sequence[EvidenceItem], toolkit: Toolkit) -> bool:
    """Support has all of the claim's names and figures. A contradiction that differs in two kinds is another story."""
    language, shown = language_of(text, claim.language), [text, *(part for one in sources for part in one.passages)]
    document = Candidate(sources[0].url, sources[0].title, None, " ".join(shown), "")
    mentions = Mentions(toolkit, claim, document, text, language)
    if mentions.missing_subject():
        return False
    claimed = claim.text
    if claim.language == language == ENGLISH:
        claimed, text = with_change_worked_out(claimed, with_numbers_mended(claimed, text))
    figures = compare(claimed, text, (claim.language, language))
    if verdict == "real":
        return not (figures.differing or figures.missing or mentions.missing_name())
    kinds = {match.is_of_dates for match in figures.differing}
    return len(kinds) + bool(mentions.missing_name()) <= 1
