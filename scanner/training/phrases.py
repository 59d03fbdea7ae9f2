"""Random noun phrases about a knowledge base, each with its form. They are made from the schema alone.

The domain file's `words`, `verbs`, `high`, `low` and `units` vary the wording; a schema without them
gets plainer phrases. A form nests as its phrase does, so that the parser reads from the head outwards.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from scanner.funql.tree import ALL, IT, Call, Form, Literal, call
from scanner.funql.types import NUMBER, Step
from scanner.grounding.names import Names
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text import wording
from scanner.text.english import comparative, participle, plural, superlative, third_person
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


class Condition(NamedTuple):
    """Something said of the members of a class."""

    verb: str
    """For a plural subject: "border", "have"."""
    rest: str
    apply: Callable[[Form], Form]


class Things(NamedTuple):
    """Some members of a class: a noun with conditions, each already worded to follow it."""

    name: str
    noun: str
    tails: tuple[Condition, ...]
    form: Form


class Phrases:
    def __init__(self, kb: KnowledgeBase, rng: random.Random) -> None:
        self.kb, self.schema, self.rng = kb, kb.schema, rng
        self.names = cache(self._names)
        self.classes = [name for name in self.schema.classes if not self.schema.classes[name].nameless and self.names(name)]
        self.links: dict[str, list[Link]] = {name: [] for name in self.classes}
        self.measures: dict[str, list[str]] = {name: [] for name in self.classes}
        """The numeric attributes of each class."""
        self.attributes: dict[str, list[str]] = {name: [] for name in self.classes}
        self._values = cache(kb.texts)
        sorts = kb.language.sorts
        for name, entry in self.schema.properties.items():
            signature = kb.language.operator(f"{name}_1").signature
            assert isinstance(signature, Step)
            for source, target in signature.links:
                for subject in (c for c in self.classes if sorts[c] & source == sorts[c]):
                    if entry.kind != "entity" or target == NUMBER:
                        (self.measures if target == NUMBER and entry.role != "key" else self.attributes)[subject].append(name)
                    self.links[subject] += [Link(name, c, True) for c in self.classes if sorts[c] == target]
                for target_class in (c for c in self.classes if sorts[c] & target == sorts[c]):
                    self.links[target_class] += [Link(name, c, False) for c in self.classes if sorts[c] == source]

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def usual(self, options: Sequence[T]) -> T:
        """One of the options, the first most often."""
        return options[0] if self.chance(0.35) else self.rng.choice(options)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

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
        if self.chance(0.06) and (explicit := self.pick(f"the {noun} {text}", f"the {noun} of {text}", f"{text} {noun}")):
            return Phrase(explicit, form)
        return Phrase(self.pick(*[text] * 5, f"the {text}"), form)

    def one(self, name: str, depth: int) -> Phrase:
        """A phrase for one member of a class, nested at most `depth` deep."""
        if depth <= 0 or self.chance(0.55):
            return self.named(name)
        owners = [link for link in self.links[name] if not link.forward]
        if self.chance(0.35) and owners:
            link = self.pick(*owners)
            return self.property_of(link.name, self.one(link.other, depth - 1))
        if self.chance(0.15) and (condition := self.related(name, 0)):
            if self.chance(0.5) and condition.verb.startswith("are "):
                bearer = self.named(name)
                return Phrase(f"{bearer.text} {participle(condition.verb)} {condition.rest}", condition.apply(bearer.form))
            return Phrase(f"the {self.noun(name)} {self.tail(condition, False)}", condition.apply(call(name, ALL)))
        return self.extreme(self.things(name, depth - 1, self.pick(0, 1))) or self.named(name)

    def any(self, name: str, depth: int) -> Phrase:
        """A phrase for one member of a class or for several."""
        if depth <= 0 or self.chance(0.7):
            return self.one(name, depth)
        things = self.things(name, depth - 1, 1)
        article = self.pick("the ", "the ", "", "a ", "any ")
        return Phrase(article + self.words(things, article in ("the ", "")), things.form)

    def property_of(self, name: str, owner: Phrase, many: bool = False) -> Phrase:
        noun = self.property_noun(name)
        noun = plural(noun) if many and self.chance(0.6) else noun
        possessive = self.chance(0.2) and owner.text.count(" ") < 3
        text = f"{owner.text}'s {noun}" if possessive else f"the {noun} {self.pick(*['of'] * 8, 'in', 'for')} {owner.text}"
        return Phrase(text, call(f"{name}_1", owner.form))

    def things(self, name: str, depth: int, conditions: int) -> Things:
        things = Things(name, self.noun(name), (), call(name, ALL))
        for _ in range(conditions):
            simple = self.chance(0.6 if not things.tails and conditions == 1 else 0.8 if not things.tails else 0.2)
            if condition := (self.related if simple else self.condition)(name, depth):
                things = things._replace(tails=(*things.tails, condition), form=condition.apply(things.form))
        return things

    def words(self, things: Things, many: bool) -> str:
        tails = [self.tail(condition, many) for condition in things.tails]
        if len(tails) == 2 and self.chance(0.3):
            tails[1] = f"and {tails[1]}"
        if not tails and self.chance(0.1):
            tails = [self.pick("in the world", "overall", "on earth", "worldwide", "of all", "in total")]
        return " ".join([plural(things.noun) if many else things.noun, *tails])

    def said(self, condition: Condition, many: bool) -> str:
        """A condition as a predicate: "borders Peru"."""
        return f"{condition.verb if many else third_person(condition.verb)} {condition.rest}"

    def tail(self, condition: Condition, many: bool) -> str:
        """A condition as it follows a noun: "bordering Peru", "that borders Peru"."""
        verb, rest = condition.verb, condition.rest
        if verb == "have" and self.chance(0.7):
            return f"without {rest[3:]}" if rest.startswith("no ") and self.chance(0.5) else f"with {rest}"
        if verb == "are in" and self.chance(0.3):
            return f"{self.pick('of', 'located in', 'within', 'from', 'inside', 'situated in')} {rest}"
        if not verb.startswith("do ") and self.chance(0.85 if verb.startswith("are") else 0.35):
            return f"{participle(verb)} {rest}".strip()
        return f"{self.pick('that', 'that', 'which')} {self.said(condition, many)}"

    def verb(self, link: Link) -> tuple[str, str]:
        """A verb for the link, and any words between it and its object."""
        entry, noun = self.schema.properties[link.name], self.property_noun(link.name)
        if link.forward:
            container = noun in self.schema.classes[link.other].nouns(link.other)
            verbs = entry.verbs or (("are in", "are from", "belong to") if container else ())
            if verbs and self.chance(0.93):
                return self.usual(verbs), ""
            return "have", self.pick(f"the {noun} ", f"{noun} ", f"as {noun} ")
        if entry.verbs and any(subject == target for subject, target in entry.links):
            return "are", f"{self.pick(plural(noun), 'the ' + plural(noun), 'a ' + noun)} of "
        if entry.verbs and self.chance(0.7):
            used = [f"are {verb.removesuffix('e')}ed" for verb in entry.verbs if " " not in verb]
            return (f"{self.pick(*used)} {self.pick('in', 'by')}" if used else self.pick("have", "contain")), ""
        return "are", f"the {noun} of "

    def related(self, name: str, depth: int) -> Condition | None:
        if not self.links[name]:
            return None
        forward = [link for link in self.links[name] if link.forward]
        link = self.pick(*(forward if forward and self.chance(0.8) else self.links[name]))
        (verb, lead), other = self.verb(link), self.any(link.other, depth)
        if self.chance(0.08):
            other, second, both = self.named(link.other), self.named(link.other), self.chance(0.5)
            if both and link.other == name:
                text = f"{self.pick('both ', '')}{other.text} and {second.text}"
                return Condition(
                    verb, lead + text, lambda s: _and(_and(s, link.towards(other.form)), link.towards(second.form))
                )
            text = f"{self.pick('either ', '', '')}{other.text} {'and' if both and verb == 'are in' else 'or'} {second.text}"
            other = Phrase(text, call("union", other.form, second.form))
        return Condition(verb, lead + other.text, lambda things: _and(things, link.towards(other.form)))

    def condition(self, name: str, depth: int) -> Condition | None:
        kinds = (self.related, self._negated, self._compared, self._compared, self._rival, self._counted, self._valued)
        return next(filter(None, (self.pick(*kinds)(name, depth) for _ in range(3))), None)

    def extreme(self, things: Things, limit: int | None = None) -> Phrase | None:
        """ "The largest city in Peru"; with a `limit`, "the three largest cities in Peru"."""
        high = self.chance(0.6)
        if not (measured := self.ranking(things, high)):
            return None
        adjective, amount, measure = measured
        words, number = self.words(things, limit is not None or self.chance(0.05)), ""
        form = call("largest_one" if high else "smallest_one", measure)
        if limit is not None:
            number = f"{self.pick('top ', '', '') if high else ''}{self.small_number(limit)} "
            form = call("top" if high else "bottom", measure, Literal(float(limit)))
        if adjective and self.chance(0.7):
            return Phrase(f"the {number}{adjective} {words}", form)
        assert isinstance(measure, Call)
        if measure.name != "per" and self.chance(0.25):
            size = superlative(self.usual(wording.BIG if high else wording.SMALL))
            size = "" if number.startswith("top") and self.chance(0.6) else f"{size} "
            return Phrase(f"the {number}{size}{words} by {self.property_noun(measure.name[:-2])}", form)
        return Phrase(f"the {number}{words} {self.tail(amount, limit is not None)}", form)

    def ranking(self, things: Things, high: bool) -> tuple[str | None, Condition, Form] | None:
        """A way to rank things: as an adjective if there is one, as a condition, and as a keyed form."""
        most = "most" if high else self.pick("fewest", "least")
        if (self.chance(0.2) or not self.measures[things.name]) and (counted := self.countable(things.name)):
            verb, nouns, count = counted
            most = most if self.chance(0.75) else f"{self.usual(wording.GREATEST if high else wording.LEAST)} number of"
            return None, Condition(verb, f"the {most} {nouns}", _same), call("per", things.form, count)
        if not self.measures[things.name]:
            return None
        measure = self.pick(*self.measures[things.name])
        entry = self.schema.properties[measure]
        amount = f"{self.usual(wording.GREATEST if high else wording.LEAST)} {self.property_noun(measure)}"
        amount = f"{most} {self.usual(entry.units)}" if entry.units and self.chance(0.25) else amount
        adjectives = [superlative(adjective) for adjective in self.adjectives(things.name, measure, high)]
        adjectives += [f"most {word}" for word in (entry.high if high else entry.low)]
        adjectives += [f"least {word}" for word in (entry.low if high else entry.high)]
        adjective = self.usual(adjectives) if adjectives else None
        return adjective, Condition("have", f"the {amount}", _same), call(f"{measure}_1", things.form)

    def countable(self, name: str) -> tuple[str, str, Form] | None:
        """What a member of a class can have several of: a verb, a plural noun, and their count for `it`."""
        links = [link for link in self.links[name] if link.forward == (link.other == name)]
        if not links:
            return None
        link = self.pick(*links)
        count = call("count", link.from_(IT))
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
        return self.pick(str(number), "one two three four five six seven eight nine ten".split()[number - 1])

    def _negated(self, name: str, depth: int) -> Condition | None:
        if self.chance(0.2) and (counted := self.countable(name)):
            verb, nouns, count = counted
            assert isinstance(count, Call)
            verb, rest = self.pick((verb, f"no {nouns}"), (_negation(verb), f"any {nouns}"))
            return Condition(verb, rest, lambda things: call("equal", call("per", things, count), Literal(0.0)))
        if self.chance(0.15):
            other = self.named(name)
            return Condition("are", f"{self.usual(wording.EXCEPT)} {other.text}", lambda s: call("exclude", s, other.form))
        if not self.links[name]:
            return None
        link = self.pick(*self.links[name])
        (verb, lead), other = self.verb(link), self.any(link.other, depth)
        verb = self.pick("are outside", "are outside of") if verb == "are in" and self.chance(0.25) else _negation(verb)
        return Condition(verb, lead + other.text, lambda things: call("exclude", things, link.towards(other.form)))

    def _bounds(self, number: Callable[[], tuple[str, float]]) -> tuple[str, Callable[[Form], Form]]:
        (text, value), operator = number(), self.pick("between", "greater", *wording.COMPARISONS)
        if operator == "between":
            (text, value), (high_text, high) = sorted([(text, value), number()], key=lambda pair: pair[1])
            words = self.pick(*[f"between {text} and {high_text}"] * 3, f"from {text} to {high_text}")
            return words, lambda measure: call("between", measure, Literal(value), Literal(high))
        words = f"{self.usual(wording.COMPARISONS[operator])} {text}"
        if operator.startswith("at_") and self.chance(0.2):
            words = f"{text} or {'more' if operator == 'at_least' else self.pick('less', 'fewer')}"
        return words, lambda measure: call(operator, measure, Literal(value))

    def _compared(self, name: str, depth: int) -> Condition | None:
        if not self.measures[name]:
            return None
        measure = self.pick(*self.measures[name])
        noun, units = self.property_noun(measure), self.schema.properties[measure].units
        bounds, compare = self._bounds(lambda: (str(value := self.rng.randrange(11, 10**6)), float(value)))
        options = [f"{article}{noun} {of}{bounds}" for article in ("a ", "") for of in ("of ", "")]
        if units:
            options += [f"{bounds} {self.usual(units)}"] * 4 + [f"a {noun} of {bounds} {self.usual(units)}"]
        return Condition("have", self.pick(*options), lambda things: compare(call(f"{measure}_1", things)))

    def _rival(self, name: str, depth: int) -> Condition | None:
        if not self.measures[name]:
            return None
        measure, high = self.pick(*self.measures[name]), self.chance(0.6)
        units, more = self.schema.properties[measure].units, "more" if high else self.pick("fewer", "less")
        greater = self.pick("larger", "higher", "greater", "bigger") if high else self.pick("smaller", "lower")
        noun = self.property_noun(measure)
        options = [("have", f"a {greater} {noun}"), ("have", f"a {noun} {greater}")]
        options += [("have", f"{more} {self.usual(units)}")] * 2 if units else []
        options += [("are", comparative(adjective)) for adjective in self.adjectives(name, measure, high)]
        (verb, words), other, step = self.pick(*options), self.one(name, depth), f"{measure}_1"
        operator = "greater" if high else "less"
        return Condition(verb, f"{words} than {other.text}", lambda s: call(operator, call(step, s), call(step, other.form)))

    def _counted(self, name: str, depth: int) -> Condition | None:
        if not (counted := self.countable(name)):
            return None
        verb, nouns, count = counted
        bounds, compare = self._bounds(lambda: (self.small_number(value := self.rng.randint(1, 10)), float(value)))
        if self.chance(0.25):
            number = self.rng.randint(1, 10)
            text = f"{self.pick('exactly ', 'only ', '')}{self.small_number(number)} {nouns}"
            return Condition(verb, text, lambda s: call("equal", call("per", s, count), Literal(float(number))))
        return Condition(verb, f"{bounds} {nouns}", lambda things: compare(call("per", things, count)))

    def _valued(self, name: str, depth: int) -> Condition | None:
        options = [a for a in self.attributes[name] if self.schema.properties[a].categorical and self._values(a)]
        if not options:
            return None
        attribute = self.pick(*options)
        value, noun = self.rng.choice(self._values(attribute)), self.property_noun(attribute)
        verb, rest = self.pick(("have", f"{noun} {value}"), ("have", f"the {noun} {value}"), ("are", value))
        return Condition(verb, rest, lambda things: _and(things, call(f"{attribute}_2", Literal(value))))

    def _names(self, name: str) -> list[Phrase]:
        """Some members of a class, each by its label and as the linker would give it."""
        labels = self.kb.query(call(name, ALL)).answer
        names, sorts, found = Names(self.kb), self.kb.language.sorts[name], []
        for label in self.rng.sample(labels, min(len(labels), _NAMES_SAMPLED)):
            referents = names.referents(name_key(label))
            found += [Phrase(label, r.form) for r in referents if self.kb.language.type_of(r.form).values & sorts][:1]
        return found


def _same(form: Form) -> Form:
    return form


def _and(things: Form, others: Form) -> Form:
    """The things that are among `others`."""
    if isinstance(things, Call) and things.args == (ALL,):
        return call(things.name, others)
    return call("intersection", things, others)


def _negation(verb: str) -> str:
    return f"are not{verb[3:]}" if verb.partition(" ")[0] == "are" else f"do not {verb}"
