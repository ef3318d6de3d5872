"""A Kiwix file, searched where it lies by its own indexes."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from factlight_server.errors import InvalidInput
from factlight_server.extras import require_extra
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.wikipedia_choice import closeness, fewer_and_fewer, named_share, titles
from factlight_server.text.dates import date_if_clear
from factlight_server.text.words import keywords

SUFFIX = ".zim"

_HITS = 4
_MOST_WORDS = 8
_ARTICLES_OPENED, _ARTICLES_GIVEN = 10, 5
_MOST_ARTICLE_BYTES = 5_000_000
# libzim would keep 512 MB of unpacked articles.
_CACHE_BYTES = 64 * 2**20
_WIKI = re.compile(r"(wik[a-z]+)_([a-z-]{2,12})(?:_|$)")


class Kiwix:
    def __init__(self, path: Path) -> None:
        require_extra("wikipedia", "A Kiwix file", InvalidInput)
        from libzim import reader

        reader.set_cluster_cache_max_size(_CACHE_BYTES)
        self.path = path
        # A searcher serves one thread.
        self._lock = threading.Lock()
        with self._reading():
            self._stamp = _stamp(path)
            self._archive = reader.Archive(path)
            about = {
                key: self._archive.get_metadata(key).decode(errors="replace")
                for key in {"Name", "Title", "Date", "Source", "License"}.intersection(self._archive.metadata_keys)
            }
        if not self._archive.has_fulltext_index:
            raise InvalidInput(f"{path}: has no index of its text, so it cannot be searched. Take one that has.")
        self.articles: int = self._archive.article_count
        self.date = date_if_clear(about.get("Date"))
        wiki = _WIKI.search(about.get("Name") or path.stem)
        self._site = f"https://{wiki[2]}.{wiki[1]}.org/wiki/" if wiki else ""
        self.title = wiki[1].title() if wiki else about.get("Title", path.stem)
        licence = "CC BY-SA" if wiki else about.get("License")
        self.credit = ", ".join(filter(None, [self.title, f"copy of {self.date or 'an unknown date'}", licence]))
        self._article = lru_cache(64)(self._read)

    def is_as_opened(self) -> bool:
        """To read a file that has shrunk since would end the process."""
        with suppress(OSError):
            return _stamp(self.path) == self._stamp
        return False

    def find(self, query: Query) -> list[Candidate]:
        """By titles and redirects first, then by fewer and fewer of the claim's words."""
        with self._lock, self._reading():
            worth = self._worth_of_words(query)
            scores = self._by_words(query, worth)
            for title in filter(self._archive.has_entry_by_title, titles(query)):
                path = self._archive.get_entry_by_title(title).get_item().path
                own = sum(worth.get(word, 0) for word in keywords(title))
                scores[path] += sum(worth.values()) + own if title in query.names else own / 2
            found = [one for path, _ in scores.most_common(_ARTICLES_OPENED) if (one := self._article(path))]
        paragraphs = [(at, f"{one.title} {part}") for at, one in enumerate(found) for part in one.text.split("\n\n")]
        best: dict[int, tuple[float, str]] = {}
        for (at, text), score in zip(
            paragraphs, closeness(query, [text for _, text in paragraphs], query.language), strict=True
        ):
            best[at] = max(best.get(at, (-1, "")), (score, text))
        named = [named_share(query, one.title or "") ** 2 for one in found]
        order = sorted(best, key=lambda at: -best[at][0] - named[at] / 2)
        return [found[at].matching(best[at][1].removeprefix(f"{found[at].title} ")) for at in order[:_ARTICLES_GIVEN]]

    def _worth_of_words(self, query: Query) -> dict[str, float]:
        """The rarest are worth most. One that no article has would make any search fail."""
        words = list(dict.fromkeys(keywords(query.text)))[: 4 * _MOST_WORDS]
        counts = {word: self._search(word).getEstimatedMatches() for word in words}
        return {word: math.log(1 + self.articles / count) for word, count in counts.items() if count}

    def _by_words(self, query: Query, worth: dict[str, float]) -> Any:
        named = set(keywords(" ".join(query.names)))
        words = sorted(worth, key=lambda word: -worth[word] * (1 + (word in named)))[:_MOST_WORDS]
        scores: Any = Counter()
        for searches in fewer_and_fewer(words):
            for search in searches:
                for place, path in enumerate(self._search(" ".join(search)).getResults(0, _HITS)):
                    scores[path] = max(scores[path], sum(worth[word] for word in search) - place)
            if len(scores) >= _ARTICLES_OPENED:
                break
        return scores

    def _search(self, words: str) -> Any:
        from libzim import search

        return search.Searcher(self._archive).search(search.Query().set_query(words))

    def _read(self, path: str) -> Candidate | None:
        item = self._archive.get_entry_by_path(path).get_item()
        if not item.mimetype.startswith("text/html") or item.size > _MOST_ARTICLE_BYTES:
            return None
        text = article_text(bytes(item.content).decode(errors="replace"))
        name = item.path if self._archive.has_new_namespace_scheme else item.path.removeprefix("A/")
        url = self._site and self._site + quote(name.removesuffix(".html"), safe="/(),:'")
        return Candidate(url, item.title, self.date, text, "library", credit=self.credit) if text else None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise InvalidInput(
                f"{self.path}: is not there. If it has moved, add it again from its new place."
            ) from error
        except (RuntimeError, OSError, KeyError) as error:
            raise InvalidInput(f"{self.path}: is damaged, or no Kiwix file. Download it again.") from error


def _stamp(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns
