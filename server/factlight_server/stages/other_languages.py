"""When the multilingual models are needed. They are large, so someone who reads only English must never fetch them."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

from factlight_server.models.background import in_background
from factlight_server.models.catalog import MULTILINGUAL_ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meanings
from factlight_server.text.language import ENGLISH

# How long one check waits for the library's index. A server goes on with it afterwards.
_INDEXING_SECONDS = 150


class Library(Protocol):
    def is_empty(self) -> bool: ...

    def has_other_languages(self, *, with_feeds: bool) -> bool: ...

    def index(self, embed: Callable[[Sequence[str]], Iterable[Floats]], seconds: float, *, across: bool) -> bool: ...


class OtherLanguages:
    def __init__(self, models: Models, library: Library | None) -> None:
        self._models = models
        self._library = library
        self._indexing = asyncio.Lock()

    @property
    def are_in_use(self) -> bool:
        return not self._models.is_absent(MULTILINGUAL_ENCODER)

    async def library_encoder(self, language: str) -> TextModel | None:
        """If the library is to be searched across languages. A feed has many, which is no reason to fetch a model."""
        if not (library := self._library) or await asyncio.to_thread(library.is_empty):
            return None
        if language == ENGLISH and not await asyncio.to_thread(library.has_other_languages, with_feeds=self.are_in_use):
            return None
        return await self._models.load(MULTILINGUAL_ENCODER)

    async def index(self, encoder: TextModel) -> bool:
        """Whether all of the library is indexed now."""
        assert self._library
        async with self._indexing:
            index = partial(self._library.index, across=True)
            return await in_background(index, partial(meanings, encoder), _INDEXING_SECONDS)
