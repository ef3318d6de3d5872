"""Finds the library's pictures and frames that share corners with a given one."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Engine, select

from factlight_server.inputs.likeness import Features, View, grey_of, have_shapes_of, shapes_of
from factlight_server.store.revision import revision
from factlight_server.store.schema import library_stills

_HASHING: dict[str, bool | int | float | str] = {
    "algorithm": 6,
    "table_number": 6,
    "key_size": 20,
    "multi_probe_level": 1,
}
_NEIGHBOURS = 4
_MAX_DIFFERING_BITS = 50
_MIN_VOTES = 4
_CANDIDATES = 6


class StillIndex:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._revision: int | None = None
        # OpenCV's index, the descriptors that it points into, and the still that each is from.
        self._loaded: tuple[Any, NDArray[np.uint8], NDArray[np.int64]] | None = None
        self._shapes: tuple[NDArray[np.int64], NDArray[np.bool_]]

    def search(self, view: View) -> list[int]:
        """Ids of stills, the likeliest first."""
        with self._lock:
            if (current := revision(self._engine)) != self._revision:
                self._loaded, self._shapes, self._revision = self._load(), self._load_shapes(), current
            ids, shapes = self._shapes
            return [*self._by_corners(view.features), *ids[have_shapes_of(view.grey, shapes)][:_CANDIDATES].tolist()]

    def _by_corners(self, features: Features) -> list[int]:
        if self._loaded is None or not len(features.descriptors):
            return []
        index, _, stills = self._loaded
        places, distances = index.knnSearch(features.descriptors, _NEIGHBOURS, params={})
        ids, votes = np.unique(stills[places[(places >= 0) & (distances <= _MAX_DIFFERING_BITS)]], return_counts=True)
        return [int(ids[at]) for at in np.argsort(-votes, kind="stable")[:_CANDIDATES] if votes[at] >= _MIN_VOTES]

    def _load_shapes(self) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Of the pictures with no corners. A video's frames of that kind are fades, which all videos share."""
        stills = library_stills.c
        with self._engine.connect() as connection:
            query = select(stills.id, stills.jpeg).where(stills.features == b"", stills.seconds.is_(None))
            shapes = {id_: shapes_of(grey_of(jpeg)) for id_, jpeg in connection.execute(query)}
        return np.array([*shapes], np.int64), np.array([*shapes.values()], bool).reshape(-1, 64)

    def _load(self) -> tuple[Any, NDArray[np.uint8], NDArray[np.int64]] | None:
        import cv2

        with self._engine.connect() as connection:
            rows = connection.execute(select(library_stills.c.id, library_stills.c.features)).all()
        each = [Features.unpacked(row.features).descriptors for row in rows]
        if sum(map(len, each)) < _NEIGHBOURS:
            return None
        descriptors, index = np.concatenate(each), cv2.flann.Index()
        # The hashing is random, and the same library should give the same answers.
        cv2.setRNGSeed(0)
        index.build(descriptors, _HASHING)
        return index, descriptors, np.repeat([row.id for row in rows], list(map(len, each)))
