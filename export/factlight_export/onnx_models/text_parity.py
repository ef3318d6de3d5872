"""Compares a served text model with its trained form, on the kind of input that its stage gives it."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from factlight_export.onnx_models import text_probes
from factlight_export.onnx_models.parity import PROBES, Gap, probability_gap
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import Floats, TextModel, read_tokenizer
from factlight_server.models.vectors import bert_score, meaning
from factlight_server.stages.panel.final_input import token_ids
from factlight_server.stages.screen.text import screen_input

_BATCH = 8
Columns = dict[str, list[int]]


class TextReference:
    """What torch gives. Where a stage passes text, each side uses its own tokenizer, so those are compared too."""

    def __init__(self, model: Any, tokenizer: Any, manifest: Manifest, folder: Path, *, tags_tokens: bool) -> None:
        serving = read_tokenizer(folder, manifest.max_tokens)
        self._is_encoder = not manifest.labels
        is_per_token = self._is_encoder or tags_tokens
        if texts := _texts_for(manifest, is_per_token=is_per_token):
            self._inputs = [(one.ids, one.type_ids) for one in (serving.encode(*parts) for parts in texts)]
            trained = [dict(tokenizer(*parts, truncation=True, max_length=manifest.max_tokens)) for parts in texts]
        else:
            readings = [token_ids(serving, reading) for reading in text_probes.readings(PROBES)]
            self._inputs = [(ids, [0] * len(ids)) for ids in readings]
            trained = [{"input_ids": ids} for ids in readings]
        self._expected = _outputs(model, tokenizer, trained, is_per_token=is_per_token)

    def gap_of(self, served: TextModel) -> Gap:
        found = [served.run_ids(ids, types) for ids, types in self._inputs]
        if self._is_encoder:
            return Gap.of(_similarities(found) - _similarities(self._expected), len(found))
        return Gap.of([probability_gap(*both) for both in zip(found, self._expected, strict=True)], len(found))


def _texts_for(manifest: Manifest, *, is_per_token: bool) -> Sequence[tuple[str, ...]] | None:
    """None for the final classifier, which is given tokens."""
    if is_per_token:
        return [(text,) for pair in text_probes.pairs(PROBES // 2) for text in pair]
    if "entailment" in manifest.labels:
        return text_probes.pairs(PROBES)
    if manifest.thresholds:
        return [(screen_input(*article),) for article in text_probes.articles(PROBES)]
    return None


def _outputs(model: Any, tokenizer: Any, inputs: Sequence[Columns], *, is_per_token: bool) -> list[Floats]:
    """In batches of like length, which torch runs much faster than single texts."""
    lengths = [len(columns["input_ids"]) for columns in inputs]
    order = sorted(range(len(inputs)), key=lambda at: lengths[at])
    outputs = {}
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        with torch.inference_mode():
            rows = model(**tokenizer.pad([inputs[at] for at in batch], padding_side="right", return_tensors="pt"))[0]
        for at, row in zip(batch, rows.numpy(), strict=True):
            outputs[at] = row[: lengths[at]] if is_per_token else row
    return [outputs[at] for at in range(len(inputs))]


def _similarities(texts: Sequence[Floats]) -> Floats:
    """The two that the product uses, of each text and the next: a passage and its claim, or two strangers."""
    return np.array([(meaning(one) @ meaning(other), bert_score(one, other)) for one, other in pairwise(texts)])
