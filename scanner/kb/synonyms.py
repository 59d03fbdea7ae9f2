"""Adds a domain file's synonyms to a finished store, whose entities their constants name."""

from collections.abc import Mapping, Sequence

import numpy as np

from scanner.errors import FunQLError, KBError
from scanner.funql.language import Language
from scanner.funql.lowering import find_entities
from scanner.funql.reader import parse
from scanner.funql.tree import Call
from scanner.kb.numbering import Numbers
from scanner.kb.store import NAME, Index, Store, Strings, lookup_key


def with_synonyms(store: Store, language: Language, synonyms: Mapping[str, Sequence[str]]) -> Store:
    pairs = [
        (store.ids.find(identifier), lookup_key(name))
        for constant, names in synonyms.items()
        for identifier in entities_of(language, constant)
        for name in names
    ]
    added = sorted({key for _, key in pairs if store.names.find(key) is None})
    places = np.array([store.names.rank(key) for key in added], np.intp)
    names = _inserted(store.names, places, Strings.of(added))
    entities, keys = store.indexes[NAME][0]
    entities = np.concatenate([entities, np.array([entity for entity, _ in pairs], np.float64)])
    keys = np.concatenate([keys + places.searchsorted(keys, "right"), [names.rank(key) for _, key in pairs]])
    indexes = {**store.indexes, NAME: Index.both_ways(entities, keys)}
    return Store(store.ids, store.texts, names, store.members, indexes)


def _inserted(old: Strings, places: Numbers, new: Strings) -> Strings:
    sizes = np.diff(new.offsets)
    data = np.insert(old.data, old.offsets[places].repeat(sizes), new.data)
    return Strings(data, np.concatenate([[0], np.insert(np.diff(old.offsets), places, sizes).cumsum()]))


def entities_of(language: Language, constant: str) -> Sequence[str]:
    try:
        form = parse(constant)
        found = find_entities(form, language) if isinstance(form, Call) else ()
    except FunQLError as problem:
        raise KBError(f"in the synonyms of {constant}: {problem}") from None
    if not found:
        raise KBError(f"synonyms are given for {constant}, which the knowledge base does not have")
    return found
