"""What a schema gives to talk about, and random words for it."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from scanner.funql.tree import ALL, IT, Call, Form, Literal, call
from scanner.funql.types import NUMBER, Step
from scanner.grounding.names import Names
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text import wording
from scanner.text.english import plural
from scanner.text.numbers import UNITS
from scanner.text.tokens import name_key

T = TypeVar("T")
_NAMES_SAMPLED = 300


class Link(NamedTuple):
    """A relation, read from members of one class to members of `other`."""

    name: str
    other: str
    forward: bool

    def towards(self, form: Form) -> Call:
        """Those that have the relation to `form`."""
        return call(f"{self.name}_{2 if self.forward else 1}", form)

    def from_(self, form: Form) -> Call:
        return call(f"{self.name}_{1 if self.forward else 2}", form)


class Phrase(NamedTuple):
    text: str
    form: Form


class Vocabulary:
    def __init__(self, kb: KnowledgeBase, rng: random.Random) -> None:
        self.kb, self.schema, self.rng = kb, kb.schema, rng
        self.names, self._repeats = cache(self._names), cache(self._has_several)
        self.classes = [
            name
            for name in self.schema.classes
            if not self.schema.classes[name].nameless and self.names(name)
        ]
        self.links: dict[str, list[Link]] = {name: [] for name in self.classes}
        self.measures: dict[str, list[str]] = {name: [] for name in self.classes}
        """The numeric attributes of each class."""
        self.attributes: dict[str, list[str]] = {name: [] for name in self.classes}
        self.values = cache(kb.texts)
        sorts = kb.language.sorts
        for name, entry in self.schema.properties.items():
            signature = kb.language.operator(f"{name}_1").signature
            assert isinstance(signature, Step)
            for source, target in signature.links:
                for subject in (c for c in self.classes if sorts[c] & source == sorts[c]):
                    if entry.kind != "entity" or target == NUMBER:
                        (self.measures if target == NUMBER and entry.role != "key" else self.attributes)[
                            subject
                        ].append(name)
                    self.links[subject] += [Link(name, c, True) for c in self.classes if sorts[c] == target]
                for target_class in (c for c in self.classes if sorts[c] & target == sorts[c]):
                    self.links[target_class] += [
                        Link(name, c, False) for c in self.classes if sorts[c] == source
                    ]

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def usual(self, options: Sequence[T]) -> T:
        """One of the options, the first most often."""
        return options[0] if self.chance(0.35) else self.rng.choice(options)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def link(self, name: str) -> Link:
        """One of a class's links. People mostly follow a relation forwards."""
        forward = [link for link in self.links[name] if link.forward]
        return self.pick(*(forward if forward and self.chance(0.85) else self.links[name]))

    def noun(self, name: str) -> str:
        return self.usual(self.schema.classes[name].nouns(name))

    def property_noun(self, name: str) -> str:
        return self.usual(self.schema.properties[name].nouns(name))

    def adjectives(self, name: str, measure: str, high: bool) -> tuple[str, ...]:
        entry = self.schema.properties[measure]
        sized = (wording.BIG if high else wording.SMALL) if self.schema.classes[name].size == measure else ()
        return (*sized, *(entry.high if high else entry.low))

    def named(self, name: str) -> Phrase:
        text, form = self.pick(*self.names(name))
        noun = self.noun(name)
        if self.chance(0.06) and (
            explicit := self.pick(f"the {noun} {text}", f"the {noun} of {text}", f"{text} {noun}")
        ):
            return Phrase(explicit, form)
        return Phrase(self.pick(*[text] * 5, f"the {text}"), form)

    def verb(self, link: Link) -> tuple[str, str]:
        """A verb for the link, and any words between it and its object."""
        entry, noun = self.schema.properties[link.name], self.property_noun(link.name)
        if link.forward:
            container = noun in self.schema.classes[link.other].nouns(link.other)
            verbs = entry.verbs or (("are in", "are from", "belong to") if container else ())
            if verbs and self.chance(0.96):
                return self.usual(verbs), ""
            return "have", self.pick(f"the {noun} ", f"{noun} ", f"as {noun} ")
        if entry.verbs and any(subject == target for subject, target in entry.links):
            return "are", f"{self.pick(plural(noun), 'the ' + plural(noun), 'a ' + noun)} of "
        if entry.verbs and self.chance(0.97):
            used = [f"are {verb.removesuffix('e')}ed" for verb in entry.verbs if " " not in verb]
            return (
                f"{self.pick(*used)} {self.pick('in', 'by')}" if used else self.pick("have", "contain")
            ), ""
        return "are", f"the {noun} of "

    def countable(self, name: str) -> tuple[str, str, Form] | None:
        """What a member of a class can have several of: a verb, a plural noun, and their count for `it`."""
        links = [
            link
            for link in self.links[name]
            if link.forward == (link.other == name) and self._repeats(name, link)
        ]
        if not links:
            return None
        link = self.pick(*links)
        count = call("count", link.from_(IT) if link.other == name else call(link.other, link.from_(IT)))
        if link.other == name:
            verb, lead = self.verb(link)
            if self.chance(0.5) or lead:
                return "have", plural(self.property_noun(link.name)), count
            return verb, f"{self.pick('', '', 'other ')}{plural(self.noun(name))}", count
        verb, lead = self.verb(link)
        if lead and self.property_noun(link.name) not in self.schema.classes[name].nouns(name):
            return None
        return verb if verb.startswith("are ") and not lead else "have", plural(self.noun(link.other)), count

    def small_number(self, number: int) -> str:
        return self.pick(str(number), UNITS[number])

    def _has_several(self, name: str, link: Link) -> bool:
        counts = call("per", call(name, ALL), call("count", link.from_(IT)))
        return self.kb.query(call("exists", call("greater", counts, Literal(1.0)))).answer == [True]

    def _names(self, name: str) -> list[Phrase]:
        """Some members of a class, each by its label and as the linker would give it."""
        labels = self.kb.query(call(name, ALL)).answer
        names, sorts, found = Names(self.kb), self.kb.language.sorts[name], []
        for label in self.rng.sample(labels, min(len(labels), _NAMES_SAMPLED)):
            referents = names.referents(name_key(label))
            found += [
                Phrase(label, r.form) for r in referents if self.kb.language.type_of(r.form).values & sorts
            ][:1]
        return found
