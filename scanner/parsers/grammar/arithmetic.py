"""The rules for figures made of two attributes of one thing: "price times quantity", "cost over budget"."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.funql.tree import Literal
from scanner.parsers.grammar.bounds import OPPOSITE
from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import SIGNS, Category, Gap, Phrase, Sense, Test

NOUN, WORD = Category.NOUN, Category.WORD
_PREFIXES = ("subtract", "divide", "days_between")

ARITHMETIC = Grammar()
rule = ARITHMETIC.rule


@rule(NOUN, NOUN, gap=f"{' '.join(SIGNS)} each the their", cost="computed")
def with_sign(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """Also "cost per hour", where what follows "per" is an amount and no way to group."""
    divisors = _stored(second)
    if "per" in gap.features:
        operators = ["divide"]
        divisors = [
            s for s in divisors if s.step and (lexicon.is_additive(s.step) or lexicon.unit_of(s.step))
        ]
    else:
        operators = [sign for sign in SIGNS if sign in gap.cues and "each" not in gap.cues]
    for operator in operators:
        if senses := _computed(lexicon, operator, _stored(first), divisors):
            yield Phrase(0, 0, NOUN, senses)


@rule(NOUN, NOUN, gap="each a they verb do")
def rent_per_month(lexicon: Lexicon, rate: Phrase, period: Phrase, gap: Gap) -> Iterator[Phrase]:
    """A "monthly rent" is one per month already."""
    operators = lexicon.wording.operators
    senses = tuple(
        sense
        for sense in rate.senses
        if sense.step
        and any(f"each {period.operator}" in operators.get(word, ()) for word in lexicon.words_of(sense.step))
    )
    if senses and gap.cues & {"each", "a"}:
        yield replace(rate, senses=senses)


@rule(WORD, NOUN, gap="the their")
def difference_between(lexicon: Lexicon, word: Phrase, first: Phrase, gap: Gap) -> Iterator[Phrase]:
    if word.operator in _PREFIXES and not word.senses and (senses := _stored(first)):
        yield replace(word, senses=tuple(senses))


@rule(WORD, NOUN, gap="and in versus the their", cost="computed")
def and_the_other(lexicon: Lexicon, word: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    is_open = word.operator in _PREFIXES and gap.cues - {"the", "their"}
    if is_open and (senses := _computed(lexicon, word.operator, list(word.senses), _stored(second))):
        unsigned = ("unsigned",) * (word.operator == "subtract")
        yield Phrase(0, 0, NOUN, tuple(replace(s, features=s.features + unsigned) for s in senses))


@rule(Category.COMPARATOR, NOUN, gap="the their")
def than_its_own(lexicon: Lexicon, comparator: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    if comparator.operator in OPPOSITE and (senses := _stored(noun)):
        tests = (Test(comparator.operator, (Literal(0.0),)),)
        yield Phrase(0, 0, WORD, tuple(senses), operator="own", tests=tests)


@rule(NOUN, WORD, gap="be that", cost="own_rival")
def exceeds_its_own(lexicon: Lexicon, noun: Phrase, bound: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Shipped after the due date" is a bound on their difference."""
    if bound.operator == "own":
        own, others = _stored(noun), list(bound.senses)
        senses = _computed(lexicon, "subtract", own, others) + _computed(lexicon, "days_between", others, own)
        if senses:
            yield Phrase(0, 0, Category.CONDITION, tuple(replace(s, tests=bound.tests) for s in senses))


def _stored(noun: Phrase) -> list[Sense]:
    if noun.owner or noun.modifiers or noun.operator:
        return []
    return [s for s in noun.senses if s.is_measure and not s.aggregates and s.step and not s.step.operands]


def _computed(
    lexicon: Lexicon, operator: str, firsts: list[Sense], seconds: list[Sense]
) -> tuple[Sense, ...]:
    kind = "date" if operator == "days_between" else "number"
    return tuple(
        Sense(
            one.sorts & other.sorts,
            lexicon.graph.computed(operator, one.step, other.step),
            one.features + other.features,
        )
        for one in firsts
        for other in seconds
        if one.sorts & other.sorts and one.step is not other.step and one.kind == other.kind == kind
    )
