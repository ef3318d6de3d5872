"""What is known of a check's image: its summary (AMPEND-LS 4.1) and where else it appears (4.2)."""

from collections.abc import Sequence

from factlight import ImageMatch, ImageReport
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.outlets.urls import page_key

_MAX_MATCHES = 10
_MAX_TEXT_CHARS = 2000


def image_report(
    entities: Sequence[str], text: str, pages: Sequence[Candidate], own_url: str, rate: RateOutlet
) -> ImageReport:
    own_page = page_key(own_url)
    distinct = {page_key(page.url) or page.title: page for page in reversed(pages)}
    matches = [
        ImageMatch(url=page.url, title=page.title, date=page.date, origin=page.origin, source=rate(page.url))
        for key, page in distinct.items()
        if not own_page or key != own_page
    ]
    earliest = min((match.date for match in matches if match.date), default=None)
    # The earliest copy is always kept, however its outlet is rated.
    matches.sort(key=lambda match: (-credibility(match.source), match.date is None, match.date))
    oldest = [match for match in matches if earliest and match.date == earliest][:1]
    kept = matches[:_MAX_MATCHES]
    if oldest and oldest[0] not in kept:
        kept[-1] = oldest[0]

    text = " ".join(text.split())[:_MAX_TEXT_CHARS]
    parts = [
        entities and f"The image seems to show: {', '.join(entities)}.",
        text and f"Its text reads: “{text[:300]}”.",
        matches and f"Copies found elsewhere: {len(matches)}.",
        earliest and f"The earliest dated one is from {earliest}.",
    ]
    summary = " ".join(str(part) for part in parts if part) or "No text and no copy of the image were found."
    return ImageReport(summary=summary, entities=list(entities), text=text, matches=kept, earliest=earliest)
