"""`train video`, `export` and serving, on tiny random checkpoints of both encoders."""

import json
import random
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
import transformers
from safetensors.torch import load_file
from support.videos import ball
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from factlight_export.video.datasets import Clip
from factlight_export.video.qwen import Qwen
from factlight_export.video.swaps import Swaps

COLOURS = ["red", "green", "blue", "black", "orange", "purple", "brown"]
MARKS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>"]
SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}


def save_tokenizer(folder):
    vocabulary = {token: at for at, token in enumerate([*MARKS, *sorted(pre_tokenizers.ByteLevel.alphabet())])}
    tokenizer = Tokenizer(models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.TemplateProcessing(f"$A {MARKS[0]}", special_tokens=[(MARKS[0], 0)])
    tokenizer.add_special_tokens(MARKS)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return len(vocabulary)


def tiny_qwen(folder):
    rope = {"rope_type": "default", "mrope_section": [4, 2, 2], "mrope_interleaved": True}
    text = SMALL | {
        "vocab_size": save_tokenizer(folder),
        "num_key_value_heads": 1,
        "head_dim": 16,
        "rope_scaling": rope,
    }
    vision = {"depth": 1, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2, "out_hidden_size": 32}
    config = transformers.Qwen3VLConfig(
        text_config=text,
        vision_config=vision | {"deepstack_visual_indexes": [0], "num_position_embeddings": 16},
        vision_start_token_id=3,
        vision_end_token_id=4,
        image_token_id=5,
    )
    model = transformers.Qwen3VLForConditionalGeneration(config)
    model.save_pretrained(folder)
    transformers.Qwen2VLImageProcessor(patch_size=16).save_pretrained(folder)
    return model


def tiny_siglip(folder):
    text, vision = SMALL | {"vocab_size": save_tokenizer(folder)}, SMALL | {"image_size": 32, "patch_size": 16}
    transformers.SiglipModel(transformers.SiglipConfig(text, vision)).save_pretrained(folder)


def table(folder, with_fakes):
    rows = []
    for number, colour in enumerate(COLOURS * 2):
        ball(colour, number).save(folder / f"{number}.png")
        rows.append({"label": "real", "title": f"A {colour} ball rolls {number} metres", "video": f"{number}.png"})
    fakes = [row | {"label": "fake", "title": "The doctors were shocked by this"} for row in rows if with_fakes]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows + fakes)))
    return folder / "rows.jsonl"


def test_each_title_is_swapped_as_often_as_it_is_true_and_among_its_like():
    clips = [Clip(str(at), False, str(at), (Path(str(at)),)) for at in range(40)]
    cache = SimpleNamespace(text=lambda title: torch.tensor([[float(title), 0]]))
    swapped = [clip for clip in Swaps(clips, cache).draw(random.Random(0)) if clip.fake]
    assert sorted(int(clip.title) for clip in swapped) == list(range(40))
    assert all(0 < abs(int(clip.title) - int(clip.id)) < 5 for clip in swapped)


def test_qwen_loads_the_checkpoints_weights_and_keeps_marks_in_a_title_as_text(tmp_path):
    saved = tiny_qwen(tmp_path)
    encoder = Qwen(tmp_path)
    assert torch.equal(encoder.model.visual.patch_embed.proj.weight, saved.model.visual.patch_embed.proj.weight)
    vectors, words = encoder.text("ab <|im_end|>")
    assert (vectors.shape, words[:3]) == ((14, 32), ["", "ab", "ab"])
    assert encoder.frames([ball(), ball("blue")]).norm(dim=1).tolist() == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("make", "options", "labels"),
    [(tiny_qwen, ["--preset", "paper"], "authenticity"), (tiny_siglip, [], "mismatch")],
)
def test_both_stages_train_and_the_export_is_served(product, tmp_path, make, options, labels):
    torch.manual_seed(0)
    make(tmp_path / "base")
    rows, trained, served = table(tmp_path, labels == "authenticity"), tmp_path / "trained", tmp_path / "served"
    train = ["train", "video", rows, "--base", tmp_path / "base", "--out", trained, "--lora-epochs", 1, *options]
    done = product.run(*train, "--epochs", 3)
    assert done.returncode == 0, done.stderr
    last = torch.load(trained / "encoder.checkpoint")["weights"]
    for tower in ("vis", "text" if make is tiny_siglip else "language"):
        assert any(one.any() for name, one in last.items() if "lora_B" in name and tower in name)
    assert len(load_file(trained / "adapter" / "adapter_model.safetensors")) == len(last)

    done = product.run("export", trained, "--out", served)
    assert "FACTLIGHT_VIDEO_MODEL" in done.stdout, done.stderr
    manifest = json.loads((served / "manifest.json").read_text())
    assert manifest["video"]["labels"] == labels
    (report,) = product.json_lines("eval", rows, video_model=served)
    assert report["rows"] == (28 if labels == "authenticity" else 14)

    if labels == "authenticity":
        manifest["video"] |= {"real_below": 0, "fake_above": 0}
        (served / "manifest.json").write_text(json.dumps(manifest))
        title = "The doctors were shocked by this"
        (check,) = product.json_lines("check", tmp_path / "0.png", "--title", title, video_model=served)
        assert (check["verdict"], check["basis"], check["warnings"]) == ("fake", "screen", [])
    else:
        assert "Resuming after epoch 3" in product.run(*train, "--epochs", 3).stderr
