"""A Transformer decoder that reads a whole sequence at once, or one step at a time from a cache."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from scanner.neural.dropout import SharedDropout

BARRED = -1e4
"""Added to a score, it leaves no probability."""


class _Layer(nn.Module):
    def __init__(self, size: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.size, self.heads, self.width = size, heads, size // heads
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(3))
        self.own, self.own_output = nn.Linear(size, 3 * size), nn.Linear(size, size)
        self.query, self.text_output = nn.Linear(size, size), nn.Linear(size, size)
        self.feed = nn.Sequential(nn.Linear(size, 2 * size), nn.ReLU(), nn.Linear(2 * size, size))
        self.dropout = SharedDropout(dropout)

    def split(self, vectors: Tensor) -> Tensor:
        return vectors.reshape(vectors.shape[0], -1, self.heads, self.width).transpose(1, 2)

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        weights = (self.split(queries * self.width**-0.5) @ keys.transpose(2, 3) + bias).softmax(-1)
        return (weights @ values).transpose(1, 2)

    def forward(
        self, steps: Tensor, own_bias: Tensor, text: Tensor, text_bias: Tensor, past: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        normed = self.norms[0](steps)
        queries, *new = self.own(normed.reshape(-1, 1, self.size) if past else normed).split(self.size, -1)
        cache = [self.split(part) for part in new]
        if past:
            cache = [torch.cat(pair, 2) for pair in zip(past, cache, strict=True)]
        read = self.attend(queries, cache[0], cache[1], own_bias)
        steps = steps + self.dropout(self.own_output(read.reshape(steps.shape)))
        read = self.attend(self.query(self.norms[1](steps)), text, text, text_bias)
        steps = steps + self.dropout(self.text_output(read.reshape(steps.shape)))
        return steps + self.dropout(self.feed(self.norms[2](steps))), cache


class TransformerDecoder(nn.Module):
    """Each head prefers recent steps at its own rate (ALiBi), so no length is too long.

    The text's vectors are keys and values as they are: the encoder has just projected them.
    """

    slopes: Tensor

    def __init__(self, size: int, layers: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.width = heads, size // heads
        self.layers = nn.ModuleList(_Layer(size, heads, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(size)
        self.register_buffer("slopes", 2 ** (-8 * torch.arange(1, heads + 1) / heads)[:, None, None])

    def forward(self, steps: Tensor, text: Tensor, text_bias: Tensor) -> Tensor:
        """[texts, steps, size], given the texts' vectors and a bias [texts, heads, steps, words]."""
        times = torch.arange(steps.shape[1], device=steps.device)
        ahead = times - times[:, None]
        return self._layers(steps, self.slopes * ahead + BARRED * (ahead > 0), text, text_bias, [])[0]

    def step(
        self, steps: Tensor, text: Tensor, text_bias: Tensor, past: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """One step of each hypothesis, [texts, hypotheses, size], and the cache with that step added.

        The cache has each layer's keys and values, [texts x hypotheses, heads, steps so far, width].
        """
        times = torch.arange(past[0].shape[2] + 1, device=steps.device)
        return self._layers(steps, self.slopes * times, text, text_bias, past)

    def _layers(
        self, steps: Tensor, own_bias: Tensor, text: Tensor, text_bias: Tensor, past: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        text = text.reshape(text.shape[0], -1, self.heads, self.width).transpose(1, 2)
        caches = []
        for number, layer in enumerate(self.layers):
            steps, cache = layer(steps, own_bias, text, text_bias, past[2 * number : 2 * number + 2])
            caches += cache
        return self.norm(steps), caches
