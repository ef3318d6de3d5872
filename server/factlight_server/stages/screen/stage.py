"""The screen stage. Screens wait here for the model: one runs on each thread, or on a GPU many in one batch."""

import asyncio
import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from factlight import Screen
from factlight_server.inputs.subject import Subject
from factlight_server.models.session import TextModel
from factlight_server.settings import Settings
from factlight_server.stages.screen.scoring import screen_all

_GPU_BATCH = 32


class ScreenStage:
    def __init__(self, model: TextModel, settings: Settings) -> None:
        self.model = model
        wanted = settings.screen_batch or (_GPU_BATCH if settings.device == "cuda" else 1)
        self._batch = wanted if model.can_batch else 1
        threads = 1 if self._batch > 1 else settings.threads or os.cpu_count() or 1
        self._waiting: deque[tuple[Subject, asyncio.Future[Screen]]] = deque()
        self._threads = ThreadPoolExecutor(threads, "screen")
        self._has_threads_to_share = threads > 1 and settings.device == "cpu"
        self._unanswered = 0
        self._on_one_thread: Future[TextModel] | None = None

    async def run(self, subject: Subject) -> Screen:
        result: asyncio.Future[Screen] = asyncio.get_running_loop().create_future()
        self._waiting.append((subject, result))
        self._unanswered += 1
        if self._unanswered > 1 and self._has_threads_to_share and not self._on_one_thread:
            self._on_one_thread = self._threads.submit(TextModel, self.model.folder, 1)
        self._threads.submit(self._score_waiting)
        try:
            return await result
        finally:
            self._unanswered -= 1

    def _fastest_model(self) -> TextModel:
        """A lone screen gets all the threads. Several would wait for each other's, so then each keeps to its own."""
        narrow = self._on_one_thread if self._unanswered > 1 else None
        return narrow.result() if narrow and narrow.done() and not narrow.exception() else self.model

    def _score_waiting(self) -> None:
        """Takes whatever has gathered, so a lone request never waits for company."""
        taken = []
        with suppress(IndexError):
            for _ in range(self._batch):
                taken.append(self._waiting.popleft())
        answers: Sequence[Screen | Exception]
        try:
            answers = screen_all(self._fastest_model(), [subject for subject, _ in taken]) if taken else []
        except Exception as error:
            answers = [error] * len(taken)
        for (_, result), answer in zip(taken, answers, strict=True):
            result.get_loop().call_soon_threadsafe(_deliver, result, answer)


def _deliver(result: asyncio.Future[Screen], answer: Screen | Exception) -> None:
    if result.cancelled():
        return
    if isinstance(answer, Exception):
        result.set_exception(answer)
    else:
        result.set_result(answer)
