"""What is made of the encoder's token vectors: a text's meaning, and BERTScore (AMPEND-LS Eq. 2)."""

from collections.abc import Sequence

import numpy as np

from factlight_server.models.session import Floats, TextModel

_BATCH = 8


def directions(token_vectors: Floats) -> Floats:
    """Each at length 1."""
    unit: Floats = token_vectors / np.linalg.norm(token_vectors, axis=1, keepdims=True)
    return unit


def bert_score(claim: Floats, passage: Floats) -> float:
    """BERTScore F1 of two texts' token vectors. The first and last tokens can be matched but are not scored."""
    claim, passage = directions(claim), directions(passage)
    if min(len(claim), len(passage)) <= 2:
        return 0.0
    # Not `@`: the BLAS threads that it wakes go on spinning, and take the cores from the models.
    cosines = np.einsum("cv,pv->cp", claim, passage)
    recall, precision = cosines[1:-1].max(axis=1).mean(), cosines[:, 1:-1].max(axis=0).mean()
    return float(2 * precision * recall / (precision + recall)) if min(precision, recall) > 0 else 0.0


def meaning(token_vectors: Floats) -> Floats:
    """The text's vector, of length 1."""
    pooled: Floats = token_vectors.mean(axis=0)
    return pooled / np.float32(np.linalg.norm(pooled))


def meanings(encoder: TextModel, texts: Sequence[str]) -> list[Floats]:
    """Those of like length are run together, which is quicker."""
    ids = [encoding.ids for encoding in encoder.tokenizer.encode_batch(texts)]
    order, vectors = sorted(range(len(ids)), key=lambda at: len(ids[at])), {}
    for batch in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
        for at, tokens in zip(batch, encoder.run_batch([ids[at] for at in batch]), strict=True):
            vectors[at] = meaning(tokens[: len(ids[at])])
    return [vectors[at] for at in range(len(ids))]
