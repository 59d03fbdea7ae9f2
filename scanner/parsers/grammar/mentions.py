"""Finds the names of entities and the text values of attributes, keeping those that overlap."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from scanner.funql.tree import Form, Literal, call
from scanner.grounding.names import Names
from scanner.grounding.spelling import Spellings
from scanner.grounding.utterance import TEXT, Referent
from scanner.parsers.grammar.joins import Graph, Step
from scanner.parsers.grammar.morphology import is_participle, places_of
from scanner.parsers.grammar.phrases import Category, Phrase, Sense, Test
from scanner.parsers.grammar.weights import Features
from scanner.parsers.grammar.wording import lemma, wording
from scanner.schema.naming import singular
from scanner.text.english import plural
from scanner.text.tokens import name_key

MAX_VALUES = 50_000
"""An attribute with more distinct values is not searched: a question must name it, and quote the value."""
_MAX_LENGTH = 120
_LONGEST_GUESS = 4


class Mentions:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.names = graph, Names(graph.kb)
        self.referents: dict[Form, Referent] = {}
        self._senses = lru_cache(maxsize=1 << 14)(self._find_senses)

    def phrases(self, words: Sequence[str]) -> Iterator[Phrase]:
        """The names among the words: as they are, in the plural, or as adjectives."""
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                key = " ".join(words[start:end])
                if senses := self._senses(key):
                    is_naming = start > 0 and "named" in wording().cues.get(words[start - 1], ())
                    everyone = (
                        tuple(self._entities(self.names.referents(key, everyone=True))) if is_naming else ()
                    )
                    senses = (*everyone, *(s for s in senses if s.step or not everyone))
                    yield Phrase(start, end, Category.CONDITION, senses, operator=key)
                    yield from self._qualified(words, start, end)
                elif (
                    key[:2] in wording().lists["negating_prefixes"]
                    and len(key) > 5
                    and (senses := self._kinds(key[2:]))
                ):  # "Unpaid".
                    yield Phrase(start, end, Category.CONDITION, senses, operator=key[2:], negated=True)
                if not self._begins(key) and end - start >= 2:
                    break

    def guesses(
        self, words: Sequence[str], at: int, plain: Collection[int], capitalised: bool
    ) -> Iterator[Phrase]:
        """Names that the unknown word `at` may be a part or a misspelling of. `plain` words end none."""
        for length in range(min(_LONGEST_GUESS, len(words)), 0, -1):
            for start in range(max(0, at - length + 1), min(at, len(words) - length) + 1):
                if start in plain or start + length - 1 in plain:
                    continue
                key = " ".join(words[start : start + length])
                keys, feature = (
                    [*self.names.containing(key), *self._spellings.containing(key)],
                    "name_partial",
                )
                if not (capitalised or length > 1):
                    keys = []
                if not keys and not any(map(str.isdigit, key)):  # Another digit makes another name.
                    keys, feature = (
                        [*self.names.misspelled(key), *self._spellings.near(key)],
                        "name_misspelled",
                    )
                found = [sense for key in dict.fromkeys(keys) for sense in self._exact(key)]
                if senses := _merged([sense for sense in found if not _is_address(sense)], (feature,)):
                    yield Phrase(
                        start,
                        start + length,
                        Category.CONDITION,
                        senses,
                        operator=keys[0] if len(set(keys)) == 1 else key,
                    )
                    return

    def _qualified(self, words: Sequence[str], start: int, end: int) -> Iterator[Phrase]:
        """A shared name with the place that singles one bearer out: "Austin, Texas", "Cordoba in Spain"."""
        key = " ".join(words[start:end])
        if len(self.names.kb.backend.named(key)) > 1 or any(
            e.qualifier for e in self.names.kb.backend.named(key)
        ):
            first = end + (words[end : end + 1] == ["in"])
            for last in range(first + 1, min(first + _LONGEST_GUESS, len(words)) + 1):
                if words[last - 1] not in wording().cues and (
                    found := self.names.qualified(key, " ".join(words[first:last]))
                ):
                    yield Phrase(start, last, Category.CONDITION, tuple(self._entities(found)), operator=key)

    def _entities(self, referents: Sequence[Referent]) -> Iterator[Sense]:
        language = self.graph.kb.language
        for referent in referents:
            if referent.symbol != TEXT:
                self.referents[referent.form] = referent
                classes = set(language.constructors[referent.symbol]) & set(referent.subjects)
                yield Sense(
                    language.sorts_of(sorted(classes)), None, ("name",), tests=(Test("is", (referent.form,)),)
                )

    def _kinds(self, key: str) -> tuple[Sense, ...]:
        return tuple(s for s in self._exact(key) if s.step and s.step.entry.categorical)

    def _begins(self, key: str) -> bool:
        return key in self._prefixes or self.names.kb.backend.begins(key)

    def _find_senses(self, key: str) -> tuple[Sense, ...]:
        same = wording().names
        variants: dict[str, Features] = (
            {key: (), singular(key): ("name_inflected",)} if singular(key) != key else {key: ()}
        )
        if len(key) > 3:
            variants.setdefault(key.removesuffix("s"), ("name_inflected",))
        if len(key) > 2 and key not in wording().cues:
            variants.setdefault(plural(key), ("name_inflected",))
        for other in [*same.get(key, ()), *same.get(singular(key), ()), *places_of(key)]:
            variants.setdefault(other, ("name_derived",))
        senses: dict[tuple[int, Step | None], Sense] = {}
        for variant, features in variants.items():
            features += ("name_derived",) * 2 * bool(senses and "name_derived" in features)
            for sense in self._exact(variant):
                if len(variant) > 1 or variant == key or self._is_gender(sense):
                    senses.setdefault(
                        (sense.sorts, sense.step), replace(sense, features=sense.features + features)
                    )
        return tuple(senses.values()) or self._as_verb(key)

    def _as_verb(self, word: str) -> tuple[Sense, ...]:
        """ "Walking" is the activity "walk", "ship" the status "shipped", and "win" "closed won"."""
        forms = set(map(lemma, (word, *wording().names.get(word, ()))))
        is_outcome = lemma(word) in wording().lists["outcomes"]
        if not (is_outcome or is_participle(word)):
            return ()
        keys = [
            key for form in forms for key in self._kinds_by_word.get(form, ()) if is_outcome or " " not in key
        ]
        if len(keys) != 1 or (
            word.endswith("ing") and keys[0].endswith("ed")
        ):  # "Shipping" is not "shipped".
            return ()
        return _merged(self._kinds(keys[0]), ("name_inflected",))

    @cached_property
    def _kinds_by_word(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key, steps in self._values.items():
            words = lemma(key).split()
            if any(step.entry.categorical for step in steps) and wording().lists["denials"].isdisjoint(words):
                for word in words:
                    keys[word].append(key)
        return keys

    def _is_gender(self, sense: Sense) -> bool:
        """An initial stands for a word only where there are hardly more values than "M" and "F"."""
        return sense.step is not None and len(self.graph.kb.texts(sense.step.name)) <= 3

    def _exact(self, key: str) -> list[Sense]:
        senses = list(self._entities(self.names.referents(key)))
        for number, wide in enumerate(senses):
            narrow = [s for s in senses if not s.step and s.sorts != wide.sorts and not s.sorts & ~wide.sorts]
            if (
                narrow and self.graph.schema.namesakes == "prominent"
            ):  # A capital is one of the cities of its name.
                senses[number] = replace(
                    wide, tests=wide.tests + tuple(test for s in narrow for test in s.tests)
                )
        if len(senses) > 1 and any(self.graph.is_category(sense.sorts) for sense in senses):
            senses = [
                s if self.graph.is_category(s.sorts) else replace(s, features=(*s.features, "name_shadowed"))
                for s in senses
            ]
        named = [sense.sorts for sense in senses if sense.step is None]
        for step, values in self._values.get(key, {}).items():
            if step.entry.role == "key" and any(
                r.source & step.source and r.target & sorts for r in self.graph.relations for sorts in named
            ):
                continue  # A column that refers to the entity by its name.
            if not any(sorts & step.source for sorts in named) or (
                step.entry.role == "value" and step.name not in ("name", "title", "label")
            ):
                common = step.entry.categorical and not named
                tests = tuple(Test("is", (Literal(value),)) for value in values)
                senses.append(
                    Sense(step.source, step, ("name",) if common else ("name", "name_uncommon"), tests=tests)
                )
        return senses

    @cached_property
    def _values(self) -> dict[str, dict[Step, list[str]]]:
        graph, values = self.graph, defaultdict[str, dict[Step, list[str]]](dict)
        for step in graph.attributes:
            if step.kind == "text":
                texts = graph.follow(step, graph.everything(step.source))
                if graph.kb.query(call("count", texts)).answer[0] <= MAX_VALUES:
                    for text in graph.kb.query(texts).answer:
                        if len(text) <= _MAX_LENGTH and (key := name_key(text)):
                            values[key].setdefault(step, []).append(text)
        return dict(values)

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        keys = [key.split(" ") for key in (*self._values, *wording().names)]
        return frozenset(" ".join(tokens[:end]) for tokens in keys for end in range(2, len(tokens)))

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._values)


def _is_address(sense: Sense) -> bool:
    """A part of an e-mail or web address is no name for what has it."""
    return any(mark in str(sense.tests[0].operands[0]) for mark in ("@", "://"))


def _merged(senses: Sequence[Sense], features: Features) -> tuple[Sense, ...]:
    """One sense for each class or attribute, which any of its names satisfies."""
    merged: dict[tuple[int, Step | None], Sense] = {}
    for sense in senses:
        first = merged.get((sense.sorts, sense.step))
        merged[sense.sorts, sense.step] = (
            replace(first, tests=first.tests + sense.tests)
            if first
            else replace(sense, features=sense.features + features)
        )
    return tuple(merged.values())
