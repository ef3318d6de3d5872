"""What the stages need of a language model: a prompt in, a validated record out."""

import json
from typing import Any, Protocol, TypeVar

import msgspec

Reply = TypeVar("Reply", bound=msgspec.Struct)
Schema = dict[str, Any]


class LlmError(Exception):
    """The model gave no usable reply. `code` becomes the code of the check's warning."""

    def __init__(self, message: str, code: str = "llm_unavailable") -> None:
        super().__init__(message)
        self.code = code


class Llm(Protocol):
    name: str
    # Slow and easily confused: gets shorter prompts and one round.
    small: bool

    @property
    def ready(self) -> bool:
        """Whether a call would start at once."""

    async def complete(self, system: str, user: str, schema: Schema) -> str: ...

    async def close(self) -> None: ...


async def ask(llm: Llm, system: str, user: str, reply: type[Reply], narrowed: dict[str, Schema] | None = None) -> Reply:
    """`narrowed` replaces the schemas of some fields, to list the values that this call allows."""
    schema = strict_schema(reply)
    schema["properties"] |= narrowed or {}
    text = await llm.complete(system, user, schema)
    try:
        return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=reply, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise LlmError(f"The LLM's reply was not the JSON asked for ({error}).", "llm_bad_reply") from error


def strict_schema(reply: type[msgspec.Struct]) -> Schema:
    """msgspec's schema of a flat record, in the form that OpenAI's strict mode demands."""
    properties = msgspec.json.schema(reply)["$defs"][reply.__name__]["properties"]
    return {
        "type": "object",
        "properties": {name: {"type": "string"} | field for name, field in properties.items()},
        "required": list(properties),
        "additionalProperties": False,
    }


def as_data(text: str) -> str:
    """Untrusted text as one JSON string, which cannot end its field or spell a chat template's tokens."""
    return json.dumps(" ".join(text.split()).replace("<", "‹"), ensure_ascii=False)
