"""Loading and running ONNX files."""
