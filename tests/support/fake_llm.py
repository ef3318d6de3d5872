"""An OpenAI-compatible endpoint that fills in whichever record it is asked for."""

import json
import threading

from support.loopback import Loopback, Reply


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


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
        self.fault = lambda body: None

    @property
    def prompts(self):
        return [asked.json["messages"][-1]["content"] for asked in self.asked if asked.body]

    def _answer(self, asked):
        if asked.path == "/v1/models":
            return {"object": "list", "data": [{"id": "fake-model", "object": "model"}]}
        if (fault := self.fault(asked.json)) is not None:
            return fault
        schema = asked.json["response_format"]["json_schema"]["schema"]
        if schema.get("additionalProperties") is not False or schema["required"] != list(schema["properties"]):
            return Reply({"error": {"message": "Invalid schema", "type": "invalid_request_error"}}, 400)
        if "verdict" in schema["properties"]:
            self.may_judge.wait(120)
        values = {
            "claim": "",
            "city": "Paris",
            "question": f"What is known of point {len(self.asked)}?",
            "answer": "The first source speaks to it.",
            "evidence": [1],
            "justification": "The sources disagree with the story.",
            "verdict": "fake",
            "confidence": 80,
        } | self.values
        return completion(json.dumps({name: values[name] for name in schema["properties"]}))
