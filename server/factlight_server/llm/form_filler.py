"""Has a local chat model fill in a flat JSON record.

Code writes the keys and punctuation, and the model only the values. Unlike the library's JSON guidance, which
binds a generator to one schema, this lets every call reuse the key-value cache of the prompt before it.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime_genai as genai
from tokenizers import Tokenizer

from factlight_server.llm.interface import Schema
from factlight_server.runtime.manifest import read_manifest

_MAX_STRING_TOKENS = 56
_STRING_END = re.compile(r'(?<!\\)"|\n|(?<=\?)|(?<=[a-z0-9]{3}[.!])(?= )')


class FormFiller:
    def __init__(self, folder: Path, threads: int) -> None:
        config = genai.Config(str(folder))
        if threads:
            config.overlay(json.dumps({"model": {"decoder": {"session_options": {"intra_op_num_threads": threads}}}}))
        self._model = genai.Model(config)
        self._template = genai.Tokenizer(self._model)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._special = set(self._tokenizer.get_added_tokens_decoder())
        parameters = genai.GeneratorParams(self._model)
        parameters.set_search_options(max_length=read_manifest(folder).max_tokens)
        self._generator = genai.Generator(self._model, parameters)
        self._cached: list[int] = []

    def fill(self, system: str, user: str, schema: Schema) -> dict[str, Any]:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        tokens = self._encode(self._template.apply_chat_template(json.dumps(messages)))
        record: dict[str, Any] = {}
        pending = "{"
        for name, field in schema["properties"].items():
            opening = f'{pending}"{name}": '
            if field["type"] == "array":
                # A small model's second citation is noise, so a list holds one item.
                options = [str(option) for option in field["items"].get("enum", [])]
                record[name] = [int(self._choose(tokens, f"{opening}[", options, "]"))] if options else []
                pending = "], " if options else pending
            elif "enum" in field and field["type"] == "string":
                record[name], pending = self._choose(tokens, f'{opening}"', field["enum"], '",'), '", '
            elif "enum" in field:
                record[name], pending = (
                    int(self._choose(tokens, opening, list(map(str, field["enum"])), ",")),
                    ", ",
                )
            else:
                record[name], pending = self._write(tokens, f'{opening}"'), '", '
        return record

    def _write(self, tokens: list[int], opening: str) -> str:
        """Extends `tokens` by one sentence, greedily."""
        tokens += self._encode(opening)
        start = len(tokens)
        for _ in range(_MAX_STRING_TOKENS):
            token = int(self._logits(tokens).argmax())
            text: str = self._tokenizer.decode([*tokens[start:], token])
            end = _STRING_END.search(text)
            if end or token in self._special:
                text = text[: end.start()] if end else text
                break
            tokens.append(token)
        else:
            text += "…"
        tokens[start:] = self._encode(text)
        return text.replace('\\"', '"').strip()

    def _choose(self, tokens: list[int], opening: str, options: Sequence[str], closing: str) -> str:
        """Extends `tokens` by the option that the model prefers, token by token."""
        tokens += self._encode(opening)
        spellings = {option: self._encode(option) + self._encode(closing) for option in options}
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
        pairs = zip(self._cached, tokens[:-1], strict=False)
        limit = min(len(self._cached), len(tokens) - 1)
        shared = next((at for at, (old, new) in enumerate(pairs) if old != new), limit)
        if shared < len(self._cached):
            self._generator.rewind_to(shared)
        self._generator.append_tokens(np.array(tokens[shared:], dtype=np.int32))
        self._cached = list(tokens)
        return self._generator.get_logits().ravel()

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
