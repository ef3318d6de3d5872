"""The built-in LLM's converter and runtime, against transformers on tiny random models."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, LlamaConfig, SmolLM3Config

from factlight_export.graphs.blocks import quantise
from factlight_export.graphs.decoder import convert_decoder, is_llama_like
from factlight_server.models.llm.chat import Chat
from factlight_server.models.llm.decoder import Decoder

SIZES = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
SHAPE = SIZES | {"num_hidden_layers": 4, "vocab_size": 50, "pad_token_id": 0, "initializer_range": 0.1}
# Longer than the runtime reads at once.
TOKENS = np.random.default_rng(0).integers(50, size=300).tolist()


@pytest.fixture(params=[SmolLM3Config(**SHAPE), LlamaConfig(**SHAPE)], ids=["smollm3", "llama"])
def converted(request, tmp_path):
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(request.param).eval()
    model.save_pretrained(tmp_path / "source")
    # At 8 bits the rounding is small enough for a wrong graph to show.
    convert_decoder(tmp_path / "source", tmp_path, 512, bits=8)
    return model, Decoder(tmp_path / "model.onnx", 1)


def test_the_logits_are_those_of_transformers_whatever_was_asked_before(converted):
    model, decoder = converted
    for tokens in (TOKENS[:5], TOKENS, TOKENS[:40], [*TOKENS[:20], 7, 8], TOKENS[:22]):
        expected = model(torch.tensor([tokens])).logits[0, -1].detach().numpy()
        assert np.abs(decoder.logits(tokens) - expected).mean() < 0.05 * expected.std()
    assert decoder.reusable(TOKENS) == 22


def test_four_bits_keep_the_weights_to_a_tenth():
    weights = np.random.default_rng(0).normal(size=(8, 128))
    weights[0] = 0
    packed, scales = quantise(weights, 4, 64)
    levels = np.stack([packed & 15, packed >> 4], -1).reshape(8, 2, 64) - 8.0
    assert ((levels * scales[..., None]).reshape(8, 128) - weights).std() < 0.1


def test_a_model_with_parts_that_the_converter_lacks_is_not_taken():
    assert is_llama_like(LlamaConfig(**SHAPE).to_dict())
    assert not is_llama_like(LlamaConfig(**SHAPE, attention_bias=True).to_dict())
    assert not is_llama_like(SHAPE | {"model_type": "qwen2"})


def test_a_template_that_refuses_a_system_message_gets_it_from_the_user(tmp_path):
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No.') }}{% endif %}"
    (tmp_path / "tokenizer_config.json").write_text('{"bos_token": "<s>"}')
    (tmp_path / "chat_template.jinja").write_text(refusal + "{{ bos_token }}{{ messages[0].content }}")
    assert Chat(tmp_path).prompt("Be brief.", "{{ 1 + 1 }}") == "<s>Be brief.\n\n{{ 1 + 1 }}"
