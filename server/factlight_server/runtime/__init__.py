"""Model folders and the ONNX sessions that serve them."""
