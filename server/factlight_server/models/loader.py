"""Finds built models, and has missing ones built by a subprocess."""

import asyncio
import sys
import time
from functools import partial
from pathlib import Path

from factlight import ModelState
from factlight_server.errors import InvalidInput, ModelUnavailable
from factlight_server.models.background import SideBySide, in_background
from factlight_server.models.catalog import ON_ONE_THREAD, SCREEN, ModelSpec, for_device
from factlight_server.models.generations import generations
from factlight_server.models.inventory import damage_in
from factlight_server.models.manifest import is_complete
from factlight_server.models.migration import rename_earlier_folders
from factlight_server.models.session import TextModel, require_device
from factlight_server.settings import Settings

_RETRY_BUILD_SECONDS = 60


class Models:
    def __init__(self, settings: Settings) -> None:
        require_device(settings.device)
        rename_earlier_folders(settings)
        self._settings = settings
        self.side_by_side = SideBySide(settings.threads)
        self._builds: dict[ModelSpec, asyncio.Task[None]] = {}
        self._failures: dict[ModelSpec, tuple[float, str]] = {}
        self._loaded: dict[ModelSpec, TextModel] = {}
        self._unloadable: dict[ModelSpec, str] = {}
        self._loading = asyncio.Lock()
        # Settled once, so that a switch or a rollback cannot change a model under a running server's cache.
        self._own = {
            name: chosen or next((folder / "onnx" for folder in generations(settings.home, name)[-1:]), None)
            for name, chosen in (
                ("screen", settings.screen_model),
                ("stance", settings.stance_model),
                ("final", settings.final_model),
                ("video", settings.video_model),
            )
        }

    def folder(self, spec: ModelSpec) -> Path:
        return self.own_folder(spec) or self._current_folder(spec)

    def state(self, spec: ModelSpec) -> ModelState:
        detail = None
        if spec not in self._builds and (fault := self._fault(spec)):
            state, detail = "failed", fault
        elif spec not in self._builds and is_complete(self.folder(spec)):
            state = "ready"
        elif spec in self._builds:
            state = "building"
        elif spec in self._failures:
            state, detail = "failed", self._failures[spec][1]
        else:
            state, detail = "absent", None
        return ModelState(name=spec.name, state=state, download_mb=spec.download_mb, detail=detail)

    def is_loaded(self, spec: ModelSpec) -> bool:
        return spec in self._loaded

    def is_absent(self, spec: ModelSpec) -> bool:
        return spec not in self._builds and not is_complete(self.folder(spec))

    async def built(self, spec: ModelSpec) -> Path:
        folder = self.folder(spec)
        damage = await asyncio.to_thread(self._damage, spec)
        if damage and self.own_folder(spec):
            raise ModelUnavailable(damage)
        if self.own_folder(spec) or (is_complete(folder) and not damage):
            return folder
        failed_at, _ = self._failures.get(spec, (-_RETRY_BUILD_SECONDS, ""))
        if spec not in self._builds and time.monotonic() - failed_at >= _RETRY_BUILD_SECONDS:
            self._builds[spec] = asyncio.create_task(self._build(spec))
        if build := self._builds.get(spec):
            # One cancelled check must not end a build that others wait for.
            await asyncio.shield(build)
        if not is_complete(self.folder(spec)) or self._damage(spec):
            raise ModelUnavailable(self._failures[spec][1])
        return self.folder(spec)

    async def load(self, spec: ModelSpec) -> TextModel:
        if spec not in self._loaded:
            folder = await self.built(spec)
            async with self._loading:
                if spec not in self._loaded:
                    threads = 1 if spec in ON_ONE_THREAD else self._settings.threads
                    loading = partial(TextModel, folder, threads, self._settings.device)
                    try:
                        self._loaded[spec] = await (asyncio.to_thread if spec == SCREEN else in_background)(loading)
                    except InvalidInput as error:
                        self._unloadable[spec] = str(error)
                        raise
        return self._loaded[spec]

    async def close(self) -> None:
        builds = list(self._builds.values())
        for build in builds:
            build.cancel()
        await asyncio.gather(*builds, return_exceptions=True)

    def own_folder(self, spec: ModelSpec) -> Path | None:
        return self._own.get(spec.name)

    def _fault(self, spec: ModelSpec) -> str | None:
        return self._damage(spec) or (None if spec in self._loaded else self._unloadable.get(spec))

    def _damage(self, spec: ModelSpec) -> str | None:
        if not is_complete(folder := self.folder(spec)) or not (file := damage_in(folder)):
            return None
        remedy = "Export it again." if self.own_folder(spec) else "It is built again when it is next needed."
        return f"The {spec.name} model is damaged: {folder / file} is not as it was made. {remedy}"

    def _current_folder(self, spec: ModelSpec) -> Path:
        return for_device(spec, self._settings.device).folder(self._settings.models_folder)

    def _note_failure(self, spec: ModelSpec) -> None:
        message = (
            f"The {spec.name} model could not be built. `factlight build {spec.name}` shows why. Or run that on "
            f"another machine, and copy the folder {self._current_folder(spec).name} into this one's models folder."
        )
        self._failures[spec] = time.monotonic(), message

    async def _build(self, spec: ModelSpec) -> None:
        arguments = ["build", spec.name, "--models", str(self._settings.models_folder)]
        if spec.name == "llm":
            arguments.append(f"--llm-model={spec.base}")
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "factlight_export", *arguments, stdout=sys.__stderr__
        )
        try:
            await process.wait()
        finally:
            if process.returncode is None:
                process.terminate()
                await process.wait()
            del self._builds[spec]
            if not is_complete(self.folder(spec)) or self._damage(spec):
                self._note_failure(spec)
