"""Writes a prompt in the form on which a chat model was trained, by the model's own template."""

import json
import re
from pathlib import Path

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

# transformers' own tags, which only mark text for training.
_TRAINING_TAG = re.compile(r"{%-? *(?:end)?generation *-?%}")
# Without it SmolLM3's template adds today's date, and a verdict could change overnight.
_ONLY_OUR_WORDS = "/system_override"


class Chat:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "tokenizer_config.json").read_text(encoding="utf-8"))
        own = folder / "chat_template.jinja"
        source = own.read_text(encoding="utf-8") if own.is_file() else config["chat_template"]
        self._switch = _ONLY_OUR_WORDS if _ONLY_OUR_WORDS in source else ""
        marks = {name: value for name, value in config.items() if name.endswith("_token") and isinstance(value, str)}
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = environment.from_string(_TRAINING_TAG.sub("", source), marks)

    def prompt(self, system: str, user: str) -> str:
        try:
            return self._render({"role": "system", "content": system + self._switch}, {"role": "user", "content": user})
        except TemplateError:
            # Some models' templates refuse a system message.
            return self._render({"role": "user", "content": f"{system}\n\n{user}"})

    def _render(self, *messages: dict[str, str]) -> str:
        return self._template.render(messages=list(messages), add_generation_prompt=True, enable_thinking=False)
