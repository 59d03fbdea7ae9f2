"""Rows of different lengths as the arrays that the networks read."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def padded(rows: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    """A table with at least one column, filled out with 0."""
    width = max([1, *map(len, rows)])
    padding = (0,) * width
    return np.array([(*row, *padding[len(row) :]) for row in rows], np.int64).reshape(-1, width)


def stacked(arrays: Sequence[NDArray[Any]], fill: int = 0, least: int = 0) -> NDArray[Any]:
    """The arrays stacked, each filled out along every axis to the largest, or to `least`."""
    shape = [max(least, *sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stack = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, array in zip(stack, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stack


def mirror(lengths: Iterable[int]) -> NDArray[np.int64]:
    """The `mirror` of a bi-LSTM, for rows of these lengths."""
    ends = np.fromiter(lengths, np.int64)[:, None]
    places = np.arange(ends.max())
    return np.where(places < ends, ends - 1 - places, places) + len(places) * np.arange(len(ends))[:, None]
