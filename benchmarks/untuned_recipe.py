"""The floor for finding_evidence.py: untuned models and thirty lines. Usage: untuned_recipe.py DATA_FOLDER [NAME...]

For a library, TF-IDF takes 24 passages, the cross-encoder picks one, and a base-size NLI model decides at 0.8. For
rumours, the large NLI model reads five results, and a cross-validated fit has its thresholds set to 5% wrong on the
very rows that it is measured on, which flatters it.
"""

import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from finding_evidence import HEADINGS, WORK, print_row, print_shares
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from factlight_export.hub import download
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.models.catalog import RANKER, STANCE
from factlight_server.text.words import sentences

BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEBUNKING = re.compile(r"\b(?:hoax|fake|false|debunk\w*|myth|satir\w+|rumou?rs?|not true|fact.?check\w*)\b", re.I)


@cache
def loaded(name: str) -> tuple[Any, Any]:
    kind = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    folder = download(name, None)
    return AutoTokenizer.from_pretrained(folder), AutoModelForSequenceClassification.from_pretrained(folder, dtype=kind)


def logits(name: str, firsts: list[str], seconds: list[str]) -> torch.Tensor:
    tokenizer, model = loaded(name)
    with torch.inference_mode():
        given = tokenizer(firsts, seconds, padding=True, truncation=True, max_length=256, return_tensors="pt")
        return model(**given).logits.float()


def best(claim: str, passages: list[str], count: int) -> list[tuple[str, float]]:
    scores = logits(RANKER.base, [claim] * len(passages), passages)[:, 0].tolist()
    return sorted(zip(passages, scores, strict=True), key=lambda one: -one[1])[:count]


def by_library(rows: list[Row], documents: list[Row]) -> list[str]:
    passages = []
    for document in documents:
        for paragraph in map(sentences, document.text("text").splitlines()):
            passages += [
                f"{document.text('title')}: {' '.join(paragraph[at : at + 2])}" for at in range(0, len(paragraph), 2)
            ]
    index = (words := TfidfVectorizer(sublinear_tf=True, stop_words="english")).fit_transform(passages)
    verdicts = []
    for claim in (row.text("title") for row in rows):
        near = np.argsort(-(index @ words.transform([claim]).T).toarray()[:, 0])[:24]
        ((passage, _),) = best(claim, [passages[at] for at in near], 1)
        supports, _, contradicts = logits(BASE, [passage], [claim]).softmax(1)[0]
        verdicts.append("real" if supports >= 0.8 else "fake" if contradicts >= 0.8 else "uncertain")
    return verdicts


def by_results(rows: list[Row]) -> list[str]:
    features = []
    for row in rows:
        results = [f"{one.get('title', '')}: {one['text']}" for one in row.fields["evidence"]]
        texts, scores = zip(*best(claim := row.text("title"), results or [""], 5), strict=True)
        shares = logits(STANCE.base, list(texts), [claim] * len(texts)).softmax(1).numpy()
        supports, contradicts = (np.sort([0, *shares[:, column]]) for column in (0, 2))
        debunks = any(DEBUNKING.search(text) for text, score in zip(texts, scores, strict=True) if score > 0)
        features.append([*supports[-2:], *contradicts[-2:], debunks, scores[0] / 10])
    is_true = np.array([row.label() == "real" for row in rows])
    chances = cross_val_predict(LogisticRegression(), np.array(features), is_true, method="predict_proba")[:, 1]
    above, below = np.quantile(chances[~is_true], 0.95), np.quantile(chances[is_true], 0.05)
    return ["real" if one > above else "fake" if one < below else "uncertain" for one in chances]


def main(data: Path, names: list[str]) -> None:
    print_row(*HEADINGS)
    for name in names or ["everyday", "trivia", "medical", "rumours"]:
        claims, library = WORK[name]
        rows = [row for row in read_rows(data / claims) if row.label() != "uncertain"]
        documents = [row for file in library for row in read_rows(data / file)]
        verdicts = np.array(by_library(rows, documents) if library else by_results(rows))
        true, false = (verdicts[[row.label() == label for row in rows]] for label in ("real", "fake"))
        hits = (true == "real", false == "fake", true == "fake", false == "real")
        print_shares(name, len(true), len(false), [float(one.mean()) for one in hits])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
