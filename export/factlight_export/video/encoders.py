"""Either encoder in torch: loading it, with any adapter, and using it as the server would."""

from collections.abc import Sequence
from pathlib import Path

import torch
from peft import PeftModel
from PIL import Image

from factlight_export.hub import download
from factlight_export.video.qwen import Qwen
from factlight_export.video.siglip import Siglip
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import Floats
from factlight_server.stages.video.encoder import EncodedText

ADAPTER = "adapter"
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
TorchEncoder = Siglip | Qwen


def load_encoder(manifest: Manifest, folder: Path | None = None) -> TorchEncoder:
    """`folder` is a video model's, and may hold an adapter."""
    assert manifest.video
    encoder = (Qwen if manifest.video.encoder == "qwen" else Siglip)(download(manifest.base, manifest.revision))
    if folder and (folder / ADAPTER).is_dir():
        encoder.model = PeftModel.from_pretrained(encoder.model, folder / ADAPTER).merge_and_unload()
    return encoder


class Frozen:
    def __init__(self, encoder: TorchEncoder) -> None:
        self._encoder = encoder
        encoder.model.to(DEVICE).eval()

    @torch.no_grad()
    def text(self, text: str) -> EncodedText:
        vectors, words = self._encoder.text(text)
        return EncodedText(vectors.cpu().numpy(), words)

    @torch.no_grad()
    def frames(self, pictures: Sequence[Image.Image]) -> Floats:
        return self._encoder.frames(pictures).cpu().numpy()
