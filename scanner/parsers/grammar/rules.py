"""The rules for nouns, and the whole grammar.

They hold on any knowledge base. EUSP's *attribute constraint*, that a thing combines only with what
its class has, is kept by the senses that a rule lets through, and by the joins that the search can find.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.parsers.grammar.aggregates import AGGREGATES
from scanner.parsers.grammar.arithmetic import ARITHMETIC
from scanner.parsers.grammar.bounds import BOUNDS
from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.comparisons import COMPARISONS
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.naming import NAMING
from scanner.parsers.grammar.phrases import PERIODS, QUESTION_WORDS, Category, Gap, Phrase, Sense

NOUN, CONDITION, WORD = Category.NOUN, Category.CONDITION, Category.WORD
MAX_MODIFIERS = 4

_NOUNS = Grammar()
rule = _NOUNS.rule


@rule(CONDITION, NOUN, gap="limit distinct", cost="modifier")
def modified(lexicon: Lexicon, condition: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Asian country", "largest city", "4 cylinder cars"."""
    senses = tuple(sense for sense in noun.senses if not sense.aggregates)
    stands_before = not (
        condition.modifiers
        or condition.owner
        or condition.operator in ("subject", "order", "stated", "choice", "every")
    )
    own = noun.senses[0].step
    if condition.operator == "superlative" and own and any(sense.step is own for sense in condition.senses):
        return  # "The longest distance" is the greatest one, and not that of the longest duration.
    is_measured = condition.operator == "unstated" or (condition.senses[0].rank and not condition.operator)
    if is_measured and noun.senses[0].kind == "number" and own not in lexicon.times:
        return  # "The lowest exam score" is no score of whoever has the lowest exam.
    if any(test.rival is not None or sense.aggregates for sense in condition.senses for test in sense.tests):
        return
    if (
        senses
        and stands_before
        and len(noun.modifiers) < MAX_MODIFIERS
        and not noun.owner
        and noun.operator not in QUESTION_WORDS
    ):
        yield replace(noun, senses=senses, modifiers=(*noun.modifiers, condition))


@rule((NOUN, CONDITION), NOUN, gap="possessive", cost="compound")
def owned(lexicon: Lexicon, owner: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Peru's capital", "maker name"."""
    is_pronoun = not {owner.operator, noun.operator}.isdisjoint((*QUESTION_WORDS, "person"))
    if noun.owner or is_pronoun or (owner.operator == "label" and noun.operator != "label"):
        return
    things = [s for s in owner.senses if not s.aggregates and s.kind == "entity"]
    if things and (
        gap.cues
        or (
            owner.category is NOUN
            and not gap.parts
            and not noun.modifiers
            and not any(s.aggregates for s in noun.senses)
        )
    ):
        yield replace(noun, owner=owner)


@rule(NOUN, NOUN, gap="of their", cost="owner_after their")
def of_their_owner(lexicon: Lexicon, noun: Phrase, owner: Phrase, gap: Gap) -> Iterator[Phrase]:
    return iter(of_its_owner(lexicon, noun, owner, gap) if "their" in gap.cues else ())


@rule(NOUN, NOUN, gap="of the", cost="owner_after")
def of_its_owner(lexicon: Lexicon, noun: Phrase, owner: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "The names of their clubs", where the join is needed to place the names at all."""
    things = [
        s.step.target if s.step else s.sorts for s in owner.senses if s.kind == "entity" and not s.aggregates
    ]
    senses = tuple(
        s
        for s in noun.senses
        if (s.step or noun.operator == "label")
        and not s.aggregates
        and any(s.sorts & sorts for sorts in things)
    )
    if "of" in gap.cues and senses and not (noun.owner or noun.modifiers or owner.operator):
        yield replace(noun, senses=senses, owner=owner)


@rule(NOUN, NOUN, cost="vacuous_noun")
def one_class(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Car models" are the models, whether or not they have cars."""
    if first.modifiers or first.owner or second.modifiers or second.owner or first.senses[0].aggregates:
        return
    named = (s for s in second.senses if s.name and not s.aggregates and s.sorts & ~lexicon.graph.nameless)
    if senses := tuple(s for s in named if any(_are_close(lexicon, s, other) for other in first.senses)):
        yield replace(second, senses=senses)


@rule(NOUN, NOUN)
def role_and_class(lexicon: Lexicon, role: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Capital city" and "neighbouring states" are the far end of a relation."""
    classes = [
        sense.sorts for sense in noun.senses if sense.name and not sense.aggregates and not sense.is_guess
    ]
    senses = tuple(
        s
        for s in role.senses
        if s.step and not s.aggregates and any(s.step.target & sorts for sorts in classes)
    )
    if senses and not (noun.owner or noun.modifiers or role.owner or role.modifiers or role.operator):
        yield replace(role, senses=senses)


@rule(NOUN, NOUN, cost="vacuous_attribute")
def two_attributes(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Population density" is the density, which is defined in terms of other attributes."""
    numbers = [
        s.sorts
        for s in first.senses
        if s.kind == "number" and s.step and not s.aggregates and len(s.features) == 1
    ]
    exact = (s for s in second.senses if s.kind == "number" and not s.aggregates and len(s.features) == 1)
    senses = tuple(s for s in exact if s.sorts in numbers and s.step and s.step.entry.define)
    if senses and not (first.owner or first.modifiers or second.owner or second.modifiers):
        yield replace(second, senses=senses)


@rule(NOUN, NOUN, cost="computed")
def hire_year(lexicon: Lexicon, date: Phrase, period: Phrase, gap: Gap) -> Iterator[Phrase]:
    dates = {s.step: s.features for s in date.senses if s.kind == "date" and not s.aggregates}
    if period.operator in PERIODS and not (date.operator or date.owner or date.modifiers or period.parts):
        parts = ((s, s.step.operands[0]) for s in period.senses if s.step and s.step.operands)
        if senses := tuple(replace(s, features=dates[whole]) for s, whole in parts if whole in dates):
            yield replace(period, senses=senses)


@rule(NOUN, NOUN, gap="of the their", cost="computed")
def year_of_hire(lexicon: Lexicon, period: Phrase, date: Phrase, gap: Gap) -> Iterator[Phrase]:
    return iter(hire_year(lexicon, date, period, gap) if "of" in gap.cues else ())


@rule(Category.NUMBER, NOUN, cost="vacuous_kind")
def all_fifty(lexicon: Lexicon, number: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """A number says nothing if it is that of all the members."""
    if senses := tuple(s for s in noun.senses if s.name and lexicon.graph.size(s.sorts) == number.number):
        yield replace(noun, senses=senses, operator="whole")


@rule(WORD, NOUN, gap="of the have that their", cost="vacuous_noun")
def name_of(lexicon: Lexicon, word: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "The name of the region" and "kinds of government" are the attributes themselves."""
    if "of" in gap.cues:
        yield from noun_name(lexicon, noun, word, gap)


@rule(NOUN, WORD, cost="vacuous_noun")
def noun_name(lexicon: Lexicon, noun: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    senses: list[Sense] = []
    if word.operator == "label" or (word.operator == "code" and not gap.cues):
        senses = [s for s in noun.senses if s.kind == "text" and not s.aggregates]
    elif word.operator == "member" and not gap.cues:
        people = [person.sorts for person in lexicon.listed("people") if not person.step]
        senses = [s for s in noun.senses if s.name and s.sorts in people]
    elif word.operator == "kind":
        senses = [replace(s, features=(*s.features, "vacuous_kind")) for s in noun.senses if s.step]
    if senses:
        yield replace(noun, senses=tuple(senses))


def _are_close(lexicon: Lexicon, sense: Sense, other: Sense) -> bool:
    is_sure = other.name and {name for name in other.features if ":" not in name} <= {
        "synonym",
        "vector_near",
    }
    paths = lexicon.graph.paths(sense.sorts, other.sorts) if is_sure and not sense.sorts & other.sorts else []
    return any(len(path) <= 2 for path in paths)


GRAMMAR = NAMING | _NOUNS | AGGREGATES | ARITHMETIC | BOUNDS | COMPARISONS
