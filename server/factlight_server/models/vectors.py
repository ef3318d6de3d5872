"""What is made of the encoder's token vectors: a text's meaning, and BERTScore (AMPEND-LS Eq. 2)."""

import numpy as np

from factlight_server.models.session import Floats


def bert_score(claim: Floats, passage: Floats) -> float:
    """BERTScore F1 of two texts' token vectors. The first and last tokens can be matched but are not scored."""
    claim, passage = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True) for vectors in (claim, passage))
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
