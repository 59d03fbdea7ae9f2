"""What a knowledge base needs of the place where its facts are, and how a local store provides it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from scanner.funql.core import Query
from scanner.kb.denotation import Column
from scanner.kb.evaluator import Evaluator
from scanner.kb.store import NAME, QUALIFIER, Store, lookup_key
from scanner.schema.schema import Schema

ENDPOINT_FILE = "endpoint.json"
"""What a saved endpoint has in place of facts."""


class Named(Struct, frozen=True):
    """An entity, as found by a name."""

    id: str
    label: str
    qualifier: str | None
    classes: tuple[str, ...]


class Backend(Protocol):
    """A *key* is a label or synonym as `scanner.text.tokens.name_key` gives it."""

    def run(self, query: Query) -> list[Column]: ...

    def named(self, key: str) -> Sequence[Named]:
        """The entities that go by this name."""

    def labelled(self, label: str) -> Sequence[Named]:
        """The entities that go by this name, given as it is spelled."""

    def identified(self, identifier: str) -> Named | None: ...

    def begins(self, words: str) -> bool:
        """Whether some key is these words, or starts with them."""

    def keys(self) -> Iterable[str]: ...

    def save(self, folder: Path) -> None: ...


class LocalBackend:
    def __init__(self, schema: Schema, store: Store) -> None:
        self.schema, self.store = schema, store
        self.run = Evaluator(store).run
        self.save = store.save
        self.named = lru_cache(maxsize=1 << 14)(self._named)
        self.begins = lru_cache(maxsize=1 << 14)(self._begins)

    def _named(self, key: str) -> Sequence[Named]:
        position = self.store.names.find(key)
        entities = [] if position is None else self.store.indexes[NAME][1].get(position).tolist()
        return tuple(self._describe(int(entity)) for entity in entities)

    def labelled(self, label: str) -> Sequence[Named]:
        return self.named(lookup_key(label))

    def identified(self, identifier: str) -> Named | None:
        position = self.store.ids.find(identifier)
        return None if position is None else self._describe(position)

    def _begins(self, words: str) -> bool:
        names = self.store.names
        position = names.rank(words)
        return position < len(names) and f"{names[position]} ".startswith(f"{words} ")

    def keys(self) -> Iterable[str]:
        return self.store.names

    def _describe(self, position: int) -> Named:
        store, cell = self.store, float(position)
        label, identifier = store.entity(position)
        qualifiers = store.texts.take(store.indexes[QUALIFIER][0].get(cell))
        classes = tuple(
            name
            for name, members in store.members.items()
            if members.searchsorted(cell) < members.searchsorted(cell, "right")
        )
        return Named(identifier, label, qualifiers[0] if qualifiers else None, classes)
