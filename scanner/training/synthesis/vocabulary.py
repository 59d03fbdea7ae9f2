"""What a schema gives to talk about, and random words for it."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from scanner.funql.tree import ALL, IT, Form, Literal, call
from scanner.funql.types import DATE, ENTITY, NUMBER
from scanner.grounding.names import Names
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text import wording
from scanner.text.english import plural
from scanner.text.numbers import UNITS
from scanner.text.tokens import name_key
from scanner.training.synthesis.links import Link, holders, links_of
from scanner.training.synthesis.thesaurus import with_more_words

T = TypeVar("T")
_NAMES_SAMPLED = 300
_COMMANDS = ("give me", "show me", "show", "list", "name")
_AGGREGATES = {
    "sum": (*wording.TOTAL, "sum of the"),
    "avg": wording.AVERAGE,
    "max": ("maximum", "highest"),
    "min": ("minimum", "lowest"),
}


class Unsayable(Exception):
    """The schema lacks what this kind of phrase needs."""


class Phrase(NamedTuple):
    text: str
    form: Form


class Vocabulary:
    def __init__(self, kb: KnowledgeBase, rng: random.Random) -> None:
        self.kb, self.schema, self.rng = kb, with_more_words(kb.schema), rng
        self.names, self._repeats = cache(self._names), cache(self._has_several)
        self.classes = [name for name, entry in self.schema.classes.items() if not entry.mediator]
        links = links_of(kb.language)
        self.links = {name: [link for link in links[name] if link.other in self.classes] for name in links}
        self.measures: dict[str, list[str]] = defaultdict(list)
        """The numeric attributes of each class."""
        self.dates: dict[str, list[str]] = defaultdict(list)
        self.attributes: dict[str, list[str]] = defaultdict(list)
        """Its other attributes."""
        self.values = cache(kb.texts)
        for name, entry in self.schema.properties.items():
            for subject, sorts in holders(kb.language, name):
                if sorts == NUMBER and entry.role == "value":
                    self.measures[subject].append(name)
                elif not sorts & ENTITY and entry.role != "label":
                    (self.dates if sorts == DATE else self.attributes)[subject].append(name)
        self.categories = {name: self._categories(name, links[name]) for name in self.classes}
        """The texts with few values that a class has, or that its rows in a link table have."""

    def properties(self, name: str) -> list[str]:
        """What can be asked of a member of a class."""
        relations = (link.name for link in self.links[name] if link.forward and not link.via)
        return [*self.measures[name], *self.dates[name], *self.attributes[name], *relations]

    def request(self, text: str, many: bool = False) -> str:
        """A noun phrase as something asked for."""
        be = "are" if many else "is"
        opening = self.pick(*[f"what {be}"] * 4, f"which {be}", "what's", "", "", *_COMMANDS)
        if self.chance(0.07):
            opening = self.pick("find", "get", "return", f"what {be} the name of", "list the names of")
        elif many and self.chance(0.1):
            opening = f"{self.pick('what are', 'give', 'return')} the names of"
        if text.startswith("the ") and self.chance(0.25 if opening else 0.7):
            text = text.removeprefix("the ")
        return f"{opening} {text}"

    def aggregate(self) -> tuple[str, str]:
        function = self.pick("sum", "sum", "avg", "avg", "max", "min")
        return function, self.usual(_AGGREGATES[function])

    def distinct(self) -> str:
        """What may stand before a plural and changes nothing, since answers are sets."""
        return self.pick("different ", "distinct ", "unique ") if self.chance(0.1) else ""

    def pick(self, *options: T) -> T:
        if not options:
            raise Unsayable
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
        if link.via and not (link.forward and entry.verbs):
            return self.pick("are in", "are from", "have") if link.forward else "have", ""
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
        if noun in (n for c in self.classes for n in self.schema.classes[c].nouns(c)) and not entry.verbs:
            return self.pick(("have", ""), ("have", ""), ("are", f"the {noun} of "))
        return "are", f"the {noun} of "

    def countable(self, name: str) -> tuple[str, str, Form, Link] | None:
        """What `it` can have several of: a verb, a plural noun, their count, and the link."""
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
                return "have", plural(self.property_noun(link.name)), count, link
            return verb, f"{self.pick('', '', 'other ')}{plural(self.noun(name))}", count, link
        verb, lead = self.verb(link)
        if lead and self.property_noun(link.name) not in self.schema.classes[name].nouns(name):
            return None
        return (
            verb if verb.startswith("are ") and not lead else "have",
            plural(self.noun(link.other)),
            count,
            link,
        )

    def small_number(self, number: int) -> str:
        return self.pick(str(number), UNITS[number])

    def _categories(self, name: str, links: Sequence[Link]) -> list[Link]:
        rows = [(link.other, (link,)) for link in links if link.other not in self.classes and not link.via]
        return [
            Link(attribute, "", True, via)
            for holder, via in [(name, ()), *rows]
            for attribute in self.attributes[holder]
            if self.schema.properties[attribute].categorical
        ]

    def _has_several(self, name: str, link: Link) -> bool:
        counts = call("per", call(name, ALL), call("count", link.from_(IT)))
        return self.kb.query(call("exists", call("greater", counts, Literal(1.0)))).answer == [True]

    def _names(self, name: str) -> list[Phrase]:
        """Some members of a class, each by its label and as the linker would give it."""
        labels = [] if self.schema.classes[name].nameless else self.kb.query(call(name, ALL)).answer
        names, sorts, found = Names(self.kb), self.kb.language.sorts[name], []
        for label in self.rng.sample(labels, min(len(labels), _NAMES_SAMPLED)):
            referents = names.referents(name_key(label))
            found += [
                Phrase(label, r.form) for r in referents if self.kb.language.type_of(r.form).values & sorts
            ][:1]
        return found
