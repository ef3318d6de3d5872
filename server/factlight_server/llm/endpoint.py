"""Any OpenAI-compatible chat endpoint."""

import json
import time

import openai

from factlight_server.llm.interface import LlmError, Schema
from factlight_server.settings import Settings

_MAX_TOKENS = 600
# After a failure, the evidence stage finds its claim without the LLM for this long.
_REST_SECONDS = 30


class EndpointLlm:
    small = False

    def __init__(self, settings: Settings) -> None:
        self.name = settings.llm_model or ""
        # The client refuses an empty key, which local servers do not need.
        self._client = openai.AsyncOpenAI(
            base_url=settings.llm,
            api_key=settings.llm_api_key or "none",
            timeout=settings.llm_timeout,
            max_retries=1,
        )
        # OpenAI's reasoning models reject `max_tokens`; Ollama reads nothing else.
        self._limit = {"max_tokens": _MAX_TOKENS}
        self._resting_until = 0.0

    @property
    def ready(self) -> bool:
        return time.monotonic() >= self._resting_until

    async def complete(self, system: str, user: str, schema: Schema) -> str:
        try:
            self.name = self.name or await self._only_model()
            completion = await self._create(system, user, schema)
        except (openai.OpenAIError, json.JSONDecodeError) as error:
            self._resting_until = time.monotonic() + _REST_SECONDS
            # An endpoint's own message may repeat the key, and warnings are shown to readers.
            cause = f"answered {error.status_code}" if isinstance(error, openai.APIStatusError) else "did not answer"
            raise LlmError(f"The LLM endpoint {cause}. Check the FACTLIGHT_LLM settings.") from error
        choice = (getattr(completion, "choices", None) or [None])[0]
        if choice is None or choice.message is None or choice.message.refusal or not choice.message.content:
            raise LlmError("The LLM refused, or sent an empty reply.", "llm_bad_reply")
        if choice.finish_reason in ("length", "content_filter"):
            raise LlmError(f"The LLM's reply was cut off ({choice.finish_reason}).", "llm_bad_reply")
        return str(choice.message.content)

    async def close(self) -> None:
        await self._client.close()

    async def _only_model(self) -> str:
        try:
            (model,) = (await self._client.models.list()).data
        except (ValueError, TypeError, AttributeError) as error:
            raise LlmError("Set FACTLIGHT_LLM_MODEL to the name of the endpoint's model to use.") from error
        return model.id

    async def _create(self, system: str, user: str, schema: Schema) -> object:
        limit = self._limit
        try:
            return await self._client.chat.completions.create(
                model=self.name,
                messages=[
                    {"role": "system", "content": system},
                    # Some servers enforce the schema without ever showing it to the model.
                    {
                        "role": "user",
                        "content": f"{user}\nReply with JSON of this schema: {json.dumps(schema)}",
                    },
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": schema},
                },
                store=False,
                extra_body=limit,
            )
        except openai.BadRequestError as error:
            if "max_tokens" not in limit or "max_completion_tokens" not in error.message:
                raise
            # This limit also counts reasoning tokens.
            self._limit = {"max_completion_tokens": 8 * _MAX_TOKENS}
            return await self._create(system, user, schema)
