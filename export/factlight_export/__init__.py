"""Training, ONNX export and evaluation. Runs in its own process, so that serving never imports torch."""
