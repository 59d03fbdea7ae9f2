"""Random noun phrases, each with its form."""

from __future__ import annotations

from typing import NamedTuple

from scanner.funql.tree import ALL, Call, Form, Literal, call
from scanner.text import wording
from scanner.text.english import participle, plural, superlative, third_person
from scanner.training.synthesis import conditions
from scanner.training.synthesis.conditions import Condition
from scanner.training.synthesis.vocabulary import Phrase, Vocabulary


class Things(NamedTuple):
    """Some members of a class: a noun with conditions, each already worded to follow it."""

    name: str
    noun: str
    tails: tuple[Condition, ...]
    form: Form


class Phrases(Vocabulary):
    def one(self, name: str, depth: int) -> Phrase:
        """A phrase for one member of a class, nested at most `depth` deep."""
        if depth <= 0 or (self.chance(0.55) and self.names(name)):
            return self.named(name)
        owners = [link for link in self.links[name] if not link.forward and not link.via]
        if self.chance(0.35) and owners:
            link = self.pick(*owners)
            return self.property_of(link.name, self.one(link.other, depth - 1))
        if self.chance(0.15) and self.links[name] and (condition := conditions.related(self, name, 0)):
            if self.chance(0.5) and condition.verb.startswith("are "):
                bearer = self.named(name)
                return Phrase(
                    f"{bearer.text} {participle(condition.verb)} {condition.rest}",
                    condition.apply(bearer.form),
                )
            return Phrase(
                f"the {self.noun(name)} {self.tail(condition, False)}", condition.apply(call(name, ALL))
            )
        return self.extreme(self.things(name, depth - 1, self.pick(0, 1))) or self.named(name)

    def any(self, name: str, depth: int) -> Phrase:
        """A phrase for one member of a class or for several."""
        if depth <= 0 or self.chance(0.7):
            return self.one(name, depth)
        things = self.things(name, depth - 1, 1)
        article = self.pick("the ", "the ", "", "a ", "any ")
        return Phrase(article + self.words(things, article in ("the ", "")), things.form)

    def several(self, name: str, depth: int) -> Phrase:
        things, each = self.things(name, depth, self.pick(0, 1, 1, 1)), self.chance(0.15)
        return Phrase(
            ("each " if each else self.pick("the ", "", "all ")) + self.words(things, not each), things.form
        )

    def property_of(self, name: str, owner: Phrase, many: bool = False) -> Phrase:
        noun = self.property_noun(name)
        noun = plural(noun) if many and self.chance(0.6) else noun
        possessive = self.chance(0.2) and owner.text.count(" ") < 3
        text = (
            f"{owner.text}'s {noun}"
            if possessive
            else f"the {noun} {self.pick(*['of'] * 8, 'in', 'for')} {owner.text}"
        )
        return Phrase(text, call(f"{name}_1", owner.form))

    def things(self, name: str, depth: int, count: int) -> Things:
        things = Things(name, self.noun(name), (), call(name, ALL))
        for _ in range(count):
            simple = self.chance(0.6 if not things.tails and count == 1 else 0.8 if not things.tails else 0.2)
            if condition := (conditions.plain if simple else conditions.condition)(self, name, depth):
                things = things._replace(form=condition.apply(things.form))
                if (
                    condition.modifier
                    and " of " not in condition.modifier
                    and not things.tails
                    and self.chance(0.2)
                ):
                    things = things._replace(noun=f"{condition.modifier} {things.noun}")
                else:
                    things = things._replace(tails=(*things.tails, condition))
        return things

    def words(self, things: Things, many: bool) -> str:
        tails = [self.tail(condition, many) for condition in things.tails]
        if len(tails) == 2 and self.chance(0.3):
            tails[1] = f"{self.pick('and', 'and', 'but')} {tails[1]}"
        if not tails and self.chance(0.1):
            tails = [self.pick("in the world", "overall", "on earth", "worldwide", "of all", "in total")]
        return " ".join([plural(things.noun) if many else things.noun, *tails])

    def said(self, condition: Condition, many: bool) -> str:
        """A condition as a predicate: "borders Peru"."""
        return f"{condition.verb if many else third_person(condition.verb)} {condition.rest}"

    def tail(self, condition: Condition, many: bool) -> str:
        """A condition as it follows a noun: "bordering Peru", "that borders Peru"."""
        verb, rest = condition.verb, condition.rest
        if condition.clause and self.chance(0.25):
            return f"{self.pick('whose', 'whose', 'where the')} {condition.clause}"
        if verb == "have" and self.chance(0.7):
            return f"without {rest[3:]}" if rest.startswith("no ") and self.chance(0.5) else f"with {rest}"
        if verb == "are in" and self.chance(0.3):
            return f"{self.pick('of', 'located in', 'within', 'from', 'inside', 'situated in')} {rest}"
        if not verb.startswith("do ") and self.chance(0.85 if verb.startswith("are") else 0.35):
            return f"{participle(verb)} {rest}".strip()
        return f"{self.pick('that', 'that', 'which')} {self.said(condition, many)}"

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
            verb, nouns, count, _ = counted
            most = (
                most
                if self.chance(0.75)
                else f"{self.usual(wording.GREATEST if high else wording.LEAST)} number of"
            )
            return None, Condition(verb, f"the {most} {nouns}", _same), call("per", things.form, count)
        if self.dates[things.name] and (self.chance(0.25) or not self.measures[things.name]):
            date, when = (
                self.pick(*self.dates[things.name]),
                self.pick("latest", "most recent") if high else "earliest",
            )
            amount = f"the {when} {self.property_noun(date)}"
            return None, Condition("have", amount, _same), call(f"{date}_1", things.form)
        measure = self.pick(*self.measures[things.name])
        entry = self.schema.properties[measure]
        amount = f"{self.usual(wording.GREATEST if high else wording.LEAST)} {self.property_noun(measure)}"
        amount = f"{most} {self.usual(entry.units)}" if entry.units and self.chance(0.25) else amount
        adjectives = [superlative(adjective) for adjective in self.adjectives(things.name, measure, high)]
        adjectives += [f"most {word}" for word in (entry.high if high else entry.low)]
        adjectives += [f"least {word}" for word in (entry.low if high else entry.high)]
        adjective = self.usual(adjectives) if adjectives else None
        return adjective, Condition("have", f"the {amount}", _same), call(f"{measure}_1", things.form)


def _same(form: Form) -> Form:
    return form
