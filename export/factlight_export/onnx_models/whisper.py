"""Whisper as ONNX."""

import sys
from pathlib import Path

import numpy as np
from optimum.exporters.onnx import onnx_export_from_model
from transformers import AutoTokenizer, WhisperFeatureExtractor, WhisperForConditionalGeneration


def convert_whisper(source: Path, folder: Path) -> None:
    """optimum compares the result with torch, and raises if they differ. The model is too small to need int8."""
    print("  exporting to ONNX", file=sys.stderr)
    model = WhisperForConditionalGeneration.from_pretrained(source, attn_implementation="eager")
    onnx_export_from_model(
        model, folder, task="automatic-speech-recognition-with-past", no_post_process=True, atol=1e-2
    )
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    np.save(folder / "mel.npy", WhisperFeatureExtractor.from_pretrained(source).mel_filters.astype(np.float32))
