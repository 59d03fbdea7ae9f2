"""Runs the graphs that a network was exported to."""

from collections.abc import Callable, Mapping
from typing import Any

Graph = Callable[[Mapping[str, Any]], list[Any]]
"""Named arrays in, arrays out."""


def open_graph(content: bytes) -> Graph:
    """An ONNX graph. It runs on the calling thread: the graphs are too small to share out."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It keeps a plan for every shape that it meets.
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    outputs = [output.name for output in session.get_outputs()]
    return lambda inputs: session.run(outputs, inputs)
