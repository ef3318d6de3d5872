"""What a model gives for the probes in torch."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

from factlight_export.graphs.text import CLASSIFIER
from factlight_export.graphs.weights import Weights, plain_name
from factlight_export.onnx_models.media_parity import likeliest_shares, probe_cosines, probe_transcripts
from factlight_export.onnx_models.parity import Reference
from factlight_export.onnx_models.text_parity import compared_figures, probe_texts, probe_tokens
from factlight_export.video.encoders import Frozen
from factlight_export.video.siglip import Siglip
from factlight_server.inputs.decoding import SAMPLE_RATE
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import Floats

_BATCH = 8
Columns = dict[str, list[int]]


def weights_of(model: Any) -> Weights:
    readers = {name: partial(_as_numpy, tensor) for name, tensor in model.state_dict().items()}
    return Weights(model.config.to_dict(), dict(readers))


def text_reference(model: Any, tokenizer: Any, manifest: Manifest) -> Reference:
    """Where a stage passes text, each side uses its own tokenizer, so those are compared too."""
    if texts := probe_texts(manifest):
        inputs = [dict(tokenizer(*parts, truncation=True, max_length=manifest.max_tokens)) for parts in texts]
    else:
        inputs = [{"input_ids": ids} for ids in probe_tokens(tokenizer.backend_tokenizer)]
    with _watched(model) as spreads:
        outputs = _outputs(model, tokenizer, inputs, is_per_token=manifest.task != CLASSIFIER)
    return Reference(compared_figures(outputs, manifest), spreads)


def siglip_reference(encoder: Siglip) -> Reference:
    with _watched(encoder.model) as spreads:
        return Reference(probe_cosines(Frozen(encoder)), spreads)


def whisper_reference(source: Path) -> Reference:
    model = WhisperForConditionalGeneration.from_pretrained(source)
    extractor, logits = WhisperFeatureExtractor.from_pretrained(source), []
    for sound, tokens in probe_transcripts(source):
        features = extractor(sound, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            logits.append(model(features, decoder_input_ids=torch.tensor([tokens])).logits[0].numpy())
    return Reference(likeliest_shares(logits), {})


@contextmanager
def _watched(model: Any) -> Iterator[dict[str, Floats]]:
    """What it gives is filled in at the end."""
    print("  running the trained model, to compare with", file=sys.stderr)
    spreads: dict[str, Floats] = {}
    sums: dict[str, Any] = defaultdict(float)

    def note(name: str, _layer: Any, inputs: tuple[torch.Tensor]) -> None:
        rows = inputs[0].flatten(0, -2).double()
        sums[name] += torch.stack([(rows**power).sum(0) for power in range(3)])

    layers = [(plain_name(name), one) for name, one in model.eval().named_modules() if isinstance(one, torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(partial(note, name)) for name, layer in layers]
    try:
        yield spreads
    finally:
        for hook in hooks:
            hook.remove()
    for name, (count, total, squares) in sums.items():
        mean = total / count
        spreads[name] = _as_numpy(torch.stack([mean, (squares / count - mean**2).clamp(0).sqrt()]))


def _as_numpy(tensor: torch.Tensor) -> Floats:
    return tensor.detach().cpu().float().numpy()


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
