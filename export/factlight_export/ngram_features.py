"""Hashed n-gram counts as the TF-IDF matrix that `linear_margin` scores a row of."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from factlight_server.text.ngrams import BUCKETS, Counts


def texts_per_bucket(texts: Sequence[Counts]) -> NDArray[np.int64]:
    return np.bincount(np.concatenate([text.buckets for text in texts]), minlength=BUCKETS)


def tf_idf(texts: Sequence[Counts], rarity: NDArray[np.float32]) -> csr_matrix:
    buckets, counts = zip(*texts, strict=True)
    columns, starts = np.concatenate(buckets), np.cumsum([0, *map(len, buckets)])
    return normalize(csr_matrix((np.concatenate(counts) * rarity[columns], columns, starts), (len(texts), BUCKETS)))
