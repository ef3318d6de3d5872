"""The model folders, their ONNX sessions, and the clients of LLMs."""
