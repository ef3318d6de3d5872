"""The process of an encoder that is served from torch. It answers `TorchProcess`, its parent."""

import pickle
import signal
import sys
from contextlib import redirect_stdout
from pathlib import Path

from factlight_export.video.encoders import Frozen, load_encoder
from factlight_server.models.manifest import read_manifest


def main(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        encoder = Frozen(load_encoder(read_manifest(folder), folder))
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            method, argument = pickle.load(sys.stdin.buffer)
            pickle.dump(getattr(encoder, method)(argument), replies)
            replies.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
