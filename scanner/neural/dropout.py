"""Dropout by comparing uniform numbers, which on a CPU is several times faster than PyTorch's own."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, vectors: Tensor) -> Tensor:
        if not (self.training and self.share):
            return vectors
        return vectors * self._uniform(vectors).ge_(self.share).div_(1 - self.share)

    def _uniform(self, vectors: Tensor) -> Tensor:
        return torch.rand_like(vectors)


class SharedDropout(Dropout):
    """One mask for all positions of a row. In a Transformer, a mask for each costs as much as a layer."""

    def _uniform(self, vectors: Tensor) -> Tensor:
        return torch.rand_like(vectors[:, :1])
