"""The stance model's made-up pairs, and a tuned model from training to a check."""

import random

from support.product import EXAMPLES
from transformers import AutoTokenizer, RobertaForSequenceClassification

from factlight_export.stance.hard_cases import hard_cases
from factlight_export.stance.pairs import Pair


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


def test_a_tuned_stance_model_is_exported_and_served(tiny, product, tmp_path):
    labels = dict(enumerate(["entailment", "neutral", "contradiction"]))
    base = RobertaForSequenceClassification.from_pretrained(tiny / "base", id2label=labels)
    base.save_pretrained(tmp_path / "nli")
    AutoTokenizer.from_pretrained(tiny / "base").save_pretrained(tmp_path / "nli")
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
