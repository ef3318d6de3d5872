"""LitServe on a classifier, with its batching on. Usage: lit_server.py FOLDER PORT"""

import sys
from typing import Any

import litserve
from transformers import pipeline


class Classifier(litserve.LitAPI):
    def setup(self, device: str) -> None:
        self.classify = pipeline("text-classification", sys.argv[1], device="cpu")

    def decode_request(self, request: dict[str, str]) -> str:
        return request["input"]

    def predict(self, texts: list[str]) -> Any:
        return self.classify(texts, truncation=True, batch_size=len(texts))


if __name__ == "__main__":
    server = litserve.LitServer(Classifier(max_batch_size=8, batch_timeout=0.001), accelerator="cpu", timeout=False)
    server.run(host="127.0.0.1", port=int(sys.argv[2]), log_level="warning", generate_client_file=False)
