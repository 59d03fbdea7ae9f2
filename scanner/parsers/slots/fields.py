"""What a knowledge base can filter its things on, and which of its values a few words stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from scanner.errors import FunQLError
from scanner.funql.tree import ALL, Form, call
from scanner.funql.types import KIND_SORTS
from scanner.grounding.spelling import Spellings
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Property
from scanner.slots.connectives import NEGATORS
from scanner.slots.queries import Field, backwards, follow
from scanner.slots.rules import NAME, label_key, phrase_key
from scanner.text.english import stem
from scanner.text.tokens import name_key

_SEPARATORS = re.compile(r"[,;|]|(?<=\w\w)/(?=\w\w)")


class Values:
    """The texts of a field. One such as "wifi; parking" is a list, and goes by each item as well."""

    def __init__(self, texts: Iterable[str], lists: bool) -> None:
        self.has_lists, self._texts = False, list(texts)
        self._spelled, self._stemmed = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for text in self._texts:
            items = _SEPARATORS.split(text) if lists else [text]
            self.has_lists |= len(items) > 1
            for item in dict.fromkeys([text, *items]):
                self._spelled[name_key(item) or item.strip()].append(text)
                self._stemmed[phrase_key(item)].append(text)
        self._spellings = Spellings(self._spelled)

    def named(self, words: str) -> list[str]:
        return list(
            dict.fromkeys(self._spelled.get(name_key(words)) or self._stemmed.get(phrase_key(words), []))
        )

    def guessed(self, words: str) -> list[str]:
        """The texts that `words` are a part of, unless those deny them; or else a misspelling of."""
        key = name_key(words)
        part = f" {' '.join(map(stem, key.split()))} "
        keys = [whole for whole, stems in self._affirmative.items() if part in stems]
        near = keys or (self._spellings.near(key) if key else ())
        return list(dict.fromkeys(text for whole in near for text in self._spelled[whole]))

    def common_item(self, texts: Sequence[str | bool]) -> str:
        """An item that is in these texts and in no other, and so spares a query from listing them."""
        items = (item.strip().lower() for item in _SEPARATORS.split(str(texts[0])))
        wanted = set(texts)
        return next((i for i in items if {text for text in self._texts if i in text.lower()} == wanted), "")

    @cached_property
    def _affirmative(self) -> dict[str, str]:
        plain = (
            key for key in self._spelled if NEGATORS.isdisjoint(key.split()) and not key.endswith(" free")
        )
        return {key: f" {' '.join(map(stem, key.split()))} " for key in plain if key}


class Fields:
    """The fields of the members of one class: its properties, and those of what they lead to."""

    def __init__(self, kb: KnowledgeBase, subject: str) -> None:
        self.kb, self.subject = kb, subject
        self.subject_nouns = kb.schema.classes[subject].nouns(subject)
        self.values, self.is_single = cache(self._values), cache(self._is_single)
        steps = [f"{name}_1" for name in kb.schema.properties]
        direct = list(self._fields([step] for step in steps))
        further = self._fields([*f.steps, step] for f in direct if f.kind == "entity" for step in steps)
        self.all = [*direct, *further]

    def at(self, path: str) -> Field | None:
        """The field that a rule calls "city.region". A step that ends in _2 goes backwards."""
        known = self.kb.schema.properties
        names = [] if path == NAME and NAME not in known else path.split(".")
        steps = [f"{name}_1" if name in known or name[-2:] not in ("_1", "_2") else name for name in names]
        return next(self._fields([steps]), None) if all(step[:-2] in known for step in steps) else None

    def called(self, label: str) -> list[Field]:
        """The nearest field that has a slot's label for its name."""
        key = phrase_key(label_key(label))
        if key in {
            "nam",
            "name",
            *(phrase_key(noun + end) for noun in self.subject_nouns for end in ("", " name")),
        }:
            return list(self._fields([[]]))
        found = (
            f for f in self.all for noun in self.nouns(f) if key == phrase_key(noun.removesuffix(" name"))
        )
        return [field] if (field := next(found, None)) else []

    def property(self, field: Field) -> Property:
        return self.kb.schema.properties[field.steps[-1][:-2]] if field.steps else Property()

    def nouns(self, field: Field) -> list[str]:
        return [*self.property(field).words, label_key(field.steps[-1][:-2])] if field.steps else ["name"]

    def named(self, field: Field, words: str) -> Sequence[str | bool]:
        """The values that go by these words. A flag goes by its own name: "wifi" is `has_wifi` being true."""
        if field.kind == "boolean":
            names = (re.sub("^(has|is) ", "", noun) for noun in self.nouns(field))
            return [True] if phrase_key(words) in map(phrase_key, names) else []
        if field.kind == "entity":
            classes = self._classes(field.steps)
            named = [
                e.label for e in self.kb.backend.labelled(words) if not set(classes).isdisjoint(e.classes)
            ]
            if named:
                return sorted(set(named))
        return self.values(field).named(words) if field.kind in ("text", "entity") else []

    def is_listed(self, field: Field) -> bool:
        return field.kind == "text" and not self.is_single(field)

    def _fields(self, paths: Iterable[Sequence[str]]) -> Iterator[Field]:
        """Those of the paths that are well-typed."""
        schema = self.kb.schema
        for steps in paths:
            try:
                if not self.kb.language.type_of(self._reached(steps)):
                    continue
            except FunQLError:
                continue
            constructors = tuple(dict.fromkeys(map(schema.constructor, self._classes(steps))))
            name = steps[-1][:-2] if steps else "name"
            yield Field(name, tuple(steps), "entity" if constructors else self._kind(steps), constructors)

    def _kind(self, steps: Sequence[str]) -> str:
        """A computed property does not state its own."""
        sorts = self.kb.language.type_of(self._reached(steps)).values
        return next((kind for kind, sort in KIND_SORTS.items() if sort & sorts), "")

    def _reached(self, steps: Sequence[str]) -> Form:
        return follow(steps, call(self.subject, ALL))

    def _classes(self, steps: Sequence[str]) -> tuple[str, ...]:
        language = self.kb.language
        return (
            language.classes_of(language.type_of(self._reached(steps)).values) if steps else (self.subject,)
        )

    def _values(self, field: Field) -> Values:
        if field.kind == "entity":
            return Values(self.kb.query(call("label", self._reached(field.steps))).answer, lists=False)
        return Values(self.kb.query(self._reached(field.steps)).answer, lists=True)

    def _is_single(self, field: Field) -> bool:
        """Whether no thing has two values."""
        if field.kind not in ("text", "entity") or (field.kind == "text" and self.values(field).has_lists):
            return False
        tallies = (
            call("tally", call(back, call(step, ALL))) for step in field.steps for back in backwards([step])
        )
        return all(self.kb.query(call("max", tally)).answer == [1] for tally in tallies)
