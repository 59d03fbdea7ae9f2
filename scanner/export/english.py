"""A form in plain English: the *reading* by which a user checks what was understood.

largest_one(population_1(city(country_2(countryid('Japan')))))
the city in Japan with the greatest population
"""

import re

from msgspec.structs import replace

from scanner.export import wording
from scanner.export.phrases import (
    Clause,
    Measure,
    Phrase,
    invariable,
    plural,
    possessed,
    third_person,
    verb_clause,
    whose,
)
from scanner.funql import types
from scanner.funql.language import Language
from scanner.funql.operators import DEFINITIONS, Operator
from scanner.funql.tree import ALL, IT, WILDCARD, Call, Form, Literal
from scanner.funql.types import Type
from scanner.text.numbers import plain_number

_PLAIN_NAME = re.compile(r"\w[\w .'’-]*(?<! )")
_OF_THE_ROW = re.compile(
    r"( of the \w+( \w+)?)? (in the group\b"
    r"|((whose \w+'s \w+ is|in|that \w+) it|(with|whose \w+( \w+)? is [io]n) that \w+( \w+)?)(?=$|\)))"
)
"""In a row for each category, "the products with that category" goes without saying."""
_PERCENTAGE = re.compile(r"^\(?(?:the )?([^()]*)\)? as a percentage of .*")
_KIND_NOUNS = {types.NUMBER: "number", types.DATE: "date", types.TEXT: "text", types.BOOLEAN: "truth value"}


def to_english(form: Form, language: Language) -> str:
    return _Reader(language).phrase(form).text()


def column_titles(form: Form, language: Language) -> list[str]:
    """A heading for each column of a form that makes a table."""
    while isinstance(form, Call) and form.name == "answer":
        form = form.args[0]
    assert isinstance(form, Call)
    operator = language.operator(form.name)
    _, cells = _Reader(language).arguments(form, operator)
    titles = [
        cell.noun if cell.fixed == "it" else re.sub("^(the|its) ", "", cell.text())
        for cell in cells[operator.binds :]
    ]
    short = [_PERCENTAGE.sub(r"\1 (%)", _OF_THE_ROW.sub("", title)) for title in titles]
    return short if len(set(short)) == len(set(titles)) else titles


class _Reader:
    def __init__(self, language: Language, it: Phrase | None = None) -> None:
        self.language, self.it = language, it
        self._read: dict[int, Phrase] = {}

    def phrase(self, form: Form) -> Phrase:
        if id(form) not in self._read:
            self._read[id(form)] = self._phrase(form)
        return self._read[id(form)]

    def _phrase(self, form: Form) -> Phrase:
        if isinstance(form, Literal) or self.language.is_leaf(form):
            return self.leaf(form)
        if form.name == "answer":
            return self.phrase(form.args[0])
        operator = self.language.operator(form.name)
        found, args = self.arguments(form, operator)
        if form.name in DEFINITIONS:
            return self.commonest(form, args[0])
        if form.name == "tally":
            return self.tally(form.args[0], args[0], found)
        if operator.bodies:
            return self.defined(operator, args[0], found)
        if type(operator.signature) is types.Step:
            return self.step(operator, args[0], form.args[0], found)
        if operator.subject:
            return self.narrowed(operator, args[0], found)
        return wording.WORDINGS[form.name](wording.Use(form, operator.reading, found), *args)

    def arguments(self, form: Call, operator: Operator) -> tuple[Type, list[Phrase]]:
        first = self.phrase(form.args[0])
        if len(form.args) == 1:
            return operator.signature.result((first.type,)), [first]
        reader = self
        if operator.binds:
            reader = _Reader(self.language, _name(Type(first.type.values), first.noun, "it"))
        readers = [reader] * (len(form.args) - 1)
        if form.name == "per_pair":
            group = Phrase(Type(first.type.values), first.noun, (wording.IN_THE_GROUP,))
            readers[2:] = [_Reader(self.language, group)] * len(readers[2:])
        args = [first, *map(_Reader.phrase, readers, form.args[1:])]
        return operator.signature.result([arg.type for arg in args]), args

    def noun(self, found: Type) -> str:
        name = self.language.class_of(found.values)
        return self.language.operator(name).reading if name else _KIND_NOUNS.get(found.values, "thing")

    def leaf(self, form: Form) -> Phrase:
        found = self.language.type_of(form)
        if isinstance(form, Literal):
            value = form.value
            text = wording.quoted(value) if isinstance(value, str) else f"{plain_number(float(value)):,}"
            return _name(found, self.noun(found), text)
        if form == IT and self.it is not None:
            return self.it
        if not form.args:
            return Phrase(found, "thing") if form == ALL else _name(found, self.noun(found), form.name)
        names = [part.value if isinstance(part, Literal) else part for part in form.args if part != WILDCARD]
        label, *rest = (name if isinstance(name, str) else str(name).removesuffix(".0") for name in names)
        if form.name in self.language.constructors:
            return self.entity(form.name, label, rest[0] if rest else None, found)
        text = label if form.name == "date" else f"the entity {wording.quoted(label)}"
        return _name(found, self.noun(found), text)

    def entity(self, constructor: str, label: str, qualifier: str | None, found: Type) -> Phrase:
        """A name alone, unless other things have it too."""
        language, noun = self.language, self.noun(found)
        meant = language.find(language.constructors[constructor], label, qualifier)
        text = label if meant and _PLAIN_NAME.fullmatch(label) and label != "it" else wording.quoted(label)
        if len(meant) > 1:
            text = f"the {len(meant)} {plural(noun)} named {text}"
        elif len(language.find(language.classes, label, None)) != 1 or not meant:
            text = f"the {noun} {text}"
        else:
            return _name(found, noun, text)
        return Phrase(found, noun, (), len(meant) > 1, f"{text} ({qualifier})" if qualifier else text, True)

    def verb(self, operator: Operator) -> str:
        entry = self.language.schema.properties.get(operator.subject)
        return entry.verbs[0] if entry and entry.verbs else ""

    def link(self, operator: Operator, backward: bool, other: Phrase) -> Clause:
        """The clause for things that a step reaches from `other`."""
        verb, noun = self.verb(operator), operator.reading
        if backward and verb:
            return verb_clause(verb, other.some() if other.bare else other.inner(), other.open)
        if backward and other.noun == noun and (clause := possessed(noun, other)):
            return clause
        if backward:
            return whose(noun, "is", other.some(), other.open)
        if verb:
            subject = other.some() if other.bare else other.closed()
            words = f"{subject} {verb if other.many and not other.bare else third_person(verb)}"
            return Clause(f"that {words}", f"that {words}", f"it is one that {words}")
        one = f"is the {noun} of"
        return Clause(f"that {one}", f"that are the {noun} of", f"it {one}", other.some(), other.open)

    def step(self, operator: Operator, source: Phrase, about: Form, found: Type) -> Phrase:
        noun = operator.reading
        if operator.inverse or (self.verb(operator) and source.name and noun != self.noun(found)):
            return Phrase(found, self.noun(found), (self.link(operator, operator.inverse, source),))
        measure = Measure(source, about, noun)
        if source.fixed == "it" or (source.name and source.fixed.startswith("its ")):
            owner = "its" if source.fixed == "it" else f"{source.fixed}'s"
            return Phrase(found, noun, (), False, f"{owner} {noun}", name=True, measure=measure)
        clause = Clause("of", "of", f"it is the {noun} of", source.inner(), source.open)
        relative = self.link(operator, False, source) if self.verb(operator) else None
        return Phrase(found, noun, (clause,), source.many, measure=measure, relative=relative)

    def narrowed(self, operator: Operator, things: Phrase, found: Type) -> Phrase:
        noun = operator.reading
        if found and found.values == things.type.values:
            return things
        if things.name and not things.many:
            return replace(
                things.where(Clause("", "", "it is", wording.with_article(noun))), type=found, noun=noun
            )
        if things.relative:
            return Phrase(found, noun, (things.relative,))
        if things.fixed or things.sealed or things.measure or not found:
            return Phrase(found, noun, (things.among(),))
        return Phrase(found, noun, things.clauses, things.many)

    def defined(self, operator: Operator, argument: Phrase, found: Type) -> Phrase:
        before, *after = re.split(r"\bX\b", operator.reading)
        words = argument.inner() if after == [""] else argument.closed()
        return Phrase(
            found, self.noun(found), fixed=f"{before}{words}{'those'.join(after)}" if after else before
        )

    def counted(self, form: Form) -> tuple[Operator, Phrase, Phrase] | None:
        """For a step under class filters and intersections: the step, what it starts from, and its ends."""
        if isinstance(form, Literal) or self.language.is_leaf(form):
            return None
        operator = self.language.operator(form.name)
        if type(operator.signature) is types.Step:
            found, (source,) = self.arguments(form, operator)
            noun = self.noun(found) if found.values & types.ENTITY else operator.reading
            return operator, source, Phrase(found, noun)
        of_class = operator.subject and not operator.bodies
        if not (of_class or form.name in ("intersection", "exclude")) or not (
            inner := self.counted(form.args[0])
        ):
            return None
        args = [inner[2], *map(self.phrase, form.args[1:])]
        found = operator.signature.result([arg.type for arg in args])
        if of_class:
            return *inner[:2], self.narrowed(operator, inner[2], found)
        return *inner[:2], wording.WORDINGS[form.name](wording.Use(form, operator.reading, found), *args)

    def tally(self, form: Form, values: Phrase, found: Type) -> Phrase:
        if counted := self.counted(form):
            operator, source, things = counted
            linked = source.where(
                self.link(operator, not operator.inverse, _name(things.type, things.noun, "it"))
            )
            return wording.each(
                found, Measure(things, Call("tally", (form,)), f"the number of {linked.counted()}", False)
            )
        things = Phrase(values.type, values.noun, (values.among(),))
        return wording.each(found, Measure(things, Call("tally", (form,)), "number of occurrences"))

    def commonest(self, form: Call, values: Phrase) -> Phrase:
        most = form.name == "most"
        if counted := self.counted(form.args[0]):
            operator, source, things = counted
            verb, noun, amount = self.verb(operator), operator.reading, f"the {form.name} {source.counted()}"
            if operator.inverse:
                clause = (
                    verb_clause(verb, amount, source.open)
                    if verb
                    else whose(plural(noun), "include", amount, True)
                )
                return things.best(clause)
            if verb and source.bare:
                return things.best(invariable(f"that {amount} {verb}"))
            if things.type.values & types.ENTITY or things.clauses:
                return things.best(
                    Clause(f"that is the {noun} of", f"that are the {noun} of", "", amount, source.open)
                )
        return Phrase(
            Type(values.type.values),
            values.noun,
            many=False,
            fixed=f"the {'most' if most else 'least'} common {values.counted(False)}",
        )


def _name(found: Type, noun: str, text: str) -> Phrase:
    return Phrase(found, noun, (), False, text, True)
