"""A data set by its name, such as `geoquery` or `geoquery:nqg-tmcd`."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from scanner.data import geoquery, registry
from scanner.data.examples import Example
from scanner.errors import DataError

_READERS = {"geoquery": geoquery.read_split}


class DataSet(NamedTuple):
    name: str
    train: list[Example]
    test: list[Example]


def read_data_set(spec: str) -> DataSet:
    name, split = registry.name_and_split(spec)
    if name not in _READERS:
        raise DataError(f"{name} has no questions about a knowledge base: it is for `scanner search`")
    return DataSet(name, *_READERS[name](registry.folder_of(name), split))


def hold_out(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The examples to train on and a fixed `share` to check with, whatever their order and the seed."""
    ranked = sorted(examples, key=lambda example: zlib.crc32(example.question.encode(errors="replace")))
    count = int(len(ranked) * share)
    return ranked[count:], ranked[:count]
