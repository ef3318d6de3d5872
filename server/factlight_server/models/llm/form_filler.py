"""Has a local chat model fill in a flat JSON record, or weigh a few one-word answers.

Code writes the keys and punctuation, and the model only the values, so a reply always parses.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from factlight_server.models.llm.chat import Chat
from factlight_server.models.llm.decoder import Decoder
from factlight_server.models.llm.interface import Call, Completion
from factlight_server.models.manifest import is_complete, read_manifest
from factlight_server.models.session import softmax

# The key-value cache takes 0.15 MB a token for the default model.
_CONTEXT_TOKENS = 2048
_MAX_STRING_TOKENS = 36
_STRING_END = re.compile(r'(?<!\\)"|\n|(?<=\?)|(?<=[a-z0-9]{3}[.!])(?= )')


class FormFiller:
    def __init__(self, file: Path, threads: int) -> None:
        # The hub's ONNX files stand one folder below their tokenizer.
        folder = file.parent if (file.parent / "tokenizer.json").is_file() else file.parent.parent
        self._chat = Chat(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._special = set(self._tokenizer.get_added_tokens_decoder())
        self._context = (
            min(_CONTEXT_TOKENS, read_manifest(folder).max_tokens) if is_complete(folder) else _CONTEXT_TOKENS
        )
        self._decoder = Decoder(file, threads)
        self._chance = np.random.default_rng(0)

    def fill(self, call: Call) -> Completion:
        tokens = self._encode(self._chat.prompt(call.system, call.user))
        fields, prompt, reused = call.schema.get("properties", {}), len(tokens), self._decoder.reusable(tokens)
        if prompt + len(fields) * (_MAX_STRING_TOKENS + 16) > self._context:
            return Completion(text="", ending="too_long", prompt_tokens=prompt, completion_tokens=0)
        if call.choices:
            shares = softmax(self._decoder.logits(tokens)[[self._encode(word)[0] for word in call.choices]]).tolist()
            weighed = dict(zip(call.choices, shares, strict=True))
            return Completion(
                text="", probabilities=weighed, prompt_tokens=prompt, cached_tokens=reused, completion_tokens=1
            )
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

    def _write(self, tokens: list[int], opening: str, temperature: float) -> str:
        """Extends `tokens` by one sentence."""
        tokens += self._encode(opening)
        start = len(tokens)
        for _ in range(_MAX_STRING_TOKENS):
            logits = self._decoder.logits(tokens)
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
            logits = self._decoder.logits(tokens + next(iter(spellings.values()))[:depth])
            best = max((spelling[depth] for spelling in spellings.values()), key=lambda token: logits[token])
            spellings = {option: spelling for option, spelling in spellings.items() if spelling[depth] == best}
            depth += 1
        (option,) = spellings
        tokens += self._encode(option)
        return option

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
