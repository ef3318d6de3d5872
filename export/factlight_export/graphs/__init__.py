"""ONNX graphs written straight from safetensors, with numpy. Nothing here needs torch."""
