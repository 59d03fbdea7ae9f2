"""Exports methods of a network as ONNX graphs, so that answering needs no PyTorch."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn


class _Method(nn.Module):
    def __init__(self, network: nn.Module, method: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self.method = network, method

    def forward(self, *args: Tensor) -> Any:
        return self.method(*args)


def export(
    network: nn.Module,
    method: Callable[..., Any],
    example: Mapping[str, tuple[Tensor, str]],
    outputs: Sequence[str],
) -> bytes:
    """`example` gives each input, with names for its axes; "." marks an axis whose size is fixed."""
    axes = {
        name: {axis: size for axis, size in enumerate(sizes.split()) if size != "."}
        for name, (_, sizes) in example.items()
    }
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter is deprecated, but its successor takes several seconds for each graph.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Method(network, method).eval(),
            tuple(tensor for tensor, _ in example.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    return buffer.getvalue()
