"""Examples in batches of like length, and arrays as the tensors of a batch."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

import torch
from numpy.typing import NDArray

from scanner.config import TrainingConfig

E = TypeVar("E")


def batch_size(config: TrainingConfig, examples: int) -> int:
    """A handful of examples gets smaller batches, so that there are still enough steps to learn from."""
    return min(config.batch_size, max(examples // 8, 4))


def bucketed(
    examples: Sequence[E], size: int, length: Callable[[E], int], together: int, random: Random
) -> Iterator[list[E]]:
    """One pass in random order. `together` batches at a time are sorted, so that little is padding."""
    shuffled = random.sample(examples, len(examples))
    for start in range(0, len(shuffled), size * together):
        bucket = sorted(shuffled[start : start + size * together], key=length)
        for first in random.sample(range(0, len(bucket), size), math.ceil(len(bucket) / size)):
            yield bucket[first : first + size]


def tensors(arrays: Mapping[str, NDArray[Any]]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
