"""Rows to learn from: stored checks that a reader has corrected or the panel has decided, and the operator's files."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import Engine

from factlight_export.final.train import Lesson, read_lessons
from factlight_export.text.dataset import read_articles
from factlight_server.stages.panel.final_input import Reading, reading_of
from factlight_server.stages.screen.abstention import reason_to_abstain
from factlight_server.store.corrections import Corrections
from factlight_server.text.words import words

_HELD_OUT_SHARE = 0.25


def stored_lessons(store: Engine, model: str) -> list[Lesson]:
    """One for each story. A reader's word outranks the panel's, and a later one an earlier."""
    labels: dict[str, str] = {}
    corrected: dict[str, str] = {}
    readings: dict[str, Reading] = {}
    for subject, check, correction in Corrections(store).reviewed_checks():
        if model == "final":
            reading = reading_of(check, subject.text) if check.evidence else None
        else:
            # Where the reader chose the claim, the label is that claim's and not the article's.
            is_screened = not subject.claim and reason_to_abstain(subject) is None
            reading = Reading(subject.title, subject.text, "", "") if is_screened else None
        if reading is None:
            continue
        readings[story := _story(reading)] = reading
        if correction:
            corrected[story] = correction
        # Learning from its own verdicts would only harden the classifier's mistakes.
        elif (
            check.panel
            and check.panel.judge
            and check.panel.judge.accepted
            and not (check.final and check.final.decided)
        ):
            labels[story] = check.verdict
    decided = (labels | corrected).items()
    return [Lesson(readings[story], label == "fake") for story, label in decided if label in ("real", "fake")]


def file_lessons(files: Sequence[Path], model: str) -> list[Lesson]:
    if model == "final":
        return read_lessons(files) if files else []
    return [Lesson(Reading(one.title, one.text, "", ""), one.fake) for one in read_articles(files)]


def split(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    """For training, then for comparing. By a hash of the story, so that no generation has seen what it is tested on."""
    held = [zlib.crc32(_story(lesson.reading).encode()) / 2**32 < _HELD_OUT_SHARE for lesson in lessons]
    for wanted in (False, True):
        yield [lesson for lesson, is_held in zip(lessons, held, strict=True) if is_held == wanted]


def _story(reading: Reading) -> str:
    return " ".join(words(reading.text[:300] or reading.title))
