"""Biaffine attention (Dozat and Manning 2018), which also sees how each pair lies in the text."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_BOUNDS = (1, 2, 3, 4, 5, 7, 11, 19)
DISTANCES = 2 * len(_BOUNDS) + 1
"""How many classes of distance there are."""


class Distance(nn.Module):
    """The class of a signed distance: exact when it is short, and coarser as it grows."""

    classes: Tensor

    def __init__(self) -> None:
        super().__init__()
        distances = torch.arange(-_BOUNDS[-1], _BOUNDS[-1] + 1)
        sizes = torch.bucketize(distances.abs(), torch.tensor(_BOUNDS), right=True)
        self.register_buffer("classes", len(_BOUNDS) + distances.sign() * sizes)

    def forward(self, distances: Tensor) -> Tensor:
        return self.classes[distances.clamp(-_BOUNDS[-1], _BOUNDS[-1]) + _BOUNDS[-1]]

    def between(self, origins: Tensor, targets: Tensor) -> Tensor:
        """[rows, origins, targets]."""
        return self(targets[:, None] - origins[:, :, None])


class Biaffine(nn.Module):
    """Scores every query against every key. A query also weighs `features` classes of each pair."""

    def __init__(self, size: int, features: int) -> None:
        super().__init__()
        self.size, self.features = size, features
        self.query = nn.Sequential(nn.Linear(size, size), nn.ReLU())
        self.product = nn.Linear(size, size + features * DISTANCES)

    def forward(self, queries: Tensor, keys: Tensor, features: Sequence[Tensor]) -> Tensor:
        """[rows, queries, keys], which is also the shape of each feature."""
        sizes = [self.size] + [DISTANCES] * self.features
        vectors, *weights = self.product(self.query(queries)).split(sizes, -1)
        scores = (vectors * (2 * self.size**-0.5)) @ keys.transpose(1, 2)
        for weight, feature in zip(weights, features, strict=True):
            scores = scores + 2 * weight.gather(2, feature)
        return scores
