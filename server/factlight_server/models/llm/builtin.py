"""The built-in model, kept in a low-priority child process that starts on demand and ends when idle."""

import asyncio
import sys
from contextlib import suppress

import msgspec

from factlight_server import notices
from factlight_server.errors import ModelUnavailable
from factlight_server.models.catalog import llm_spec
from factlight_server.models.llm.interface import Call, Completion, LlmError
from factlight_server.models.loader import Models
from factlight_server.settings import Settings

_MAX_WAITING = 16


class BuiltinLlm:
    small = True
    room = 1800

    def __init__(self, settings: Settings, models: Models) -> None:
        self._spec = llm_spec(settings.llm_model)
        self.name = self._spec.base
        self._settings = settings
        self._models = models
        self._child: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    @property
    def ready(self) -> bool:
        return self._child is not None and not self._waiting

    @property
    def download_mb(self) -> int:
        is_absent = not self._settings.llm_file and self._models.is_absent(self._spec)
        return self._spec.download_mb if is_absent else 0

    async def complete(self, call: Call) -> Completion:
        if self._waiting >= _MAX_WAITING:
            raise LlmError("The built-in LLM has too much waiting. Check again later.", notices.LLM_BUSY)
        self._waiting += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            async with self._turn:
                return await self._exchange(call)
        finally:
            self._waiting -= 1
            if not self._waiting:
                self._idle_timer = asyncio.get_running_loop().call_later(self._settings.llm_idle, self._unload)

    async def close(self) -> None:
        if child := self._child:
            self._unload()
            await child.wait()

    async def _exchange(self, call: Call) -> Completion:
        if self._child is None or self._child.returncode is not None:
            self._child = await self._start()
        assert self._child.stdin and self._child.stdout
        line = b""
        try:
            async with asyncio.timeout(self._settings.llm_timeout):
                self._child.stdin.write(msgspec.json.encode(call) + b"\n")
                line = await self._child.stdout.readline()
        except TimeoutError as error:
            raise LlmError("The built-in LLM took longer than FACTLIGHT_LLM_TIMEOUT.") from error
        finally:
            # Timed out, cancelled or crashed: a late reply would be taken for the next call's.
            if not line:
                self._unload()
        if not line:
            raise LlmError("The built-in LLM stopped. The server's log says why.")
        completion = msgspec.json.decode(line, type=Completion)
        if completion.ending == "too_long":
            raise LlmError("The prompt does not fit the built-in LLM's context.", notices.LLM_CONTEXT)
        return completion

    async def _start(self) -> asyncio.subprocess.Process:
        try:
            file = self._settings.llm_file or await self._models.built(self._spec) / "model.onnx"
        except ModelUnavailable as error:
            raise LlmError(str(error)) from error
        if not file.is_file():
            raise LlmError("FACTLIGHT_LLM_FILE must name an .onnx file.")
        command = ("-m", "factlight_server.models.llm.child", str(file), str(self._settings.threads))
        return await asyncio.create_subprocess_exec(
            sys.executable, *command, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE
        )

    def _unload(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(ProcessLookupError):
                child.kill()
