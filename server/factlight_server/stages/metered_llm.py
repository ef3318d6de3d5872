"""One check's use of the LLM: validated replies, counted calls and tokens, and the budgets."""

import asyncio
from collections.abc import Iterable
from typing import Protocol, TypeVar

import msgspec
from msgspec.structs import replace

from factlight import Usage
from factlight_server import notices
from factlight_server.models.llm.interface import (
    CHARS_PER_TOKEN,
    Call,
    Completion,
    Llm,
    LlmError,
    Schema,
    strict_schema,
)
from factlight_server.stages.method import Method

Reply = TypeVar("Reply", bound=msgspec.Struct)

_REMINDER = "\nReply with the JSON object and nothing else."


class DailyBudget(Protocol):
    def begin_call(self) -> bool:
        """Counts a call, or refuses it."""

    def add_tokens(self, tokens: int) -> None: ...


class MeteredLlm:
    def __init__(self, llm: Llm, method: Method, used: Usage | None = None, day: DailyBudget | None = None) -> None:
        self.model = llm
        self.usage = used or Usage()
        # Calls that are held back for the judge.
        self.reserved = 0
        self.method = method
        self._day = day
        self._promised_tokens = 0
        # Keeps calls made together in their order.
        self._admission = asyncio.Lock()

    def affords(self, calls: int) -> bool:
        """Whether so many more calls fit, each of the mean size so far."""
        mean = self._tokens / max(1, self.usage.calls)
        return self.usage.calls + calls <= self.method.calls and self._tokens + calls * mean <= self.method.tokens

    async def ask(
        self, task: str, system: str, user: str, reply: type[Reply], narrowed: dict[str, Schema] | None = None
    ) -> Reply:
        """A reply that is cut off or malformed is asked for once more. A refusal is not."""
        schema = strict_schema(reply, narrowed or {})
        call = Call(system=system, user=user, schema=schema, temperature=self.method.temperatures.get(task))
        for is_last in (False, True):
            completion = await self._complete(call)
            if completion.ending == "refusal":
                raise LlmError("The LLM refused.", notices.LLM_BAD_REPLY)
            if completion.ending == "length":
                problem, call = "was cut off. Raise FACTLIGHT_LLM_MAX_TOKENS", replace(call, longer=True)
            else:
                try:
                    return _decoded(completion.text, reply)
                except (msgspec.DecodeError, RecursionError):
                    problem, call = "was not the JSON asked for", replace(call, user=user + _REMINDER)
            if is_last or not self.affords(1 + self.reserved):
                break
        raise LlmError(f"The LLM's reply {problem}.", notices.LLM_BAD_REPLY)

    async def weigh(self, system: str, user: str, choices: Iterable[str]) -> dict[str, float]:
        """The probability of each one-word answer. Only a `small` model gives these."""
        return (await self._complete(Call(system=system, user=user, choices=tuple(choices)))).probabilities

    @property
    def _tokens(self) -> int:
        return self.usage.prompt_tokens + self.usage.completion_tokens + self._promised_tokens

    async def _complete(self, call: Call) -> Completion:
        expected = len(call.system + call.user) // CHARS_PER_TOKEN
        calls = 1 + self.reserved
        if self.usage.calls + calls > self.method.calls or self._tokens + calls * expected > self.method.tokens:
            raise LlmError("The check has spent its LLM budget.", notices.LLM_BUDGET)
        # Counted first, so that calls made together cannot all pass the test above.
        self.usage = replace(self.usage, calls=self.usage.calls + 1)
        self._promised_tokens += expected
        try:
            async with self._admission:
                admitted = self._day is None or await asyncio.to_thread(self._day.begin_call)
            if not admitted:
                self.usage = replace(self.usage, calls=self.usage.calls - 1)
                raise LlmError("Today's LLM budget is spent. It starts again at midnight UTC.", notices.LLM_BUDGET)
            completion = await self.model.complete(call)
        finally:
            self._promised_tokens -= expected
        self.usage = Usage(
            calls=self.usage.calls,
            prompt_tokens=self.usage.prompt_tokens + completion.prompt_tokens,
            cached_tokens=self.usage.cached_tokens + completion.cached_tokens,
            completion_tokens=self.usage.completion_tokens + completion.completion_tokens,
        )
        if self._day:
            await asyncio.to_thread(self._day.add_tokens, completion.prompt_tokens + completion.completion_tokens)
        return completion


def _decoded(text: str, reply: type[Reply]) -> Reply:
    """Servers that enforce no schema let code fences through, and a reasoning model's thoughts."""
    text = text.rpartition("</think>")[2]
    return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=reply, strict=False)
