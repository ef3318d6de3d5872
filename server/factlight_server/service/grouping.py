"""Puts each finished check into the group of its claim or picture. No caller waits for this."""

import asyncio
import hashlib
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np

from factlight import Check
from factlight_server.errors import InvalidInput, ModelUnavailable
from factlight_server.inputs.likeness import is_copy, still_of, views_of
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, NAMES
from factlight_server.models.loader import Models
from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meaning
from factlight_server.stages.published.copies import pictures_in
from factlight_server.stages.published.namesakes import differs_in_a_name, may_differ_in_a_name
from factlight_server.store.checks import Checks
from factlight_server.store.database import OUTAGE
from factlight_server.store.groups import Groups, Sample
from factlight_server.store.passage_index import STORED_TYPE, WIDTH
from factlight_server.text.language import is_english
from factlight_server.text.posts import read_post
from factlight_server.text.words import terms

log = logging.getLogger(__name__)

# Among training tweets, no two about different fact checks came as close as this.
_SAME_CLAIM_FROM = 0.7
_CLOSEST_TRIED = 3
# An older group is still found by the same words, the same file, or the same fact check.
_CLAIMS_COMPARED, _PICTURES_COMPARED = 50_000, 300
_WORDS_CHARS = 600
_POLL_SECONDS, _AT_ONCE = 0.5, 50


class Grouping:
    def __init__(self, groups: Groups, checks: Checks, models: Models) -> None:
        self._groups = groups
        self._checks = checks
        self._models = models
        self._ids, self._owners = np.zeros(0, np.int64), np.zeros(0, "U16")
        self._vectors: Floats = np.zeros((0, WIDTH), np.float32)

    async def keep_grouping(self) -> None:
        while True:
            rows: Sequence[Any] = []
            try:
                with suppress(ModelUnavailable, *OUTAGE):
                    waiting = await asyncio.to_thread(self._groups.ungrouped, _AT_ONCE)
                    for row in waiting:
                        await self._place(row)
                    rows = waiting
            except Exception:
                log.exception("Grouping failed and will be tried again")
            await asyncio.sleep(0 if len(rows) == _AT_ONCE else _POLL_SECONDS)

    async def split(self, owner: str, group_id: int, check_ids: Sequence[str]) -> int:
        _, sample = await in_background(self._sample, check_ids[0], await self._models.load(ENCODER))
        return await asyncio.to_thread(self._groups.split, owner, group_id, check_ids, sample)

    async def _place(self, row: Any) -> None:
        subject, sample = await in_background(self._sample, row.check_id, await self._models.load(ENCODER))
        group = await in_background(self._known_group, row, subject, sample)
        for sample_id, words in [] if group else await in_background(self._closest, row.owner, sample):
            if not await self._is_about_another(sample.words, words):
                group = await asyncio.to_thread(self._groups.of_sample, sample_id)
                break
        await asyncio.to_thread(self._groups.put, row.check_id, group, sample)

    def _sample(self, check_id: str, encoder: TextModel) -> tuple[Subject, Sample]:
        """An empty one for a check that is gone or damaged, which must not hold up the others."""
        with suppress(msgspec.DecodeError, InvalidInput):
            if (subject := self._checks.subject(check_id)) and (check := self._checks.get(check_id)):
                words = read_post(_words_of(check)[:_WORDS_CHARS]).words
                # To the encoder all texts of another language are alike.
                vector = meaning(encoder.run(words)) if len(terms(words)) > 1 and is_english(words) else None
                picture = next(pictures_in(subject), None) if _is_of_a_picture(subject) else None
                rated = "".join(f"{one.url} {one.claim}" for one in check.fact_checks[:1])
                return subject, Sample(
                    words,
                    None if vector is None else vector.astype(STORED_TYPE).tobytes(),
                    still_of(picture.picture) if picture else None,
                    rated and hashlib.sha256(rated.encode(errors="replace")).hexdigest()[:32],
                )
        return Subject(), Sample("", None, None, "")

    def _known_group(self, row: Any, subject: Subject, sample: Sample) -> int | None:
        if group := self._groups.of_same(row):
            return group
        if sample.still:
            views = views_of(next(pictures_in(subject)).picture)
            for sample_id, still in self._groups.stills(row.owner, _PICTURES_COMPARED):
                if any(is_copy(view, still) for view in views):
                    return self._groups.of_sample(sample_id)
        return self._groups.of_fact_check(row.owner, sample.fact_check) if sample.fact_check else None

    def _closest(self, owner: str, sample: Sample) -> list[tuple[int, str]]:
        if sample.vector is None:
            return []
        if new := self._groups.vectors_after(int(self._ids.max(initial=0)), _CLAIMS_COMPARED):
            vectors = np.frombuffer(b"".join(row.vector for row in new), STORED_TYPE).reshape(-1, WIDTH)
            self._ids = np.append(self._ids, [row.id for row in new])[-_CLAIMS_COMPARED:]
            self._owners = np.append(self._owners, [row.owner for row in new])[-_CLAIMS_COMPARED:]
            self._vectors = np.concatenate([self._vectors, vectors], dtype=np.float32)[-_CLAIMS_COMPARED:]
        own = np.frombuffer(sample.vector, STORED_TYPE).astype(np.float32)
        cosines = np.einsum("sv,v->s", self._vectors, own) * (self._owners == owner)
        near = np.flatnonzero(cosines >= _SAME_CLAIM_FROM)
        ids = self._ids[near[np.argsort(-cosines[near])[:_CLOSEST_TRIED]]].tolist()
        return [(id_, words) for id_ in ids if (words := self._groups.sample_words(id_))]

    async def _is_about_another(self, words: str, other: str) -> bool:
        """The same sentence with another figure or another name is as alike as can be."""
        ours, theirs = ({term for term in terms(text) if term[0].isdigit()} for text in (words, other))
        if ours - theirs and theirs - ours:
            return True
        if not may_differ_in_a_name(words, other):
            return False
        return await in_background(differs_in_a_name, await self._models.load(NAMES), words, other)


def _words_of(check: Check) -> str:
    return check.own_claim or check.title or (check.claim.text if check.claim else check.first_words or "")


def _is_of_a_picture(subject: Subject) -> bool:
    """An article's picture only illustrates it."""
    return subject.medium == "still" or bool(subject.image and subject.is_of_one_claim and not subject.claim)
