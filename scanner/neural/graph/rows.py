"""Small operations on batches of padded rows."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding


def pick(vectors: Tensor, places: Tensor) -> Tensor:
    """`vectors[row, places[row, n]]`."""
    rows = torch.arange(vectors.shape[0], device=places.device)[:, None]
    return embedding(places + rows * vectors.shape[1], vectors.flatten(0, 1))


def places_of(vectors: Tensor) -> Tensor:
    return torch.arange(vectors.shape[1], device=vectors.device)[None]


def mirror_of(vectors: Tensor, lengths: Tensor) -> Tensor:
    places, rows = places_of(vectors), torch.arange(vectors.shape[0], device=vectors.device)[:, None]
    return (
        torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places) + rows * places.shape[1]
    )


def table(rows: int, size: int, spread: float = 0.3) -> nn.Embedding:
    table = nn.Embedding(rows, size)
    nn.init.normal_(table.weight, std=spread)
    return table
