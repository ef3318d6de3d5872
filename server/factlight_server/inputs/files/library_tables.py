"""Tables for the library, whose rows are documents, fact checks, pictures or videos."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.entries import ORIGIN, Account, LibraryEntry
from factlight_server.inputs.files.rows import NoHeader, Row, read_rows, stream_rows
from factlight_server.inputs.files.stills import stills_in
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.claim_review import Review, address_of, words_of
from factlight_server.text.cells import is_figure

# The names that each kind of column goes by, the likeliest first.
_NAMES = {
    "claim": "claim claim_reviewed reviewed_claim claim_text statement",
    "rating": "rating verdict textual_rating review_rating truth_rating ruling veracity alternate_name result label",
    "title": "title headline review_title",
    "text": "text body body_text",
    "url": "url link review_url fact_check_url source_url",
    "date": "date review_date review_publication_date date_published publication_date published",
    "publisher": "publisher publisher_name source_name fact_checker organization organisation",
    "explanation": "explanation rating_explanation justification summary",
    "claimant": "claimant speaker claim_author",
    "appearance": "appearance appearances appearance_url claim_url",
    "image": "image",
    "video": "video",
}
_SPELLINGS = {
    role: [spelling for name in names.split() for spelling in (name, name.replace("_", ""))]
    for role, names in _NAMES.items()
}
_CONTENT = ("claim", "title", "text", "url", "image", "video")
_NEEDED = list(dict.fromkeys([*_CONTENT, *(name for role in _CONTENT for name in _SPELLINGS[role])]))
_KNOWN = [name for names in _SPELLINGS.values() for name in names]
_OF_FACT_CHECKS = ("publisher", "explanation", "claimant", "appearance")
# These may as well hold a topic or a summary.
_MAY_BE_NO_RATING = ("result", "label")
# A longer text is an article.
_MAX_CLAIM_CHARS = 400


def holds_figures(path: Path) -> bool:
    """Rather than a document, a fact check or a picture in each row."""
    try:
        first = next(stream_rows(path, _NEEDED, _KNOWN, aliases={}), None)
    except NoHeader:
        return True
    if not isinstance(first, Row):
        return False
    roles = {role for role, names in _SPELLINGS.items() if first.fields.keys() & {*names}}
    return roles.isdisjoint({"claim", "rating", "text", "image", "video"}) and any(
        map(is_figure, first.fields.values())
    )


def table_entries(path: Path, account: Account, *, with_files: bool) -> Iterator[LibraryEntry]:
    rows = read_rows(path, _NEEDED, _KNOWN, aliases={})
    columns = list(dict.fromkeys(column for row in rows for column in row.fields))
    roles = _roles(columns, rows)
    account.columns = {column: roles.get(column) for column in columns}
    is_rated = "rating" in roles.values()
    _require_ratings(path, columns, roles, rows)
    for row in rows:
        # In the order of the roles, so that the likeliest column of each wins.
        fields = {role: row.fields[column] for column, role in reversed(roles.items()) if column in row.fields}
        yield _entry(replace(row, fields=fields), account, path.parent if with_files else None, is_rated=is_rated)


def _roles(columns: list[str], rows: list[Row]) -> dict[str, str]:
    roles = {name: role for role, names in _SPELLINGS.items() for name in names if name in columns}
    for name in _MAY_BE_NO_RATING:
        if name in roles and not _has_ratings(name, rows):
            del roles[name]
    if "rating" not in roles.values():
        return {name: role for name, role in roles.items() if role not in _OF_FACT_CHECKS}
    if "claim" in roles.values():
        return roles
    texts = [str(row.fields.get(name, "")) for row in rows for name in _SPELLINGS["text"]]
    if not any(texts):
        return {name: "claim" if role == "title" else role for name, role in roles.items()}
    are_claims = all(len(text) <= _MAX_CLAIM_CHARS for text in texts)
    return {name: "claim" if role == "text" and are_claims else role for name, role in roles.items()}


def _has_ratings(column: str, rows: list[Row]) -> bool:
    return any(meaning_of(_in_words(row.fields.get(column))) != "unknown" for row in rows)


def _require_ratings(path: Path, columns: list[str], roles: dict[str, str], rows: list[Row]) -> None:
    """Without its rating, a claim would pass for a document that supports it."""
    rated = [column for column, role in roles.items() if role == "rating"]
    if "claim" in roles.values() and not any(_has_ratings(column, rows) for column in rated):
        named = ", ".join(f"`{column}`" for column in rated or columns if roles.get(column, "rating") == "rating")
        raise InvalidInput(
            f"{path}: has claims, but no rating that is understood{f' in {named}' if named else ''}. "
            "Give each a `rating`, such as True or False. For ordinary documents, call the column `title` or `text`."
        )


def _entry(row: Row, account: Account, folder: Path | None, *, is_rated: bool) -> LibraryEntry:
    url, title, text, day = row.text("url"), row.text("title") or None, row.text("text"), row.date("date")
    # Crawls keep web addresses in these columns; only a file beside the table is matched.
    media = next((name for role in ("image", "video") if (name := row.text(role)) and "://" not in name), None)
    if media and not folder:
        raise row.error("an uploaded table cannot name files; upload the picture or video itself")
    try:
        stills = stills_in(folder / media) if folder and media else ()
    except InvalidInput as error:
        raise row.error(str(error)) from error
    if is_rated and row.text("claim"):
        return LibraryEntry(account.fact_check(_review(row), url, title, day), stills)
    if rating := _rating(row):
        if not text or meaning_of(rating) != "unknown":
            raise row.error(
                f"has the rating {rating[:40]!r}, but no `claim`; put the claim that was rated in that column"
            )
        account.unused_ratings += 1
    if not (text or media):
        raise row.error("there is no `text`, and no `rating` to make it a fact check")
    return LibraryEntry(Candidate(url, title, day, text, ORIGIN), stills)


def _rating(row: Row) -> str:
    return _in_words(row.fields.get("rating"))


def _in_words(rating: object) -> str:
    return words_of(rating.get("alternateName") or rating if isinstance(rating, dict) else rating)


def _review(row: Row) -> Review:
    places = row.fields.get("appearance", [])
    return Review(
        words_of(row.text("claim")),
        _rating(row),
        publisher=words_of(row.fields.get("publisher")),
        explanation=words_of(row.fields.get("explanation") or row.text("text")),
        claimant=words_of(row.fields.get("claimant")),
        appearances=tuple(map(address_of, places if isinstance(places, list) else re.split(r"[,;|]?\s+", str(places)))),
    )
