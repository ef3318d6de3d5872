"""Finds the library's passages by their words and by their meaning."""

import threading
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Engine, func, select, text

from factlight_server.models.session import Floats
from factlight_server.store.revision import revision
from factlight_server.store.schema import library_documents, library_passages
from factlight_server.text.words import keywords

STORED_TYPE = np.dtype("<f2")
# Of a passage that is found by its words alone. Null stands for a vector that is yet to be made.
NO_VECTOR = b""

# Of both encoders' vectors.
WIDTH = 384
_HITS = 60
_MAX_QUERY_WORDS = 32
# Ranking takes time for each match, and a common word adds many and says little. The rarest are used up to this.
_MAX_MATCHES = 6000
_MAX_MATCHES_IN_A_HURRY = 2500
_FACT_CHECKS = 15
_SHORTLIST = 1500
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
_IS_FACT_CHECK = library_documents.c.reviewed_claim.is_not(None)


class _Vectors(NamedTuple):
    ids: NDArray[np.int64]
    matrix: NDArray[np.float16]
    # A bit for each number's sign, in a row for each 64 of them. Close vectors share most, and bits compare quickly.
    signs: NDArray[np.uint64]
    is_fact_check: NDArray[np.bool_]

    def nearest(self, vector: Floats, most: int, *, fact_checks: bool) -> NDArray[np.int64]:
        places = np.flatnonzero(self.is_fact_check == fact_checks)
        if len(places) > _SHORTLIST:
            differing = np.bitwise_count(self.signs ^ _signs(vector[None])).sum(axis=0, dtype=np.uint16)
            places = places[np.argpartition(differing[places], _SHORTLIST)[:_SHORTLIST]]
        if not len(places):
            return places
        # Not `@`, whose threads would go on spinning.
        cosines = np.einsum("pv,v->p", self.matrix[places].astype(np.float32), vector)
        best = np.argsort(-cosines, kind="stable")[:most]
        return np.asarray(places[best[cosines[best] >= _MIN_COSINE]])


def _signs(matrix: NDArray[Any]) -> NDArray[np.uint64]:
    bits = np.pad(matrix > 0, ((0, 0), (0, -matrix.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(bits, axis=1).view(np.uint64).T)


class PassageIndex:
    def __init__(self, engine: Engine, *, multilingual: bool = False) -> None:
        self._engine = engine
        # Across languages the search by words finds little, so more are taken by meaning.
        self._closest = 2 * _FACT_CHECKS if multilingual else _FACT_CHECKS
        vector = library_passages.c.multilingual_vector if multilingual else library_passages.c.vector
        stored = select(library_passages.c.id, _IS_FACT_CHECK, vector).join_from(library_passages, library_documents)
        self._stored = stored.where(_IS_FACT_CHECK | (func.length(vector) > 0)).order_by(library_passages.c.id)
        matching = _MATCHING[engine.dialect.name]
        self._count = text(f"SELECT count(*) FROM (SELECT 1 {matching} LIMIT :limit) AS matches")
        self._ranked = text(_RANKED[engine.dialect.name].format(matching))
        self._loading = threading.Lock()
        self._loaded: tuple[int, _Vectors] | None = None

    def search(self, claim: str, vector: Floats) -> tuple[list[int], list[int]]:
        """Ids of passages, the best first: of documents, and of fact checks, which would otherwise crowd them out."""
        vectors, ids = self._vectors(), np.array(self._by_words(claim, _MAX_MATCHES, _MAX_MATCHES), np.int64)
        is_fact_check = np.isin(ids, vectors.ids[vectors.is_fact_check])

        def fused(*, fact_checks: bool) -> list[int]:
            points: Counter[int] = Counter()
            by_meaning = vectors.ids[vectors.nearest(vector, _HITS, fact_checks=fact_checks)]
            for ranking in (ids[is_fact_check == fact_checks][:_HITS], by_meaning):
                points.update({id_: 10**6 // (_RANK_OFFSET + rank) for rank, id_ in enumerate(ranking.tolist())})
            return [id_ for id_, _ in points.most_common()]

        return fused(fact_checks=False), fused(fact_checks=True)

    def has_fact_checks(self) -> bool:
        return bool(self._vectors().is_fact_check.any())

    def fact_checks(self, claim: str, vector: Floats) -> dict[int, Floats]:
        """The vector of each passage that is a fact check's, and close in words or in meaning. Nil until it is made."""
        vectors = self._vectors()
        if not vectors.is_fact_check.any():
            return {}
        ids = np.array(self._by_words(claim, _MAX_MATCHES_IN_A_HURRY, _HITS), np.int64)
        places = np.searchsorted(vectors.ids, ids).clip(max=len(vectors.ids) - 1)
        by_words = places[(vectors.ids[places] == ids) & vectors.is_fact_check[places]][:_FACT_CHECKS]
        places = np.union1d(by_words, vectors.nearest(vector, self._closest, fact_checks=True))
        return dict(zip(vectors.ids[places].tolist(), vectors.matrix[places].astype(np.float32), strict=True))

    def _by_words(self, claim: str, most: int, limit: int) -> list[int]:
        # Keywords hold no quote marks, so quoting them keeps the claim from being read as query syntax.
        words = [f'"{word}"' for word in dict.fromkeys(keywords(claim))][:_MAX_QUERY_WORDS]
        with self._engine.connect() as connection:
            counts = {word: connection.scalar(self._count, {"query": word, "limit": most}) for word in words}
            rarest = sorted((word for word in words if counts[word]), key=lambda word: counts[word])
            if not rarest:
                return []
            affordable = int(np.sum(np.cumsum([counts[word] for word in rarest]) <= most))
            query = " OR ".join(rarest[:affordable]) if counts[rarest[0]] < most else " ".join(rarest[:4])
            return list(connection.scalars(self._ranked, {"query": query, "limit": limit}))

    def _vectors(self) -> _Vectors:
        with self._loading:
            current = revision(self._engine)
            if self._loaded is None or self._loaded[0] != current:
                self._loaded = None
                self._loaded = current, self._load()
            return self._loaded[1]

    def _load(self) -> _Vectors:
        ids, stored, of_checks = [], bytearray(), []
        with self._engine.connect() as connection:
            for id_, is_fact_check, vector in connection.execute(self._stored.execution_options(yield_per=2000)):
                ids.append(id_)
                stored += vector or bytes(WIDTH * STORED_TYPE.itemsize)
                of_checks.append(is_fact_check)
        matrix = np.frombuffer(stored, STORED_TYPE).reshape(len(ids), WIDTH)
        # As integers, which have the same signs and compare far more quickly.
        return _Vectors(np.array(ids, np.int64), matrix, _signs(matrix.view("<i2")), np.array(of_checks, bool))
