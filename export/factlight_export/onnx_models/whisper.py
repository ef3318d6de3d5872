"""Whisper as ONNX."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from optimum.exporters.onnx import onnx_export_from_model
from transformers import AutoTokenizer, WhisperFeatureExtractor, WhisperForConditionalGeneration

from factlight_export.onnx_models import media_probes, text_probes
from factlight_export.onnx_models.ladder import FP32, ladder_from
from factlight_export.onnx_models.parity import Gap, probability_gap
from factlight_server.inputs.decoding import SAMPLE_RATE
from factlight_server.models.manifest import Manifest
from factlight_server.stages.video.speech import Transcriber

# Fewer than for a text model, as each costs far more. The next token is compared at every step of a transcript.
_SOUNDS, _STEPS = 12, 32


def convert_whisper(source: Path, manifest: Manifest, folder: Path) -> None:
    """The model is too small to need int8."""
    print("  exporting to ONNX", file=sys.stderr)
    model = WhisperForConditionalGeneration.from_pretrained(source, attn_implementation="eager")
    tokenizer, extractor = AutoTokenizer.from_pretrained(source), WhisperFeatureExtractor.from_pretrained(source)
    onnx_export_from_model(
        model, folder, task="automatic-speech-recognition-with-past", no_post_process=True, do_validation=False
    )
    tokenizer.save_pretrained(folder)
    np.save(folder / "mel.npy", extractor.mel_filters.astype(np.float32))
    ladder_from(FP32).descend(manifest, folder, lambda _precision: _gap(model, tokenizer, extractor, folder))


def _gap(model: Any, tokenizer: Any, extractor: Any, folder: Path) -> Gap:
    served, gaps = Transcriber(folder), []
    for sound, (_, words) in zip(media_probes.sounds(_SOUNDS), text_probes.articles(_SOUNDS), strict=True):
        tokens = tokenizer(words).input_ids[:_STEPS]
        features = extractor(sound, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            expected = model(features, decoder_input_ids=torch.tensor([tokens])).logits[0].numpy()
        gaps.append(probability_gap(np.stack(list(served.logits_along(sound, tokens))), expected))
    return Gap.of(gaps, _SOUNDS)
