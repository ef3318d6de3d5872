"""Compares the served models of pictures and speech with their trained forms."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from factlight_export.onnx_models import media_probes, text_probes
from factlight_export.onnx_models.parity import Gap, Reference
from factlight_server.models.session import Floats, softmax
from factlight_server.stages.video.encoder import Encoder
from factlight_server.stages.video.siglip import SiglipEncoder
from factlight_server.stages.video.speech import Transcriber

# Fewer than for a text model, as each costs far more.
_TEXTS, _PICTURES = 64, 24
_SOUNDS, _STEPS = 12, 32


def probe_cosines(encoder: Encoder) -> Floats:
    """Of each sentence and token with each picture, which is what H-Forge picks its anchors by."""
    frames = np.concatenate([encoder.frames([picture]) for picture in media_probes.pictures(_PICTURES)])
    return np.concatenate([encoder.text(text).vectors for text in text_probes.captions(_TEXTS)]) @ frames.T


def siglip_gap(folder: Path, reference: Reference) -> Gap:
    return reference.gap_of(probe_cosines(SiglipEncoder(folder)), _TEXTS + _PICTURES)


def probe_transcripts(folder: Path) -> Iterator[tuple[Floats, list[int]]]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    for sound, (_, words) in zip(media_probes.sounds(_SOUNDS), text_probes.articles(_SOUNDS), strict=True):
        yield sound, tokenizer.encode(words).ids[:_STEPS]


def likeliest_shares(logits: Sequence[Floats]) -> Floats:
    """At every step of every transcript, the five highest probabilities."""
    shares: Floats = np.concatenate([np.sort(softmax(steps))[:, -5:] for steps in logits])
    return shares


def whisper_gap(folder: Path, reference: Reference) -> Gap:
    served = Transcriber(folder)
    logits = [np.stack(list(served.logits_along(*probe))) for probe in probe_transcripts(folder)]
    return reference.gap_of(likeliest_shares(logits), _SOUNDS)
