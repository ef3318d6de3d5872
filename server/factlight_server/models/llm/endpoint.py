"""Any OpenAI-compatible chat endpoint. What a server rejects is learnt from its errors, and not sent again."""

import json
import re
import time
from typing import Any

import msgspec
import openai

from factlight_server import notices
from factlight_server.models.llm.interface import CHARS_PER_TOKEN, Call, Completion, LlmError
from factlight_server.settings import Settings

# After a failure, the evidence stage finds its claim without the LLM for this long.
_REST_SECONDS = 30
_LONGER = 4
_LEAST_ROOM = 500
# A smaller context, learnt from an error, is forgotten after this long: the endpoint may have been set up anew.
_SHRUNK_SECONDS = 600
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|too many tokens|(?:prompt|input)(?: is)? too long", re.I
)
# Where an error starts to repeat the request, which names every option and holds a stranger's text.
# Gemini's `Unknown name "store": Cannot find field` only looks like that.
_ECHO = re.compile(
    r"""\b(?<!name ")(?<!name \\")(?:model|messages|role|max_tokens|temperature|store|response_format)\\?["'] ?:"""
)
# Each thing that a request may hold, and how servers name it when they reject it.
_REJECTABLE = {
    "max_tokens": "max_tokens|max_completion_tokens",
    "temperature": "temperature",
    "reasoning_effort": "reasoning_effort|think",
    "store": r"\bstore\b",
    "json_schema": "response_format|json_schema|grammar",
    "json_object": "response_format|json_object",
}


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None
    # LM Studio may put the reply here, and leave `content` empty.
    reasoning_content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Details(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None


class _Reply(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class _WrongPath(openai.OpenAIError):
    """LM Studio answers an unknown path with status 200, and an `error` in the body."""


class EndpointLlm:
    small = False
    download_mb = 0

    def __init__(self, settings: Settings) -> None:
        self.name = settings.llm_model or ""
        self._whole_room = max(_LEAST_ROOM, settings.llm_context - settings.llm_max_tokens)
        self._shrunk_room, self._shrunk_until = 0, 0.0
        self._settings = settings
        # The client refuses an empty key, which local servers do not need.
        self._client = openai.AsyncOpenAI(
            base_url=settings.llm,
            api_key=settings.llm_api_key or "none",
            timeout=settings.llm_timeout,
            max_retries=1,
        )
        self._rejected: set[str] = set()
        self._resting_until = 0.0

    @property
    def room(self) -> int:
        return self._shrunk_room if time.monotonic() < self._shrunk_until else self._whole_room

    @property
    def ready(self) -> bool:
        return time.monotonic() >= self._resting_until

    async def complete(self, call: Call) -> Completion:
        # Some servers enforce the schema without ever showing it to the model.
        user = f"{call.user}\nReply with JSON of this schema: {json.dumps(call.schema, separators=(',', ':'))}"
        messages = [{"role": "system", "content": call.system}, {"role": "user", "content": user}]
        try:
            body = await self._send_where_it_listens(call, messages)
        except (openai.OpenAIError, json.JSONDecodeError) as error:
            self._resting_until = time.monotonic() + _REST_SECONDS
            raise LlmError(_in_our_words(error)) from error
        return _completion(body, len(call.system + user))

    async def close(self) -> None:
        await self._client.close()

    async def _send_where_it_listens(self, call: Call, messages: list[Any]) -> bytes:
        """People often give a server's address without the `/v1` under which it answers."""
        client = self._client
        may_lack_it = not (address := str(client.base_url).rstrip("/")).endswith("/v1")
        try:
            return await self._send(client, call, messages)
        except (openai.NotFoundError, _WrongPath):
            if not may_lack_it:
                raise
        body = await self._send(client := client.with_options(base_url=f"{address}/v1"), call, messages)
        self._client = client
        return body

    async def _send(self, client: openai.AsyncOpenAI, call: Call, messages: list[Any]) -> bytes:
        """An option counts as rejected only once a request without it has succeeded."""
        self.name = self.name or await _only_model(client)
        rejected, sent = set(self._rejected), sum(len(one["content"]) for one in messages) // CHARS_PER_TOKEN
        while True:
            room, options = self.room, self._options(call, sent, rejected)
            try:
                reply = await client.chat.completions.with_raw_response.create(
                    model=self.name,
                    messages=messages,
                    extra_body={name: value for option in options.values() for name, value in option.items()},
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError, openai.InternalServerError) as error:
                complaint = _without_echo(str(error.body or error.message))
                if _TOO_LONG.search(complaint):
                    self._shrunk_room = min(self.room, max(_LEAST_ROOM, min(room, sent) * 2 // 3))
                    self._shrunk_until = time.monotonic() + _SHRUNK_SECONDS
                    message = "The prompt does not fit the LLM's context. Set FACTLIGHT_LLM_CONTEXT."
                    raise LlmError(message, notices.LLM_CONTEXT) from error
                about = error.param if error.param in (*options, "response_format") else complaint
                if not (named := [name for name in options if re.search(_REJECTABLE.get(name, "$^"), about, re.I)]):
                    raise
                rejected.add(named[0])
            else:
                body = _unless_an_error(reply.content)
                self._rejected |= rejected
                return body

    def _options(self, call: Call, prompt_tokens: int, rejected: set[str]) -> dict[str, dict[str, Any]]:
        """The optional parts of the request, by their names in `_REJECTABLE`."""
        usual = self._settings.llm_max_tokens
        wanted = usual * (_LONGER if call.longer else 1)
        # vLLM refuses a request whose prompt and limit together pass the context.
        limit = min(wanted, usual + max(0, self.room - prompt_tokens))
        # Given none, Ollama takes 1.0.
        temperature = (self._settings.llm_temperature or 0) if call.temperature is None else call.temperature
        schema = {"name": "reply", "strict": True, "schema": call.schema}
        options: dict[str, dict[str, Any]] = {
            "max_tokens": {"max_tokens": limit},
            "temperature": {"temperature": temperature},
            "reasoning_effort": {"reasoning_effort": self._settings.llm_reasoning_effort},
            "store": {"store": False},
            "json_schema": {"response_format": {"type": "json_schema", "json_schema": schema}},
        }
        if "max_tokens" in rejected:
            # OpenAI's reasoning models want this one, which also counts their reasoning. Ollama reads only the other.
            options["reasoning_limit"] = {"max_completion_tokens": _LONGER * wanted}
        if "json_schema" in rejected:
            options["json_object"] = {"response_format": {"type": "json_object"}}
        return {name: part for name, part in options.items() if name not in rejected and None not in part.values()}


async def _only_model(client: openai.AsyncOpenAI) -> str:
    try:
        listed = await client.models.with_raw_response.list()
        _unless_an_error(listed.content)
        (model,) = listed.parse().data
    except (ValueError, TypeError, AttributeError) as error:
        raise LlmError("Set FACTLIGHT_LLM_MODEL to the name of the endpoint's model to use.") from error
    return model.id


def _unless_an_error(body: bytes) -> bytes:
    if re.match(rb'\s*\{\s*"error"\s*:\s*["{]', body):
        raise _WrongPath
    return body


def _without_echo(message: str) -> str:
    return message[: echo.start()] if (echo := _ECHO.search(message)) else message


def _in_our_words(error: Exception) -> str:
    """An endpoint's own message may repeat the key, and warnings are shown to readers."""
    if isinstance(error, openai.NotFoundError):
        return (
            "The LLM endpoint answered 404. FACTLIGHT_LLM must be its base address, which usually ends in /v1, "
            "and FACTLIGHT_LLM_MODEL a model that it has."
        )
    if isinstance(error, _WrongPath):
        return "The LLM endpoint answered with an error. Check that FACTLIGHT_LLM is its base address."
    cause = f"answered {error.status_code}" if isinstance(error, openai.APIStatusError) else "did not answer"
    return f"The LLM endpoint {cause}. Check the FACTLIGHT_LLM settings."


def _completion(body: bytes, prompt_chars: int) -> Completion:
    try:
        reply = msgspec.json.decode(body, type=_Reply)
        choice = reply.choices[0]
    except (msgspec.DecodeError, IndexError, RecursionError) as error:
        raise LlmError("The LLM endpoint's reply is no chat completion.", notices.LLM_BAD_REPLY) from error
    text, usage = choice.message.content or choice.message.reasoning_content or "", reply.usage or _Usage()
    refused = choice.message.refusal or choice.finish_reason == "content_filter"
    # A server that reports no usage must not slip past the budgets.
    return Completion(
        text=text,
        ending="refusal" if refused else "length" if choice.finish_reason == "length" else "stop",
        prompt_tokens=usage.prompt_tokens or prompt_chars // CHARS_PER_TOKEN,
        cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
        completion_tokens=usage.completion_tokens or len(text) // CHARS_PER_TOKEN,
    )
