"""The persuasion stage: the tagger's marks in the title and the text, and their summary."""

import asyncio
from collections.abc import Iterable

from factlight import Notice, Persuasion, Span
from factlight_server import notices
from factlight_server.errors import UserError
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import PERSUASION
from factlight_server.models.loader import Models
from factlight_server.models.session import TextModel
from factlight_server.stages.persuasion.tagger import find_marks
from factlight_server.stages.persuasion.taxonomy import TECHNIQUES, category_counts, persuasion_index, plain_name
from factlight_server.text.language import is_english

_READ_CHARS = 60_000


async def mark_persuasion(models: Models, subject: Subject) -> Persuasion | Notice:
    """Or why it could not be done."""
    if not await asyncio.to_thread(is_english, f"{subject.title} {subject.text}"):
        return notices.NOT_ENGLISH(part="text")
    try:
        return summarised(await in_background(_spans, await models.load(PERSUASION), subject))
    except UserError as error:
        return notices.PERSUASION_NOT_MARKED(cause=error)


def summarised(spans: Iterable[Span]) -> Persuasion:
    """Each span once, in the order of reading."""
    ordered = sorted(set(spans), key=lambda span: (span.field != "title", span.start, span.technique))
    labels = list(dict.fromkeys(span.technique for span in ordered))
    counts = category_counts(labels)
    listed = ", ".join(map(plain_name, labels))
    return Persuasion(
        index=round(persuasion_index(counts), 3),
        categories=counts,
        spans=ordered,
        summary=f"The wording uses: {listed}." if ordered else "No persuasion technique was found.",
    )


def _spans(model: TextModel, subject: Subject) -> list[Span]:
    return [
        Span(technique=label, category=TECHNIQUES[label].category, quote=text[start:end], field=field, start=start)
        for field, text in (("title", subject.title), ("text", subject.text[:_READ_CHARS]))
        for start, end, label in find_marks(model, text)
    ]
