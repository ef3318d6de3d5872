"""A user's own model through train, export, eval and check, on a tiny random base."""

import json
import random
import signal
import subprocess

import numpy as np
import pytest
import torch
from onnxruntime import InferenceSession
from optimum.onnxruntime import ORTModelForSequenceClassification
from support.product import EXAMPLES, Product, eventually, example
from transformers import AutoTokenizer, RobertaConfig, RobertaForSequenceClassification, RobertaModel

from factlight_export import fitting
from factlight_export.distil.lessons import stored_lessons
from factlight_export.hub import download
from factlight_export.stance.hard_cases import hard_cases
from factlight_export.stance.pairs import Pair
from factlight_server.final.reading import MAX_TOKENS, Reading, token_ids
from factlight_server.runtime.catalog import ENCODER, SCREEN
from factlight_server.runtime.session import TextModel, read_tokenizer
from factlight_server.store.database import open_database

TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
WORDS = {"real": "council budget vote report committee figures", "fake": "shocking secret miracle exposed hoax elites"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    tokenizer = AutoTokenizer.from_pretrained(download(SCREEN.base, SCREEN.revision))
    tokenizer.save_pretrained(folder / "base")
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=514, initializer_range=0.2, **TINY)
    RobertaModel(config).save_pretrained(folder / "base")
    draw = random.Random(0)
    for name, count in (("train", 400), ("dev", 40)):
        labels = ["real", "fake"] * (count // 2)
        rows = [{"label": label, "text": " ".join(draw.choices(WORDS[label].split(), k=20))} for label in labels]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


@pytest.mark.parametrize("method", ["--rank=4", "--full"])
def test_a_trained_model_is_exported_and_served(folder, product, tmp_path, method):
    trained, served = tmp_path / "trained", tmp_path / "served"
    options = ["--base", folder / "base", "--out", trained, "--learning-rate=0.005", method]
    done = product.run("train", "text", folder / "train.jsonl", *options)
    assert done.returncode == 0, done.stderr

    refused = product.run("export", trained, "--out", served, "--tolerance=1e-12")
    assert refused.returncode == 1 and "Parity check failed" in refused.stderr and not served.exists()
    precision = "fp16" if method == "--full" else "int8"
    assert product.run("export", trained, "--out", served, "--precision", precision).returncode == 0
    (report,) = product.json_lines("eval", folder / "dev.jsonl", screen_model=served)
    assert report["accuracy"]["value"] >= 0.95

    model, texts = TextModel(served), [[0, 5, 2], [0, *range(5, 15), 2]]
    assert model.can_batch == (precision == "fp16")
    assert model.run_batch(texts) == pytest.approx(np.stack([model.run_ids(ids) for ids in texts]), abs=0.01)


def test_a_classifier_from_elsewhere_is_served_by_its_label_map(folder, product, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(folder / "base")
    labels = dict(enumerate(["HOAX", "Opinion", "TRUE"]))
    model = RobertaForSequenceClassification.from_pretrained(folder / "base", id2label=labels)
    examples = [
        fitting.Example(tokenizer(row["text"]).input_ids, 0 if row["label"] == "fake" else 2)
        for row in map(json.loads, (folder / "train.jsonl").read_text().splitlines())
    ]
    fitting.fit(model, [examples[at : at + 8] for at in range(0, 400, 8)], 0.005, tmp_path / "checkpoint.pt")
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "theirs")

    export = ["export", tmp_path / "theirs", "--out", served := tmp_path / "served"]
    assert "--label-map" in product.run(*export).stderr
    refused = product.run(*export, "--label-map", "hoax=fake,true=real")
    assert refused.returncode == 2 and "HOAX, Opinion, TRUE" in refused.stderr
    done = product.run(*export, "--label-map", "hoax=fake,1=other,true=real", "--calibrate", folder / "train.jsonl")
    assert done.returncode == 0, done.stderr
    (report,) = product.json_lines("eval", folder / "dev.jsonl", screen_model=served)
    assert report["accuracy"]["value"] >= 0.95

    inputs = AutoTokenizer.from_pretrained(served)(WORDS["fake"], return_tensors="np")
    assert InferenceSession(served / "model.onnx").run(None, dict(inputs))[0].argmax() == 0
    assert ORTModelForSequenceClassification.from_pretrained(served)(**inputs).logits.argmax() == 0


def test_hard_cases_change_what_the_label_rests_on():
    pair = Pair("Ada Quill opened 12 schools in March.", "Ada Quill opened 12 schools in March.", "entailment")
    other = Pair("It rained.", "Tom Reed sells boats.", "neutral")
    made = {one for seed in range(30) for one in hard_cases([pair, other], random.Random(seed))}
    changed = {
        (one.label, *(part in one.claim for part in ("Ada", " 12 ", "March")))
        for one in made
        if one.passage == pair.passage
    }
    assert changed == {
        ("contradiction", True, False, True),
        ("contradiction", True, True, False),
        ("other_subject", False, True, True),
        ("partial", True, True, True),
        ("entailment", True, True, True),
    }
    assert not any("<" in one.passage + one.claim for one in made)


def test_a_tuned_stance_model_is_exported_and_served(folder, product, tmp_path):
    labels = dict(enumerate(["entailment", "neutral", "contradiction"]))
    base = RobertaForSequenceClassification.from_pretrained(folder / "base", id2label=labels)
    base.save_pretrained(tmp_path / "nli")
    AutoTokenizer.from_pretrained(folder / "base").save_pretrained(tmp_path / "nli")
    rows = [
        f"Ferry {n} runs.,Ferry {n} is running.,supports\nBus {n} runs.,Bus {n} broke.,contradicts" for n in range(20)
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(["claim,evidence,stance", *rows]))
    done = product.run(
        "train",
        "stance",
        tmp_path / "pairs.csv",
        "--base",
        tmp_path / "nli",
        "--out",
        tmp_path / "tuned",
        "--per-label=30",
    )
    assert done.returncode == 0, done.stderr
    assert "FACTLIGHT_STANCE_MODEL" in product.run("export", tmp_path / "tuned", "--out", tmp_path / "served").stdout
    (own,) = product.json_lines("check", EXAMPLES / "ferry.json", stance_model=tmp_path / "served")
    (shipped,) = product.json_lines("check", EXAMPLES / "ferry.json")
    assert own["evidence"]["support"] != shipped["evidence"]["support"]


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


def test_a_killed_build_leaves_no_model_and_the_next_one_finishes(tmp_path):
    product = Product(tmp_path / "home", tmp_path / "models")
    command = ["python", "-m", "factlight_export", "build", "encoder"]
    with subprocess.Popen(command, env=product.environment()) as build:
        eventually(lambda: any((tmp_path / "models").glob(".*.partial/*")), 300)
        build.send_signal(signal.SIGKILL)
    assert not ENCODER.folder(tmp_path / "models").exists()
    assert "The encoder model is ready" in product.run("build", "encoder").stderr
    assert not any((tmp_path / "models").glob(".*.partial"))


def test_distilling_switches_only_on_a_gain_and_is_rolled_back(folder, product, llm, tmp_path):
    def rows(name, flipped):
        draw, sides = random.Random(name), ["fake", "real"] if flipped else ["real", "fake"]
        lines = [
            {"label": label, "title": f"Story {n}", "justification": " ".join(draw.choices(WORDS[side].split(), k=9))}
            for n, (label, side) in enumerate([*zip(["real", "fake"], sides, strict=True)] * 150)
        ]
        (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
        return tmp_path / name

    # The first generation has the labels backwards, so that there is something to gain.
    first = product.home / "distilled" / "final" / "1"
    product.run("train", "final", rows("backwards.jsonl", True), "--base", folder / "base", "--out", first / "trained")
    assert product.run("export", first / "trained", "--out", first / "onnx").returncode == 0
    assert "Too few rows" in product.run("train", "distil", "final").stderr

    def serving():
        return product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url)[0]["final"]["model"]

    before, distil = serving(), ["train", "distil", "final", rows("right.jsonl", False)]
    assert "No gain" in product.run(*distil, "--learning-rate=1e-9").stdout
    gained = product.run(*distil, "--learning-rate=0.01")
    assert "Switched" in gained.stdout, gained.stderr[-300:]
    assert serving() != before
    assert "generation 1" in product.run("train", "rollback", "final").stdout
    assert serving() == before


def test_the_store_gives_the_panels_labels_unless_a_reader_says_otherwise(product, llm):
    server = product.serve(llm=llm.url)
    check = server.finish(**example("bridge"))
    (lesson,) = stored_lessons(open_database(product.home), "final")
    assert lesson.fake and "The sources disagree with the story." in lesson.reading.justification
    server.client.feedback(check, "real")
    assert [one.fake for one in stored_lessons(open_database(product.home), "screen")] == [False]


def test_a_long_article_cannot_push_the_justification_out(folder):
    tokenizer = read_tokenizer(folder / "base", MAX_TOKENS)
    ids = token_ids(tokenizer, Reading(*["word " * 2000] * 3, "The bridge stands."))
    assert len(ids) <= MAX_TOKENS and tokenizer.decode(ids).endswith("The bridge stands.")
