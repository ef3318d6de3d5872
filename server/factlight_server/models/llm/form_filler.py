"""Has a local chat model fill in a flat JSON record.

Code writes the keys and punctuation, and the model only the values. Unlike the library's JSON guidance, which
binds a generator to one schema, this lets every call reuse the key-value cache of the prompt before it.
"""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime_genai as genai
from tokenizers import Tokenizer

from factlight_server.models.llm.interface import Call, Completion
from factlight_server.models.manifest import read_manifest

# The key-value cache is allocated whole: 0.4 MB a token for the default model.
_CONTEXT_TOKENS = 2048
_MAX_STRING_TOKENS = 36
_STRING_END = re.compile(r'(?<!\\)"|\n|(?<=\?)|(?<=[a-z0-9]{3}[.!])(?= )')


class FormFiller:
    def __init__(self, folder: Path, threads: int) -> None:
        config = genai.Config(str(folder))
        # Left to itself, the library takes half the cores, which on a small machine is one.
        options = {"intra_op_num_threads": threads or max(min(4, os.cpu_count() or 1), (os.cpu_count() or 1) // 2)}
        config.overlay(json.dumps({"model": {"decoder": {"session_options": options}}}))
        self._model = genai.Model(config)
        self._template = genai.Tokenizer(self._model)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._special = set(self._tokenizer.get_added_tokens_decoder())
        self._context = min(_CONTEXT_TOKENS, read_manifest(folder).max_tokens)
        parameters = genai.GeneratorParams(self._model)
        parameters.set_search_options(max_length=self._context)
        self._generator = genai.Generator(self._model, parameters)
        self._cached: list[int] = []
        self._chance = np.random.default_rng(0)

    def fill(self, call: Call) -> Completion:
        tokens = self._encode(self._chat(call))
        fields, prompt, reused = call.schema["properties"], len(tokens), self._shared(tokens)
        if prompt + len(fields) * (_MAX_STRING_TOKENS + 16) > self._context:
            return Completion(text="", ending="too_long", prompt_tokens=prompt, completion_tokens=0)
        record: dict[str, Any] = {}
        pending = "{"
        for name, field in fields.items():
            opening = f'{pending}"{name}": '
            if "enum" in field:
                record[name] = self._choose(tokens, f'{opening}"', field["enum"])
            else:
                record[name] = self._write(tokens, f'{opening}"', call.temperature or 0)
            pending = '", '
        return Completion(
            text=json.dumps(record), prompt_tokens=prompt, cached_tokens=reused, completion_tokens=len(tokens) - prompt
        )

    def _chat(self, call: Call) -> str:
        messages = [{"role": "system", "content": call.system}, {"role": "user", "content": call.user}]
        try:
            return str(self._template.apply_chat_template(json.dumps(messages)))
        except RuntimeError:
            # Some models' templates refuse a system message.
            merged = [{"role": "user", "content": f"{call.system}\n\n{call.user}"}]
            return str(self._template.apply_chat_template(json.dumps(merged)))

    def _write(self, tokens: list[int], opening: str, temperature: float) -> str:
        """Extends `tokens` by one sentence."""
        tokens += self._encode(opening)
        start = len(tokens)
        for _ in range(_MAX_STRING_TOKENS):
            logits = self._logits(tokens)
            token = int((logits + temperature * self._chance.gumbel(size=len(logits) if temperature else 1)).argmax())
            text: str = self._tokenizer.decode([*tokens[start:], token])
            end = _STRING_END.search(text)
            if end or token in self._special:
                text = text[: end.start()] if end else text
                break
            tokens.append(token)
        else:
            # The last word may be half of one, or of a number.
            text = text.rpartition(" ")[0].rstrip(",;:") + "…"
        tokens[start:] = self._encode(text)
        return text.replace('\\"', '"').strip()

    def _choose(self, tokens: list[int], opening: str, options: Sequence[str]) -> str:
        """Extends `tokens` by the option that the model prefers, token by token."""
        tokens += self._encode(opening)
        spellings = {option: self._encode(option) + self._encode('",') for option in options}
        depth = 0
        while len(spellings) > 1:
            logits = self._logits(tokens + next(iter(spellings.values()))[:depth])
            best = max((spelling[depth] for spelling in spellings.values()), key=lambda token: logits[token])
            spellings = {option: spelling for option, spelling in spellings.items() if spelling[depth] == best}
            depth += 1
        (option,) = spellings
        tokens += self._encode(option)
        return option

    def _logits(self, tokens: list[int]) -> Any:
        """For the token after `tokens`. Only what differs from the last call is computed."""
        shared = self._shared(tokens)
        if shared < len(self._cached):
            self._generator.rewind_to(shared)
        self._generator.append_tokens(np.array(tokens[shared:], dtype=np.int32))
        self._cached = list(tokens)
        return self._generator.get_logits().ravel()

    def _shared(self, tokens: list[int]) -> int:
        pairs = zip(self._cached, tokens[:-1], strict=False)
        limit = min(len(self._cached), len(tokens) - 1)
        return next((at for at, (old, new) in enumerate(pairs) if old != new), limit)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
