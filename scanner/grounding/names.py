"""What a name refers to in a knowledge base, also when it is misspelled or cut short."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain

from scanner.funql.tree import ALL, WILDCARD, Form, Literal, call
from scanner.grounding.spelling import Spellings
from scanner.grounding.utterance import TEXT, Referent
from scanner.kb.backend import Named
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text.tokens import name_key

MAX_NAMESAKES = 20
_MAX_DIGITS = 10


class Names:
    """A *key* is a name as `name_key` gives it. Nothing here depends on a trained model."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self._nameless = {name for name, entry in kb.schema.classes.items() if entry.nameless}
        self.begins = lru_cache(maxsize=1 << 14)(self._begins)
        self.sole_member = cache(self._sole_member)
        self.referents = lru_cache(maxsize=1 << 14)(self._referents)

    def _begins(self, words: str) -> bool:
        """Whether some name is these words or starts with them."""
        return words in self._value_prefixes or self.kb.backend.begins(words) or bool(self._padded(words))

    def _padded(self, key: str) -> Sequence[Named]:
        """What "INV 42" names, if that is INV-0042."""
        prefix, _, digits = key.rpartition(" ")
        if not (prefix and digits.isdecimal() and self.kb.backend.begins(prefix)):
            return ()
        keys = (f"{prefix} {digits.lstrip('0').zfill(width)}" for width in range(1, _MAX_DIGITS + 1))
        return [entity for key in dict.fromkeys(keys) for entity in self.kb.backend.named(key)]

    def _referents(self, *keys: str, everyone: bool = False) -> tuple[Referent, ...]:
        """A referent for each kind of thing that has one of these names.

        With `everyone`, that is all of the kind that have it, and not just the most prominent.
        """
        found = (entity for key in keys for entity in self.kb.backend.named(key) or self._padded(key))
        entities = dict.fromkeys(entity for entity in found if not self._nameless.issuperset(entity.classes))
        everyone = everyone or self.kb.schema.namesakes == "all"
        values = [referent for key in keys for referent in self._values.get(key, ())]
        return (*self._grouped(list(entities), everyone), *values)

    def qualified(self, key: str, qualifier: str) -> tuple[Referent, ...]:
        """The entities called `key` that the next name singles out, as in "Austin, Texas"."""
        entities = self.kb.backend.named(key)
        entities = [entity for entity in entities if entity.qualifier is not None or len(entities) > 1]
        places = self.kb.backend.named(qualifier) if entities else ()
        chosen = [
            entity
            for entity in entities[: MAX_NAMESAKES * 10]
            if name_key(entity.qualifier or "") == qualifier
            or any(self._points_to(entity, place) for place in places[:MAX_NAMESAKES])
        ]
        return self._grouped(chosen, everyone=False)

    def _sole_member(self, name: str) -> tuple[Referent, ...]:
        members = call(name, ALL)
        if self.kb.query(call("count", members)).answer != [1]:
            return ()
        member = self.kb.backend.identified(self.kb.query(members).ids[0])
        return self._grouped([member] if member else [], everyone=False)

    def misspelled(self, words: str) -> Sequence[str]:
        """The keys that `words` is a misspelling of, or has initials or a nickname for."""
        return self._spellings.near(words)

    def containing(self, words: str) -> Sequence[str]:
        """The keys that start or end with `words`, unless there are too many to mean anything."""
        return self._spellings.containing(words)

    def _grouped(self, entities: Sequence[Named], everyone: bool) -> tuple[Referent, ...]:
        schema = self.kb.schema
        groups: dict[str, list[Named]] = defaultdict(list)
        for entity in entities:
            general = {parent for name in entity.classes for parent in schema.lineage(name)[1:]}
            specific = [name for name in entity.classes if name not in general] or entity.classes
            for constructor in dict.fromkeys(map(schema.constructor, specific)):
                groups[constructor].append(entity)
        return tuple(self._referent(constructor, group, everyone) for constructor, group in groups.items())

    def _referent(self, constructor: str, entities: list[Named], everyone: bool) -> Referent:
        if len(entities) > 1:
            entities = sorted(entities[: MAX_NAMESAKES * 10], key=self._size, reverse=True)[:MAX_NAMESAKES]
        first = entities[0]
        everyone = everyone or (len(entities) > 1 and self._size(first) == -math.inf)
        constants: list[Form] = [self.kb.constant(entity, constructor) for entity in entities]
        if everyone:
            shared = call(constructor, Literal(first.label), *([WILDCARD] if first.qualifier else []))
            constants = [shared, *(constants if len(entities) > 1 else ())]
        return Referent(constructor, constants[0], first.classes, tuple(constants[1:]))

    def _size(self, entity: Named) -> float:
        measures = filter(None, (self.kb.schema.classes[name].size for name in entity.classes))
        sizes = (
            size for name in measures for size in self.kb.query(call(f"{name}_1", _itself(entity))).answer
        )
        return next((size for size in sizes if isinstance(size, int | float)), -math.inf)

    def _points_to(self, entity: Named, place: Named) -> bool:
        return not set(entity.classes) & set(place.classes) and any(
            place.id in self.kb.query(call(f"{name}_1", _itself(entity))).ids
            for name, entry in self.kb.schema.properties.items()
            if any(subject in entity.classes and target in place.classes for subject, target in entry.links)
        )

    @cached_property
    def _values(self) -> dict[str, tuple[Referent, ...]]:
        """The values of the categorical attributes, which people name as they name entities."""
        holders: dict[str, list[str]] = defaultdict(list)
        for name, entry in self.kb.schema.properties.items():
            if entry.kind == "text" and entry.categorical:
                for value in self.kb.texts(name):
                    holders[value].append(name)
        values: dict[str, tuple[Referent, ...]] = {}
        for value, properties in holders.items():
            if key := name_key(value):
                values[key] = (*values.get(key, ()), Referent(TEXT, Literal(value), tuple(properties)))
        return values

    @cached_property
    def _value_prefixes(self) -> frozenset[str]:
        keys = [key.split(" ") for key in self._values]
        return frozenset(" ".join(tokens[: end + 1]) for tokens in keys for end in range(len(tokens)))

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(chain(self.kb.backend.keys(), self._values))


def _itself(entity: Named) -> Form:
    return call("entity", Literal(entity.id))
