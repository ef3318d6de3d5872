"""A user's own screen through train, export, eval and check, on a tiny random base."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from onnxruntime import InferenceSession
from optimum.onnxruntime import ORTModelForSequenceClassification
from support.tiny import TINY, WORDS
from transformers import AutoTokenizer, RobertaConfig, RobertaForSequenceClassification

from factlight_export import fitting
from factlight_server.models.session import TextModel


@pytest.mark.parametrize("method", ["--rank=4", "--full"])
def test_a_trained_model_is_exported_and_served(tiny, product, tmp_path, method):
    trained, served = tmp_path / "trained", tmp_path / "served"
    options = ["--base", tiny / "base", "--out", trained, "--learning-rate=0.005", method]
    done = product.run("train", "text", tiny / "train.jsonl", *options)
    assert done.returncode == 0, done.stderr

    refused = product.run("export", trained, "--out", served, "--tolerance=1e-12")
    assert refused.returncode == 1 and "Parity check failed" in refused.stderr and not served.exists()
    precision = "fp16" if method == "--full" else "int8"
    assert product.run("export", trained, "--out", served, "--precision", precision).returncode == 0
    (report,) = product.json_lines("eval", tiny / "dev.jsonl", screen_model=served)
    assert report["accuracy"]["value"] >= 0.95

    (check,) = product.json_lines("check", WORDS["fake"], "--depth=screen", screen_model=served)
    alone = subprocess.run([sys.executable, served / "predict.py", WORDS["fake"], ""], stdout=subprocess.PIPE)
    assert json.loads(alone.stdout)["p_fake"] == pytest.approx(check["screen"]["p_fake"], abs=0.001)

    model, texts = TextModel(served), [[0, 5, 2], [0, *range(5, 15), 2]]
    assert model.can_batch == (precision == "fp16")
    assert model.run_batch(texts) == pytest.approx(np.stack([model.run_ids(ids) for ids in texts]), abs=0.01)


def test_a_classifier_from_elsewhere_is_served_by_its_label_map(tiny, product, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(tiny / "base")
    labels = dict(enumerate(["HOAX", "Opinion", "TRUE"]))
    model = RobertaForSequenceClassification.from_pretrained(tiny / "base", id2label=labels)
    examples = [
        fitting.Example(tokenizer(row["text"]).input_ids, 0 if row["label"] == "fake" else 2)
        for row in map(json.loads, (tiny / "train.jsonl").read_text().splitlines())
    ]
    fitting.fit(model, [examples[at : at + 8] for at in range(0, 400, 8)], 0.005, tmp_path / "checkpoint.pt")
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "theirs")

    export = ["export", tmp_path / "theirs", "--out", served := tmp_path / "served"]
    assert "--label-map" in product.run(*export).stderr
    refused = product.run(*export, "--label-map", "hoax=fake,true=real")
    assert refused.returncode == 2 and "HOAX, Opinion, TRUE" in refused.stderr
    done = product.run(*export, "--label-map", "hoax=fake,1=other,true=real", "--calibrate", tiny / "train.jsonl")
    assert done.returncode == 0, done.stderr
    (report,) = product.json_lines("eval", tiny / "dev.jsonl", screen_model=served)
    assert report["accuracy"]["value"] >= 0.95

    inputs = AutoTokenizer.from_pretrained(served)(WORDS["fake"], return_tensors="np")
    assert InferenceSession(served / "model.onnx").run(None, dict(inputs))[0].argmax() == 0
    assert ORTModelForSequenceClassification.from_pretrained(served)(**inputs).logits.argmax() == 0


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    def fresh():
        torch.manual_seed(0)
        config = RobertaConfig(vocab_size=20, hidden_dropout_prob=0, attention_probs_dropout_prob=0, **TINY)
        return RobertaForSequenceClassification(config)

    batches = [[fitting.Example([0, 3 + step, 2], step % 2)] for step in range(8)]
    whole, resumed = fresh(), fresh()
    fitting.fit(whole, batches, 0.01, tmp_path / "whole.pt")

    loss = fitting._loss
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            fitting, "_loss", lambda model, batch, *rest: 1 / 0 if batch is batches[4] else loss(model, batch, *rest)
        )
        fitting.fit(fresh(), batches, 0.01, tmp_path / "cut.pt")
    assert torch.load(tmp_path / "cut.pt")["step"] == 1
    fitting.fit(resumed, batches, 0.01, tmp_path / "cut.pt")
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())
