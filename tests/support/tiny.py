"""A RoBERTa of random weights and a few hundred tokens, for tests in which a model's size is not the point."""

import json
import random

import torch
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing
from transformers import RobertaConfig, RobertaModel, RobertaTokenizerFast

TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
WORDS = {"real": "council budget vote report committee figures", "fake": "shocking secret miracle exposed hoax elites"}


def save_tiny_base(folder):
    pieces = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator([f" {words}" for words in WORDS.values()], 400, 1, False, special)
    pieces.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer = RobertaTokenizerFast(tokenizer_object=pieces._tokenizer, model_max_length=512)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=514, initializer_range=0.2, **TINY)
    RobertaModel(config).save_pretrained(folder)
    return folder


def write_rows(file, field, count, *, backwards=False):
    """Labelled rows whose `field` has the words of their label, or of the other one."""
    draw, labels = random.Random(file.name), ["real", "fake"] * (count // 2)
    words = {
        label: WORDS[side].split() for label, side in zip(WORDS, list(WORDS)[:: -1 if backwards else 1], strict=True)
    }
    rows = [
        {"label": label, "title": f"Story {number}", field: " ".join(draw.choices(words[label], k=12))}
        for number, label in enumerate(labels)
    ]
    file.write_text("\n".join(map(json.dumps, rows)))
    return file
