"""JSON files of ClaimReview objects. A schema.org DataFeed is read piece by piece, as it can be very large."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import ijson

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.entries import Account, LibraryEntry
from factlight_server.inputs.files.rows import json_records
from factlight_server.inputs.files.text import opened, read_text
from factlight_server.sources.pages.claim_review import (
    address_of,
    checkers_address_in,
    claim_reviews,
    claimed_on,
    review_in,
    words_of,
)
from factlight_server.text.dates import date_if_clear

_OPENING_BYTES = 2**16
_PAIR_BYTES = 12
_HALF_A_PAIR = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


class _WholeCharacters:
    """Publishers cut texts in the middle of an emoji, and ijson would refuse the whole feed for it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        chunk = bytearray(self._file.read(size))
        while b"\\" in chunk[-_PAIR_BYTES:] and (more := self._file.read(_PAIR_BYTES)):
            chunk += more
        return _HALF_A_PAIR.sub(lambda found: found[1] or b"", bytes(chunk))


def review_entries(path: Path, account: Account) -> Iterator[LibraryEntry]:
    """Nothing, if the file has no such markup."""
    for wrapper, markup in (
        (record, markup) for record in _records(path) if isinstance(record, dict) for markup in claim_reviews(record)
    ):
        if review := review_in(markup):
            title = words_of(markup.get("headline") or markup.get("name")) or None
            # Some have their address and date only on the item of the feed that wraps them.
            url = address_of(markup.get("url")) or address_of(wrapper.get("url"))
            dates = markup.get("datePublished"), wrapper.get("dateCreated"), claimed_on(markup)
            day = next(filter(None, (date_if_clear(words_of(one)) for one in dates)), None)
            yield LibraryEntry(account.fact_check(review, url or checkers_address_in(markup), title, day))
        else:
            account.without_claim += 1
    if account.without_claim and not account.fact_checks:
        raise InvalidInput(f"{path}: no ClaimReview in it has a `claimReviewed`")


def _records(path: Path) -> Iterator[Any]:
    with opened(path) as file:
        opening = file.read(_OPENING_BYTES)
        if b'"dataFeedElement"' in opening and opening.lstrip().startswith(b"{"):
            file.seek(0)
            try:
                yield from ijson.items(
                    _WholeCharacters(file), "dataFeedElement.item", use_float=True, multiple_values=True
                )
            except (ijson.JSONError, UnicodeError) as error:
                raise InvalidInput(f"{path}: not valid JSON: {str(error).splitlines()[0]}") from error
            return
    if "ClaimReview" in (text := read_text(path)):
        yield from (record[1] for record in json_records(path, text) if not isinstance(record, InvalidInput))
