"""The networks, in PyTorch. Answering runs their ONNX export and never imports this package."""
