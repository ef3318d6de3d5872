"""Puts the browser extension into a wheel, if Node.js is there to build it."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ExtensionHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A checkout serves the extension from where it is built.
        if version == "editable":
            return
        source = Path(self.root, "extension")
        if not _build(source):
            self.app.display_warning("The wheel has no browser extension. Building that needs Node.js 20.19 or later.")
            return
        for name in ("chrome-mv3", "firefox-mv3"):
            build_data["force_include"][str(source / ".output" / name)] = f"factlight_server/web/extension/{name}"


def _build(source: Path) -> bool:
    if not (npm := shutil.which("npm")) or not source.is_dir():
        return False
    script = [["bash", str(source.parent / "scripts" / "build-extension")]]
    steps = script if os.name == "posix" else [[npm, "ci"], [npm, "run", "build"]]
    return all(subprocess.run(step, cwd=source).returncode == 0 for step in steps)
