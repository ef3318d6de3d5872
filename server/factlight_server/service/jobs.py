"""Durable jobs on DBOS: one workflow for each stage of a check.

Workflows carry a check's id alone and return nothing; all text stays in the store. Each stage has its own
queue, so that evidence never waits for a panel.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any, TypeVar, cast
from weakref import WeakSet

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from factlight import Check, Usage
from factlight_server.check import outcome
from factlight_server.check.cascade import Cascade
from factlight_server.errors import UserError
from factlight_server.inputs.subject import Subject
from factlight_server.service import metrics
from factlight_server.settings import Settings
from factlight_server.store.checks import Checks, QueuePlace
from factlight_server.store.database import OUTAGE, jobs_address
from factlight_server.store.rulings import with_ruling
from factlight_server.store.workers import DEAD_AFTER_SECONDS, Workers

log = logging.getLogger(__name__)

T = TypeVar("T")

# DBOS runs only workflows of its own version. The workflow is one step, so every release can share one.
_WORKFLOW_VERSION = "1"
# High, since the jobs that run beside a deadly one lose their worker too.
_MOST_WORKERS_LOST = 25
_BEAT_SECONDS = 2
_WATCH_SECONDS = 0.5
# A worker learns of jobs only by polling. A server wakes its own queues, and so can be idle when its reader is.
_WORKER_POLL_SECONDS = 0.1
_SERVER_POLL_SECONDS = 1
_WORKFLOW_END_SECONDS = 0.1
_ENQUEUE_SECONDS = 3
_GRACE_SECONDS = 5
_RECORDING_SECONDS = 1
_FORGOTTEN_AT_ONCE = 1000
# A priority is a time in seconds, and must fit in 31 bits.
_PRIORITY_EPOCH = 1_700_000_000
_TURN_SECONDS = 2
_BACKGROUND_SECONDS = 30 * 24 * 3600
# Timelines and checks of every claim take minutes. They have a queue of their own, where keys wait apart.
# Those that run share the models' threads, a claim at a time.
_LONG, _LONG_AT_ONCE, _LONG_FOR_A_KEY = "every_claim", 32, 2
_MAY_BE_LONG = ("evidence", "timeline")


def priority(place: QueuePlace, now: float) -> int:
    """The lowest goes first. A job counts as later for each that its key has waiting, so that keys take turns."""
    delay = _TURN_SECONDS * place.own_waiting + _BACKGROUND_SECONDS * place.background
    return max(1, int(now) - _PRIORITY_EPOCH + delay)


class Jobs:
    def __init__(self, settings: Settings, cascade: Cascade, checks: Checks, workers: Workers) -> None:
        self._database = jobs_address(settings)
        self._cascade = cascade
        self._checks = checks
        self._workers = workers
        # The built-in model keeps one prompt cache, which panels taking turns would keep discarding.
        self._at_once = {"video": 1, "evidence": 2, "persuasion": 1, "panel": 1 if settings.llm == "local" else 4}
        self._id = secrets.token_hex(8)
        self._running: set[asyncio.Task[None]] = set()
        self._workflows: WeakSet[asyncio.Task[object]] = WeakSet()
        self._is_stopping = False

    async def start(self, *, serves: bool, works: bool) -> None:
        DBOS(
            config={
                "name": "factlight",
                "system_database_url": self._database,
                "sys_db_pool_size": 5,
                "application_version": _WORKFLOW_VERSION,
                "executor_id": self._id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name="run_stage")
        async def run_stage(check_id: str, stage: str) -> None:
            self._workflows.add(cast(asyncio.Task[object], asyncio.current_task()))
            await DBOS.run_step_async({"name": "stage"}, self._run, check_id, stage)
            asyncio.get_running_loop().call_later(_WORKFLOW_END_SECONDS, self._wake, stage)

        self._workflow, self._works = run_stage, works
        if not works:
            DBOS.listen_queues([])
        await asyncio.to_thread(self._workers.beat, self._id)
        DBOS.launch()
        polling: dict[str, Any] = {
            "polling_interval_sec": _SERVER_POLL_SECONDS if serves and works else _WORKER_POLL_SECONDS,
            "on_conflict": "always_update" if works else "never_update",
        }
        for stage, at_once in self._at_once.items():
            await DBOS.register_queue_async(stage, worker_concurrency=at_once, **polling)
        await DBOS.register_queue_async(
            _LONG, worker_concurrency=_LONG_AT_ONCE, partition_worker_concurrency=_LONG_FOR_A_KEY, **polling
        )
        self._upkeep = asyncio.create_task(self._keep_up())

    async def stop(self) -> None:
        """Running stages get a moment to finish. The rest stay owed in the store, for the next worker."""
        self._is_stopping = True
        self._upkeep.cancel()
        if self._running:
            await asyncio.wait(self._running, timeout=_GRACE_SECONDS)
        for task in self._running:
            task.cancel()
        await asyncio.gather(self._upkeep, *self._running, return_exceptions=True)
        if self._workflows:
            # DBOS logs an error for each one that it has no time to record.
            await asyncio.wait(self._workflows, timeout=_RECORDING_SECONDS)
        with suppress(*OUTAGE):
            self._workers.leave(self._id)
        DBOS.destroy(destroy_registry=True)

    async def enqueue(self, check_id: str, stage: str) -> None:
        """The store already says that the stage is owed, so if this fails the upkeep tries again."""
        try:
            async with asyncio.timeout(_ENQUEUE_SECONDS):
                turn = priority(await asyncio.to_thread(self._checks.queue_place, check_id), time.time())
                subject = await asyncio.to_thread(self._checks.subject, check_id) if stage in _MAY_BE_LONG else None
                is_long = subject and (stage == "timeline" or subject.every_claim)
                owner = f"key {subject.owner}" if subject and is_long else None
                options = SetEnqueueOptions(priority=turn, queue_partition_key=owner)
                with SetWorkflowID(_workflow_id(check_id, stage)), options:
                    await DBOS.enqueue_workflow_async(_LONG if owner else stage, self._workflow, check_id, stage)
            self._wake(stage)
        except (TimeoutError, *OUTAGE):
            log.warning("The %s stage of check %s could not be queued yet", stage, check_id)

    async def hurry(self, check_id: str, stage: str) -> None:
        """A reader now waits for what may be a background check. DBOS cannot change a queued job's priority."""
        with suppress(TimeoutError, *OUTAGE):
            async with asyncio.timeout(_ENQUEUE_SECONDS):
                if not await asyncio.to_thread(self._checks.bring_to_foreground, check_id):
                    return
                status = await DBOS.get_workflow_status_async(workflow_id := _workflow_id(check_id, stage))
                if status and status.status == "ENQUEUED":
                    await DBOS.delete_workflow_async(workflow_id)
                    await self.enqueue(check_id, stage)

    async def forget(self, check_id: str) -> None:
        """Drops the jobs of a deleted check. One that is running, or is missed, sees that its check is gone."""
        with suppress(TimeoutError, *OUTAGE):
            async with asyncio.timeout(_ENQUEUE_SECONDS):
                await DBOS.delete_workflows_async(
                    [_workflow_id(check_id, stage) for stage in {*self._at_once, *_MAY_BE_LONG}]
                )

    async def forget_finished(self) -> None:
        while done := await DBOS.list_workflows_async(
            status="SUCCESS", limit=_FORGOTTEN_AT_ONCE, load_input=False, load_output=False
        ):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in done])

    def _wake(self, stage: str) -> None:
        if self._works and not self._is_stopping:
            for queue in [stage] * (stage in self._at_once) + [_LONG] * (stage in _MAY_BE_LONG):
                DBOS.wake_queue(queue)

    async def _run(self, check_id: str, stage: str) -> None:
        subject = await _retrying(lambda: self._checks.subject(check_id))
        check = await _retrying(lambda: self._checks.get(check_id))
        if self._is_stopping:
            # Held, so that it is adopted once this worker has left.
            await asyncio.Event().wait()
        if subject is None or check is None or check.stage != stage:
            return
        # A fresh context, since DBOS forbids starting the next workflow from within a step.
        work = asyncio.create_task(self._advance(subject, with_ruling(check, None), stage), context=Context())
        self._running.add(work)
        try:
            while not work.done() and await _retrying(lambda: self._checks.stage(check_id)) == stage:
                await asyncio.wait([work], timeout=_WATCH_SECONDS)
            # Its own last save may be what moved the check on.
            await asyncio.wait([work], timeout=_WATCH_SECONDS)
        finally:
            work.cancel()
            self._running.discard(work)

    async def _advance(self, subject: Subject, check: Check, stage: str) -> None:
        async def save(state: Check) -> bool:
            return await _retrying(partial(self._checks.save, state, stage))

        started, fields = time.monotonic(), {"check": check.id, "stage": stage}
        log.info("stage started", extra={"fields": fields})
        try:
            state = await self._cascade.advance(subject, check, save)
            if not await save(state):
                return
        except OUTAGE:
            log.warning("The database failed during a stage, which will be run again", extra={"fields": fields})
            return
        except Exception as error:
            log.exception("stage failed", extra={"fields": fields})
            message = str(error) if isinstance(error, UserError) else "The check failed. The server's log says where."
            await save(state := outcome.failed(check, message))
        log.info("stage finished", extra={"fields": fields})
        metrics.STAGES.labels(stage, "failed" if state.status == "failed" else "done").observe(
            time.monotonic() - started
        )
        metrics.LLM_CALLS.inc(max(0, (state.usage or Usage()).calls - (check.usage or Usage()).calls))
        if state.stage:
            await self.enqueue(check.id, state.stage)

    async def _keep_up(self) -> None:
        adopts_from = 0.0
        while True:
            try:
                await asyncio.to_thread(self._workers.beat, self._id)
                if time.monotonic() >= adopts_from:
                    await self._adopt_orphans()
            except Exception:
                log.exception("Job upkeep failed and will be tried again")
                # After an outage every worker looks dead, until it has had time to say otherwise.
                adopts_from = time.monotonic() + DEAD_AFTER_SECONDS
            await asyncio.sleep(_BEAT_SECONDS)

    async def _adopt_orphans(self) -> None:
        """Sees to it that every owed stage has a workflow that is queued or in a live worker's hands."""
        owed = {_workflow_id(*job): job for job in await asyncio.to_thread(self._checks.unfinished)}
        if not owed:
            return
        found = await DBOS.list_workflows_async(workflow_ids=list(owed), load_input=False, load_output=False)
        workflows = {workflow.workflow_id: workflow for workflow in found}
        alive = await asyncio.to_thread(self._workers.alive)
        for workflow_id, (check_id, stage) in owed.items():
            workflow = workflows.get(workflow_id)
            if workflow and workflow.status == "PENDING":
                if workflow.executor_id not in alive:
                    await asyncio.to_thread(self._fail_if_deadly, check_id, stage, workflow.executor_id or "")
                    await DBOS.resume_workflow_async(workflow_id, queue_name=workflow.queue_name or stage)
            elif workflow is None or workflow.status != "ENQUEUED":
                # Never enqueued, or ended by a shutdown. If the stage was done after all, the new one does nothing.
                if workflow:
                    await DBOS.delete_workflow_async(workflow_id)
                await self.enqueue(check_id, stage)

    def _fail_if_deadly(self, check_id: str, stage: str, worker: str) -> None:
        """A check that crashes whoever takes it would otherwise keep the whole queue down."""
        lost = self._checks.count_lost_worker(check_id, worker)
        if lost >= _MOST_WORKERS_LOST and (check := self._checks.get(check_id)):
            message = f"The server stopped {_MOST_WORKERS_LOST} times during this check. It may need more memory."
            self._checks.save(outcome.failed(check, message), stage)


async def _retrying(work: Callable[[], T]) -> T:
    """Waits out a database that is restarting or full, so that finished work is not thrown away."""
    while True:
        with suppress(*OUTAGE):
            return await asyncio.to_thread(work)
        await asyncio.sleep(_WATCH_SECONDS)


def _workflow_id(check_id: str, stage: str) -> str:
    return f"{check_id}-{stage}"
