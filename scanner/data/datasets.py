"""A data set by its name, such as `geoquery` or `geoquery:nqg-tmcd`."""

from typing import NamedTuple

from scanner.config import TrainingConfig
from scanner.config.parsers import SEQUENCE_PARSERS
from scanner.data import atis_funql, freebase, geoquery, multi_hop, registry, relation_pools
from scanner.data.examples import Example, hold_out_few
from scanner.data.knowledge_bases import data_set_kb
from scanner.errors import DataError
from scanner.kb.knowledge_base import KnowledgeBase

_READERS = {
    "atis": atis_funql.read_split,
    "geoquery": geoquery.read_split,
    "pathquestion": multi_hop.read_split,
    "wc2014": multi_hop.read_split,
    "webquestions": freebase.read_webquestions,
    "webqsp-relations": relation_pools.read_split,
    "spades": freebase.read_spades,
    "graphquestions": freebase.read_graphquestions,
}
_OTHERS = {
    "overnight": ", ".join(SEQUENCE_PARSERS),
    **dict.fromkeys(("mit-restaurant", "snips"), "slots"),
    **dict.fromkeys(("amr", "math23k", "mrp", "ud"), "graph"),
}
"""The parsers of the other data sets."""


class DataSet(NamedTuple):
    name: str
    train: list[Example]
    test: list[Example]
    dev: list[Example]
    """Empty if the data set has no dev part of its own."""
    split: str = ""

    def part(self, name: str) -> list[Example]:
        """The "test" or "dev" part. With no dev part of its own, what training usually holds out is one."""
        held_out = TrainingConfig().held_out
        return self.test if name == "test" else self.dev or hold_out_few(self.train, held_out)[1]

    def kb(self) -> KnowledgeBase:
        """The knowledge base that it is about, unless the user gives another."""
        if self.name == "webqsp-relations":
            return relation_pools.pools_kb(registry.folder_of(self.name))
        if self.name == "atis":
            return atis_funql.schema_kb(registry.folder_of(self.name))
        if self.name == "geoquery" and self.split in geoquery.LANGUAGES:
            return data_set_kb(self.name, geoquery.read_names(registry.folder_of(self.name), self.split))
        return freebase.slice_kb(self.name) if self.name in freebase.SLICES else data_set_kb(self.name)


def read_data_set(spec: str) -> DataSet:
    name, split = registry.name_and_split(spec)
    if name not in _READERS:
        use = f"train it with --parser {_OTHERS[name]}" if name in _OTHERS else "see `scanner data`"
        raise DataError(f"{name} has no questions with FunQL forms or answers: {use}")
    return DataSet(name, *_READERS[name](registry.folder_of(name), split), split)
