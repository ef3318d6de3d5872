"""Finds the library's passages by their words and by their meaning."""

import threading
from collections import Counter

import numpy as np
from sqlalchemy import Engine, select, text

from factlight_server.models.catalog import ENCODER
from factlight_server.models.session import Floats
from factlight_server.store.revision import revision
from factlight_server.store.schema import library_documents, library_files, library_passages
from factlight_server.text.words import keywords

STORED_TYPE = np.dtype("<f2")

_HITS = 60
_MAX_QUERY_WORDS = 32
# Ranking takes time for each match, and a common word adds many and says little. The rarest are used up to this.
_MAX_MATCHES = 6000
_MIN_COSINE = 0.4
# The usual constant of reciprocal rank fusion.
_RANK_OFFSET = 60
_MATCHING = {
    "sqlite": "FROM library_search WHERE library_search MATCH :query",
    "postgresql": "FROM library_passages, websearch_to_tsquery('english', :query) AS query"
    " WHERE to_tsvector('english', text) @@ query",
}
_RANKED = {
    "sqlite": "SELECT rowid {} ORDER BY rank LIMIT :limit",
    "postgresql": "SELECT id {} ORDER BY ts_rank(to_tsvector('english', text), query) DESC LIMIT :limit",
}
_VECTORS = (
    select(library_passages.c.id, library_passages.c.vector)
    .select_from(library_passages.join(library_documents).join(library_files))
    .where(library_files.c.encoder == ENCODER.version)
)


class PassageIndex:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        matching = _MATCHING[engine.dialect.name]
        self._count = text(f"SELECT count(*) FROM (SELECT 1 {matching} LIMIT :limit) AS matches")
        self._ranked = text(_RANKED[engine.dialect.name].format(matching))
        self._loading = threading.Lock()
        self._loaded: tuple[int, list[int], Floats] | None = None

    def search(self, claim: str, vector: Floats) -> list[int]:
        """Ids of passages, the best first."""
        points: Counter[int] = Counter()
        for ranking in (self._by_words(claim), self._by_meaning(vector)):
            points.update({id_: 10**6 // (_RANK_OFFSET + rank) for rank, id_ in enumerate(ranking)})
        return [id_ for id_, _ in points.most_common()]

    def _by_words(self, claim: str) -> list[int]:
        # Keywords hold no quote marks, so quoting them keeps the claim from being read as query syntax.
        words = [f'"{word}"' for word in dict.fromkeys(keywords(claim))][:_MAX_QUERY_WORDS]
        with self._engine.connect() as connection:
            counts = {word: connection.scalar(self._count, {"query": word, "limit": _MAX_MATCHES}) for word in words}
            rarest = sorted((word for word in words if counts[word]), key=lambda word: counts[word])
            if not rarest:
                return []
            affordable = int(np.sum(np.cumsum([counts[word] for word in rarest]) <= _MAX_MATCHES))
            query = " OR ".join(rarest[:affordable]) if counts[rarest[0]] < _MAX_MATCHES else " ".join(rarest[:4])
            return list(connection.scalars(self._ranked, {"query": query, "limit": _HITS}))

    def _by_meaning(self, vector: Floats) -> list[int]:
        with self._loading:
            current = revision(self._engine)
            if self._loaded is None or self._loaded[0] != current:
                with self._engine.connect() as connection:
                    rows = connection.execute(_VECTORS).all()
                stored = np.frombuffer(b"".join(row.vector for row in rows), STORED_TYPE)
                self._loaded = current, [row.id for row in rows], stored.astype(np.float32).reshape(-1, len(vector))
            _, ids, matrix = self._loaded
        cosines = matrix @ vector
        close = np.flatnonzero(cosines >= _MIN_COSINE)
        return [ids[at] for at in close[np.argsort(-cosines[close])][:_HITS]]
