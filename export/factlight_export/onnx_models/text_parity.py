"""Compares a served text model with its trained form, on the kind of input that its stage gives it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from factlight_export.graphs.text import CLASSIFIER
from factlight_export.onnx_models import text_probes
from factlight_export.onnx_models.parity import PROBES, Gap, Reference
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import Floats, TextModel, softmax
from factlight_server.models.vectors import bert_score, meaning
from factlight_server.stages.panel.final_input import token_ids
from factlight_server.stages.screen.text import screen_input


def probe_texts(manifest: Manifest) -> Sequence[tuple[str, ...]]:
    """None for the final classifier, which is given tokens."""
    if manifest.task != CLASSIFIER:
        return [(text,) for pair in text_probes.pairs(PROBES // 2) for text in pair]
    if "entailment" in manifest.labels or len(manifest.labels) == 1:
        return text_probes.pairs(PROBES)
    return [(screen_input(*article),) for article in text_probes.articles(PROBES)] if manifest.thresholds else []


def probe_tokens(tokenizer: Tokenizer) -> list[list[int]]:
    tokenizer.no_padding()
    return [token_ids(tokenizer, reading) for reading in text_probes.readings(PROBES)]


def compared_figures(outputs: Sequence[Floats], manifest: Manifest) -> Floats:
    """Probabilities, or an encoder's two similarities of each text and the next, which is its claim or a stranger."""
    if not manifest.labels:
        return np.array([(meaning(one) @ meaning(other), bert_score(one, other)) for one, other in pairwise(outputs)])
    if len(manifest.labels) == 1:
        return np.asarray(0.5 + 0.5 * np.tanh(np.vstack(outputs) / 2))
    # A screen's logits count only as far as its calibration lets them.
    scale = manifest.thresholds.scale if manifest.thresholds else 1
    return softmax(scale * np.vstack(outputs))


def text_gap(folder: Path, reference: Reference, every: int = 1) -> Gap:
    """A classifier of texts may be given a sample: one probe in `every`."""
    served, reference = TextModel(folder), reference._replace(expected=reference.expected[::every])
    outputs = [served.run(*parts) for parts in probe_texts(served.manifest)[::every]]
    outputs = outputs or [served.run_ids(ids) for ids in probe_tokens(served.tokenizer)]
    starts = [0, *accumulate(len(np.atleast_2d(one)) for one in outputs[:-1])] if served.manifest.labels else None
    return reference.gap_of(compared_figures(outputs, served.manifest), len(outputs), starts)
