"""The lexicon that a schema induces: its labels, and the senses of adjectives and question words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from scanner.funql.operators import DEFINITIONS
from scanner.funql.tree import ALL, Call, Literal, call
from scanner.kb.tabular.vocabulary import abbreviates
from scanner.parsers.grammar.attributes import Attributes
from scanner.parsers.grammar.joins import Graph, Step
from scanner.parsers.grammar.morphology import is_participle
from scanner.parsers.grammar.phrases import Category, Sense, Test
from scanner.parsers.grammar.weights import Features
from scanner.parsers.grammar.wording import degrees_of, lemma
from scanner.text.tokens import name_key

_MISSING = (Test("missing"),)
_AUXILIARIES = ("is", "are", "was", "were", "has", "have")


class Label(Struct, frozen=True, eq=False):
    """One way of calling a class, property or definition."""

    text: str
    words: tuple[str, ...]
    """Its lemmas."""
    category: Category
    sense: Sense
    implied: frozenset[str] = frozenset()
    """Words that go without saying: the "city" of a city's "city population"."""


class Lexicon(Attributes):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.labels: list[Label] = []
        self.by_word: dict[str, list[Label]] = defaultdict(list)
        """Labels by each of their lemmas, and by all of them together."""
        self.spellings: dict[str, str] = {}
        """The words of the labels, each with its lemma."""
        self.in_compounds: set[str] = set()
        self.adjectives: dict[str, list[tuple[int, bool, Sense]]] = defaultdict(list)
        """The schema's own adjectives: the degree, whether it is the high end, and the measure."""
        self.measured = cache(self._measured)
        self.listed = cache(self._listed)
        for name, entry in self.schema.classes.items():
            for noun in entry.nouns(name):
                self.add_class(noun, name)
        for noun, features in dict.fromkeys(self.row_nouns()) if len(graph.sorts) == 1 else ():
            self.add_class(noun, self.things[0].name, features)
        for step in (*graph.attributes, *graph.relations):
            self._add_property(step)
        for name, definition in self.schema.definitions.items():
            for noun in definition.nouns(name) if name not in DEFINITIONS else ():
                if noun not in self.wording.cues:
                    self.add_definition(noun, name)

    def add_class(self, noun: str, name: str, features: Features = ()) -> None:
        sorts = self.graph.sorts[name]
        self._add(noun, Category.NOUN, Sense(sorts, None, features, name))
        own = [step for step in self.measures if step.source & sorts]
        linked = any(step.source & sorts for step in self.graph.relations)
        if self.schema.classes[name].mediator and len(own) == 1 and not linked:
            # A node that only holds a number, as a price holds its amount, is spoken of as that number.
            self._add(noun, Category.NOUN, Sense(sorts, own[0], features))

    def add_definition(self, noun: str, name: str, features: Features = ()) -> None:
        language = self.graph.kb.language
        fitting = [
            c
            for c, sorts in self.graph.sorts.items()
            if language.type_of(call(name, call(c, ALL))).values & sorts
        ]
        if fitting:
            self._add(
                noun,
                Category.CONDITION,
                Sense(language.sorts_of(fitting), None, features, tests=(Test(name),)),
            )

    def add_noun(self, noun: str, step: Step, features: Features = ()) -> None:
        """Another name for a property."""
        *before, last = name_key(noun).split(" ")
        if step.kind == "boolean":
            self._add_flag(noun, step, features)
        elif yes := self._yes_of(step):
            self._add(noun, Category.CONDITION, Sense(step.source, step, features, tests=(Test("is", yes),)))
            self._add(noun, Category.NOUN, Sense(step.source, step, (*features, "flag_as_noun")))
        elif not step.target:
            is_foreign = step.entry.role == "key" and not self.graph.is_single(step.back)
            self._add(
                noun, Category.NOUN, Sense(step.source, step, features + ("key_attribute",) * is_foreign)
            )
            for word in filter(is_participle, [*before, last]):  # "Unassigned", if "assigned to" is blank.
                self._add(f"un{word}", Category.CONDITION, Sense(step.source, step, features, tests=_MISSING))
        elif before and last == "of":
            self._add_role(" ".join(before), step.back, features)
        elif before and last in self.wording.lists["prepositions"]:
            self._add(noun, Category.VERB, Sense(step.source, step, features))
        else:
            self._add_role(noun, step, features)

    def _add_flag(self, noun: str, step: Step, features: Features) -> None:
        """ "Insured" says that it is true, and "uninsured" that it is false."""
        *before, last = name_key(noun).split(" ")
        opposites = [
            f"{other} {last}" for word in before[-1:] for other in self.wording.opposites.get(word, ())
        ]
        if not opposites:
            opposites = [prefix + last for prefix in sorted(self.wording.lists["negating_prefixes"])]
        for value, texts in (
            ("true", [noun]),
            ("false", [*opposites, *self.wording.opposites.get(last, ())]),
        ):
            for text in texts:
                self._add(
                    text,
                    Category.CONDITION,
                    Sense(step.source, step, features, tests=(Test("is", (Call(value),)),)),
                )
        self._add(noun, Category.NOUN, Sense(step.source, step, (*features, "flag_as_noun")))

    def _yes_of(self, step: Step) -> tuple[Literal, ...]:
        """A sheet's column of "yes", "no" and "maybe" is spoken of as a flag is."""
        is_kind = len(self.graph.sorts) == 1 and step.kind == "text" and step.entry.categorical
        texts = {text.lower(): text for text in self.graph.kb.texts(step.name)} if is_kind else {}
        return (Literal(texts["yes"]),) if "yes" in texts and "no" in texts else ()

    def _add_role(self, noun: str, step: Step, features: Features) -> None:
        """A relation that is merely named after the class that it leads to adds nothing to that class."""
        key = lemma(name_key(noun))
        same = [
            label.sense.sorts
            for label in self.by_word.get(key, ())
            if label.sense.name and label.words == tuple(key.split())
        ]
        if not any(sorts & step.target for sorts in same) or {"join_role", "join_self"} & set(step.features):
            self._add(noun, Category.NOUN, Sense(step.source, step, features))

    def _add_property(self, step: Step) -> None:
        entry, sense = step.entry, Sense(step.source, step)
        nouns = entry.nouns(step.name)
        for noun in dict.fromkeys([*nouns, *map(self._spelled_out, nouns)]):
            self.add_noun(noun, step)
        for verb in entry.verbs:
            if step.target and not verb.endswith(" of"):
                self._add(verb, Category.VERB, sense)
            elif not step.target:
                self._add(verb, Category.NOUN, replace(sense, features=("inflected",)))
        for unit in entry.units:
            if lemma(name_key(unit)) not in self.wording.units:
                self._add(unit, Category.NOUN, replace(sense, features=("unit_word",)))
        for high, adjectives in ((True, entry.high), (False, entry.low)):
            for degree, form in (pair for word in adjectives for pair in degrees_of(name_key(word))):
                self.adjectives[form].append((degree, high, replace(sense, high=high)))

    def _add(self, text: str, category: Category, sense: Sense) -> None:
        tokens = name_key(text).split()
        while len(tokens) > 1 and tokens[0] in _AUXILIARIES:
            del tokens[0]
        if not tokens or (category is Category.VERB and " ".join(tokens) in self.wording.cues):
            return
        if sense.name and self.wording.lists["prepositions"].issuperset(tokens):
            return
        implied = self.nouns_of(sense.sorts | sense.step.target) if sense.step else frozenset()
        words = tuple(
            next(
                (noun for noun in sorted(implied) if len(tokens) > 1 and abbreviates(token, noun)),
                lemma(token),
            )
            for token in tokens
        )
        label = Label(" ".join(tokens), words, category, sense, implied)
        self.labels.append(label)
        self.in_compounds.update(words if len(words) > 1 else ())
        self.spellings.update(zip(tokens, words, strict=True))
        for key in dict.fromkeys([*words, " ".join(words)]):
            self.by_word[key].append(label)

    def called(self, noun: str) -> Iterator[tuple[Label, Features]]:
        """The nouns of the schema that have this word, with a cost if they say more than it does."""
        for label in self.by_word.get(lemma(name_key(noun)), ()):
            if label.category is Category.NOUN:
                rest = set(label.words) - label.implied - self.wording.lists["generic"] - {lemma(noun)}
                yield label, ("missing_generic",) * bool(rest)

    def _measured(self, nouns: tuple[str, ...], high: bool) -> tuple[Sense, ...]:
        """The senses of an adjective or unit, given the nouns that it may measure."""
        found = [(noun, sense) for noun in nouns for sense in self._measures_called(noun.removeprefix("-"))]
        for step in self.measures:  # A column of "sq ft" is an area, whatever it is called.
            if (unit := self.unit_of(step)) and unit.nouns[0] in nouns and step not in self.times:
                found.append(("", Sense(step.source, step, ("unit_word",))))
        senses: dict[tuple[int, Step | None], Sense] = {}
        for noun, sense in sorted(found, key=lambda pair: pair[0] == "@amount"):
            earlier = {s.features.count("later_noun") for s in senses.values() if s.sorts & sense.sorts}
            features = sense.features + ("later_noun",) * min(len(earlier), 2) * 3
            made = replace(sense, features=features, high=high != noun.startswith("-"))
            senses.setdefault((sense.sorts, sense.step), made)
        return tuple(senses.values())

    def _measures_called(self, noun: str) -> Iterable[Sense]:
        if noun == "@time":
            return [Sense(step.source, step) for step in self.times]
        if noun == "@amount":
            amounts = (step for thing in self.things for step in self.measures_of(thing.sorts, "additive"))
            return [Sense(step.source, step) for step in dict.fromkeys(amounts)]
        if noun == "@count":
            return [Sense(thing.sorts, aggregates=("count",)) for thing in self.things]
        if noun == "@size":
            sized = ((self.graph.sorts[name], entry.size) for name, entry in self.schema.classes.items())
            return [
                Sense(sorts, s)
                for sorts, size in sized
                for s in self.measures
                if s.name == size and s.source & sorts
            ]
        found = [
            (label.sense, cost) for label, cost in self.called(noun) if label.sense.step in self.measures
        ]
        return [Sense(sense.sorts, sense.step, features) for sense, features in found]

    def nameable(self, word: str) -> tuple[Sense, ...]:
        """The classes whose "name" is their label, since they have no attribute called so."""
        own = [
            label.sense.sorts
            for label in self.by_word.get(lemma(word), ())
            if lemma(label.text) == lemma(word)
        ]
        labels = (step.name for step in self.graph.attributes if step.entry.role == "label")
        is_coded = len(self.things) == 1 and all(
            str(text)[-1:].isdigit() for name in labels for text in self.graph.kb.texts(name)[:3]
        )
        if is_coded and not own and (people := tuple(s for s in self.listed("people") if s.step)):
            return people  # Rows that go by a code have no name, but the people in them do.
        return tuple(
            Sense(thing.sorts, features=("label_word",))
            for thing in self.things
            if not (
                self.schema.classes[thing.name].nameless or any(not thing.sorts & ~sorts for sorts in own)
            )
        )

    def _listed(self, kind: str) -> tuple[Sense, ...]:
        """The classes and properties that are named by a word of a list, such as "people" or "places"."""
        words = self.wording.lists[kind]
        senses = [
            label.sense
            for label in self.labels
            if label.category is Category.NOUN and label.words[-1] in words and not label.sense.is_measure
        ]
        if kind == "people":
            senses += [Sense(label.sense.sorts) for label in self.by_word.get(lemma("first name"), ())]
            agents = (label for label in self.labels if label.words[-1] in ("by", "to"))  # "Paid by".
            senses += [label.sense for label in agents if label.sense.kind == "text"]
        return tuple(replace(sense, name="") for sense in dict.fromkeys(senses))
