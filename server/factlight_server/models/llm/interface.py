"""What the stages need of a language model: a prompt and a schema in, text and its cost out."""

import json
from typing import Any, Protocol

import msgspec

from factlight import Notice
from factlight_server import notices

Schema = dict[str, Any]
# Prose averages four; evidence has more names and figures.
CHARS_PER_TOKEN = 3


class LlmError(Exception):
    """The model gave no usable reply."""

    def __init__(self, message: str, kind: notices.Kind = notices.LLM_UNAVAILABLE) -> None:
        super().__init__(message)
        self.kind = kind

    def warning(self, consequence: str = "") -> Notice:
        return self.kind(cause=f"{self} {consequence}".rstrip())


class Call(msgspec.Struct, frozen=True, kw_only=True):
    system: str
    user: str
    schema: Schema = {}
    # In place of a schema: words whose probabilities are wanted. Only the built-in model takes these.
    choices: tuple[str, ...] = ()
    temperature: float | None = None
    # Set after a reply was cut off, as a model's hidden reasoning can cause.
    longer: bool = False


class Completion(msgspec.Struct, frozen=True, kw_only=True):
    text: str
    probabilities: dict[str, float] = {}
    ending: str = "stop"
    prompt_tokens: int
    cached_tokens: int = 0
    completion_tokens: int


class Llm(Protocol):
    name: str
    # The built-in model is slow, so it gets short prompts, and is asked for probabilities more than for words.
    small: bool

    @property
    def room(self) -> int:
        """How many tokens a prompt may have."""

    @property
    def ready(self) -> bool:
        """Whether a call would start at once."""

    @property
    def download_mb(self) -> int:
        """What a call would first have to download."""

    async def complete(self, call: Call) -> Completion:
        """A completion's `ending` is `stop`, `length` or `refusal`."""

    async def close(self) -> None: ...


def strict_schema(reply: type[msgspec.Struct], narrowed: dict[str, Schema]) -> Schema:
    """msgspec's schema as OpenAI's strict mode demands it, and with no `$ref`, which llama.cpp cannot follow.

    `narrowed` replaces the schemas of fields, at any depth, to list the values that one call allows.
    """
    root = msgspec.json.schema(reply)

    def inlined(field: Schema) -> Schema:
        if "$ref" in field:
            record = root["$defs"][field["$ref"].rpartition("/")[2]]["properties"]
            properties = {name: narrowed.get(name) or inlined(part) for name, part in record.items()}
            return {"type": "object", "properties": properties, "required": list(record), "additionalProperties": False}
        if "items" in field:
            return {"type": "array", "items": inlined(field["items"])}
        return {"type": "string"} | {key: field[key] for key in ("type", "enum") if key in field}

    return inlined(root)


def as_data(text: str) -> str:
    """Untrusted text as one JSON string, which cannot end its field or spell a chat template's tokens."""
    return json.dumps(" ".join(text.split()).replace("<", "‹"), ensure_ascii=False)
