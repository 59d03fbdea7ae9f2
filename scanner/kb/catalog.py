"""A store as the evaluator reads it: with its computed properties, and from values to cells and back."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import numpy as np

from scanner.funql import core
from scanner.kb import tables
from scanner.kb.denotation import Column
from scanner.kb.sets import SMALL, CellSet, Links, Unsuited
from scanner.kb.store import Cells, Index, Store
from scanner.schema.schema import Kind

Indexes = tuple[Index, Index]
"""A property from subject to object, and from object to subject."""


class Catalog:
    """What it keeps is made from the store alone, when first needed. It keeps no answers."""

    def __init__(self, store: Store, compute: Callable[[core.Plan], Indexes | None]) -> None:
        self.store = store
        self._compute = compute
        self._views: dict[str, Indexes | None] = {}
        self._links: dict[str, tuple[Links, Links]] = {}
        self.members = cache(self._members)
        self.member_set = cache(self._member_set)
        self._entity = cache(store.entity) if len(store.ids) <= SMALL else store.entity
        self._find_entity = lru_cache(maxsize=SMALL)(store.ids.find)

    def indexes(self, facts: core.Facts) -> Indexes | None:
        """None for a computed property that cannot be kept, because it gives text that the store lacks."""
        if facts.view is None:
            return self.store.indexes[facts.property]
        if facts.property not in self._views:
            self._views[facts.property] = self._compute(facts.view)
        return self._views[facts.property]

    def links(self, facts: core.Facts) -> tuple[Links, Links]:
        if facts.property not in self._links:
            if (indexes := self.indexes(facts)) is None:
                raise Unsuited
            self._links[facts.property] = (Links(indexes[0], facts.kind == "entity"), Links(indexes[1], True))
        return self._links[facts.property]

    def position(self, kind: Kind, value: core.Value) -> float | None:
        """The cell of a value, unless it is text or an identifier that the store lacks."""
        if not isinstance(value, str):
            return value
        return self._find_entity(value) if kind == "entity" else self.store.texts.find(value)

    def decode(self, kind: Kind, cells: Iterable[float]) -> Column:
        """The values of cells that are all in the store."""
        if kind == "entity":
            return list(map(self._entity, map(int, cells)))
        if kind == "text":
            return list(map(self.store.texts.__getitem__, map(int, cells)))
        return list(map(bool if kind == "boolean" else float, cells))

    def _members(self, classes: tuple[str, ...]) -> Cells:
        members = [self.store.members[name] for name in classes]
        if len(members) == 1:
            return members[0]
        return tables.distinct({"member": np.concatenate([np.empty(0), *members])})["member"]

    def _member_set(self, classes: tuple[str, ...]) -> CellSet | Cells:
        members = self.members(classes)
        return members if len(members) > SMALL else frozenset(members.astype(np.intp).tolist())
