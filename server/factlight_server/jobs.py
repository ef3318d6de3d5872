"""Durable jobs on DBOS: one workflow for each stage of a check.

Workflows carry a check's id alone and return nothing; all text stays in the store. Each stage has its own
queue, so that evidence never waits for a panel.
"""

import asyncio
import logging
import secrets
from contextvars import Context
from pathlib import Path

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from factlight import Check, Notice
from factlight_server import outcome
from factlight_server.checker import Checker
from factlight_server.errors import UserError
from factlight_server.store.checks import Checks
from factlight_server.store.workers import Workers
from factlight_server.subject import Subject

log = logging.getLogger(__name__)

# DBOS runs only workflows of its own version. The workflow is one step, so every release can share one.
_WORKFLOW_VERSION = "1"
_BEAT_SECONDS = 2
_WATCH_SECONDS = 0.5
_POLL_SECONDS = 0.1


class Jobs:
    def __init__(self, home: Path, checker: Checker, checks: Checks, workers: Workers, panels_at_once: int) -> None:
        self._home = home
        self._checker = checker
        self._checks = checks
        self._workers = workers
        self._at_once = {"video": 1, "evidence": 2, "panel": panels_at_once}
        self._id = secrets.token_hex(8)
        self._running: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        DBOS(
            config={
                "name": "factlight",
                "system_database_url": f"sqlite:///{self._home / 'jobs.sqlite'}",
                "application_version": _WORKFLOW_VERSION,
                "executor_id": self._id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name="run_stage")
        async def run_stage(check_id: str, stage: str) -> None:
            await DBOS.run_step_async({"name": "stage"}, self._run, check_id, stage)

        self._workflow = run_stage
        await asyncio.to_thread(self._workers.beat, self._id)
        DBOS.launch()
        for stage, at_once in self._at_once.items():
            await DBOS.register_queue_async(
                stage,
                worker_concurrency=at_once,
                polling_interval_sec=_POLL_SECONDS,
                on_conflict="always_update",
            )
        self._upkeep = asyncio.create_task(self._keep_up())

    async def stop(self) -> None:
        """Unfinished work stays owed in the store, and the next worker takes it up at once."""
        self._upkeep.cancel()
        for task in self._running:
            task.cancel()
        await asyncio.gather(self._upkeep, *self._running, return_exceptions=True)
        self._workers.leave(self._id)
        DBOS.destroy(destroy_registry=True)

    async def enqueue(self, check_id: str, stage: str, *, background: bool) -> None:
        with SetWorkflowID(_workflow_id(check_id, stage)), SetEnqueueOptions(priority=2 if background else 1):
            await DBOS.enqueue_workflow_async(stage, self._workflow, check_id, stage)

    async def forget(self, check_id: str) -> None:
        """Drops the jobs of a deleted check. A running one sees that its check is gone and stops."""
        ids = [_workflow_id(check_id, stage) for stage in self._at_once]
        await DBOS.delete_workflows_async(ids)

    async def _run(self, check_id: str, stage: str) -> None:
        subject = await asyncio.to_thread(self._checks.subject, check_id)
        check = await asyncio.to_thread(self._checks.get, check_id)
        if subject is None or check is None or check.stage != stage:
            return
        # A fresh context, since DBOS forbids starting the next workflow from within a step.
        work = asyncio.create_task(self._advance(subject, check), context=Context())
        self._running.add(work)
        try:
            while not work.done() and await asyncio.to_thread(self._checks.fingerprint, check_id) is not None:
                await asyncio.wait([work], timeout=_WATCH_SECONDS)
        finally:
            work.cancel()
            self._running.discard(work)

    async def _advance(self, subject: Subject, check: Check) -> None:
        try:
            async for state in self._checker.advance(subject, check):
                await asyncio.to_thread(self._checks.save, state)
                if state.stage and state.stage != check.stage:
                    await self.enqueue(check.id, state.stage, background=subject.background)
        except Exception as error:
            log.exception("The %s stage of check %s failed", check.stage, check.id)
            message = str(error) if isinstance(error, UserError) else "The check failed. The server's log says why."
            await asyncio.to_thread(self._checks.save, outcome.failed(check, Notice("stage_failed", message)))

    async def _keep_up(self) -> None:
        while True:
            try:
                await asyncio.to_thread(self._workers.beat, self._id)
                await self._adopt_orphans()
            except Exception:
                log.exception("Job upkeep failed and will be tried again")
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
                    await DBOS.resume_workflow_async(workflow_id, queue_name=stage)
            elif workflow is None or workflow.status != "ENQUEUED":
                # Never enqueued, or ended by a shutdown. If the stage was done after all, the new one does nothing.
                if workflow:
                    await DBOS.delete_workflow_async(workflow_id)
                await self.enqueue(check_id, stage, background=False)


def _workflow_id(check_id: str, stage: str) -> str:
    return f"{check_id}-{stage}"
