"""An OpenAI-compatible endpoint that fills in whichever record it is asked for."""

import itertools
import json
import re
import threading

from support.loopback import Loopback, Reply


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": 300, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 100}}
    return {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}], "usage": usage}


class FakeLlm(Loopback):
    def __init__(self):
        super().__init__(self._answer)
        self.url += "/v1"
        self.may_judge = threading.Event()
        self.reset()

    def reset(self):
        self.asked.clear()
        self.may_judge.set()
        self.values = {}
        self.off_path = Reply("404 page not found", 404)
        # From a judge's prompt to the values of its reply.
        self.judge = lambda prompt: {}
        self._points = itertools.count(1)
        self.fault = lambda body: None

    @property
    def prompts(self):
        return [asked.json["messages"][-1]["content"] for asked in self.asked if asked.body]

    def _answer(self, asked):
        if not asked.path.startswith("/v1/"):
            return self.off_path
        if asked.path == "/v1/models":
            return {"object": "list", "data": [{"id": "fake-model", "object": "model"}]}
        if (fault := self.fault(asked.json)) is not None:
            return fault
        prompt, _, shown_schema = asked.json["messages"][-1]["content"].rpartition("JSON of this schema: ")
        enforced = asked.json.get("response_format", {}).get("json_schema")
        schema = enforced["schema"] if enforced else json.loads(shown_schema)
        if schema.get("additionalProperties") is not False or schema["required"] != list(schema["properties"]):
            return Reply({"error": {"message": "Invalid schema", "type": "invalid_request_error"}}, 400)
        if "verdict" in schema["properties"]:
            self.may_judge.wait(120)
        values = {
            "claim": "",
            "city": "Paris",
            "entities": "",
            "question": f"What is known of point {next(self._points)}?",
            "answer": "The first source speaks to it.",
            "note": "One source has been read.",
            "spans": [],
            "outside_knowledge": "",
            "evidence": [1],
            "justification": "The sources disagree with the story.",
            "verdict": "fake",
            "confidence": 80,
            "quotes": [],
            "explanation": [],
        } | self.values
        values |= self.judge(prompt) if "verdict" in schema["properties"] else {}
        answer = {name: values[name] for name in ("answer", "evidence")}
        values["answers"] = [answer] * len(re.findall(r"^Question \d", prompt, re.MULTILINE))
        return completion(json.dumps({name: values[name] for name in schema["properties"]}))
