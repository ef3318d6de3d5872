"""An encoder that has no ONNX form, kept in a child process so that the server never imports torch."""

import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from factlight_server.errors import ModelUnavailable
from factlight_server.extras import require_extra
from factlight_server.models.session import Floats
from factlight_server.stages.video.encoder import EncodedText


class TorchProcess:
    def __init__(self, folder: Path) -> None:
        require_extra("export", "The Qwen encoder", ModelUnavailable)
        command = [sys.executable, "-m", "factlight_export.video.child", str(folder)]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._turn = threading.Lock()
        weakref.finalize(self, self._child.kill)

    def text(self, text: str) -> EncodedText:
        return EncodedText(*self._ask("text", text))

    def frames(self, pictures: Sequence[Image.Image]) -> Floats:
        vectors: Floats = self._ask("frames", list(pictures))
        return vectors

    def _ask(self, method: str, argument: object) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            with self._turn:
                pickle.dump((method, argument), self._child.stdin)
                self._child.stdin.flush()
                return pickle.load(self._child.stdout)
        except (OSError, EOFError) as error:
            raise ModelUnavailable("The video encoder stopped. The server's log says why.") from error
