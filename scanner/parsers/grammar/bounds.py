"""The rules that make a bound, such as "over 30" or "older than", of comparators and values."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.funql.tree import Literal
from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Gap, Phrase, Sense, Test

NOUN, CONDITION, BOUND, WORD = Category.NOUN, Category.CONDITION, Category.BOUND, Category.WORD
COMPARATOR, COMPARATIVE = Category.COMPARATOR, Category.COMPARATIVE
VALUES = (Category.NUMBER, Category.DATE, Category.TEXT)
SUBSTRING = ("contains", "starts_with", "ends_with")
OPPOSITE = {"greater": "less", "less": "greater", "at_least": "at_most", "at_most": "at_least"}

BOUNDS = Grammar()
rule = BOUNDS.rule


@rule(VALUES)
def value_alone(lexicon: Lexicon, value: Phrase) -> Iterator[Phrase]:
    if value.operator != "part":
        yield replace(value, category=BOUND, operator=value.operator or "bare")


@rule(COMPARATOR, VALUES, gap="the a of")
def compared_with_value(lexicon: Lexicon, comparator: Phrase, value: Phrase, gap: Gap) -> Iterator[Phrase]:
    operator, (test,) = comparator.operator, value.tests
    is_text = value.category is Category.TEXT
    if operator == "equal":
        yield Phrase(0, 0, BOUND, value.senses, tests=value.tests)
    elif is_text == (operator in SUBSTRING):
        operand = test.operands[
            -1 if operator in ("greater", "at_most") else 0
        ]  # After a period is after its end.
        yield Phrase(0, 0, BOUND, comparator.senses or value.senses, tests=(Test(operator, (operand,)),))


@rule(COMPARATOR, NOUN, gap="the")
def after_the_year(lexicon: Lexicon, comparator: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Over the age" waits for its "of 30"."""
    if (
        comparator.operator in OPPOSITE
        and (senses := [s for s in noun.senses if s.is_measure and not s.aggregates])
        and _is_bare(noun)
    ):
        yield replace(comparator, senses=tuple(senses))


@rule(COMPARATIVE, WORD)
def older_than(lexicon: Lexicon, adjective: Phrase, than: Phrase, gap: Gap) -> Iterator[Phrase]:
    if than.operator == "than" and adjective.operator != "more":
        senses = tuple(replace(sense, high=sense.high == adjective.high) for sense in adjective.senses)
        operator = "equal" if adjective.operator == "same" else "greater" if adjective.high else "less"
        yield Phrase(0, 0, COMPARATOR, senses, operator=operator)


@rule((COMPARATIVE, WORD), NOUN)
def greater_weight(lexicon: Lexicon, adjective: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """Also "more cities" and "the same genre", which wait for "than" or "as"."""
    if adjective.operator == "same":
        senses = _shared(lexicon, noun)
    elif adjective.category is COMPARATIVE and adjective.operator != "measured":
        senses = [
            replace(sense, high=adjective.high) for sense in measures(noun, adjective.operator == "more")
        ]
    else:
        return
    if senses and _is_bare(noun):
        yield Phrase(
            0,
            0,
            COMPARATIVE,
            tuple(senses),
            operator="same" if adjective.operator == "same" else "measured",
            high=adjective.high,
        )


@rule(WORD, (Category.NUMBER, Category.DATE, BOUND), gap="the")
def between_one(lexicon: Lexicon, word: Phrase, low: Phrase, gap: Gap) -> Iterator[Phrase]:
    if word.operator == "between" and (low.category is not BOUND or low.unit):
        yield Phrase(0, 0, WORD, operator="lower end", tests=low.tests)


@rule((Category.NUMBER, Category.DATE), WORD)
def one_to(lexicon: Lexicon, low: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    if word.operator == "range":
        yield Phrase(0, 0, WORD, operator="lower end", tests=low.tests)


@rule(WORD, (Category.NUMBER, Category.DATE), gap="and in the")
def and_another(lexicon: Lexicon, low: Phrase, high: Phrase, gap: Gap) -> Iterator[Phrase]:
    if low.operator == "lower end" and type(low.tests[0].operands[0]) is type(high.tests[0].operands[-1]):
        ends = [low.tests[0].operands[0], high.tests[0].operands[-1]]
        if isinstance(ends[0], Literal) and isinstance(ends[1], Literal):
            ends = [Literal(value) for value in sorted([float(ends[1].value), float(ends[0].value)])]
        yield Phrase(0, 0, BOUND, tests=(Test("between", tuple(ends)),))


@rule((BOUND, CONDITION), WORD)
def or_more(lexicon: Lexicon, bound: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    operator = {"or_more": "at_least", "or_less": "at_most"}.get(word.operator)
    if operator and bound.operator == "bare" and bound.category is BOUND and len(bound.tests) == 1:
        operand = bound.tests[0].operands[-1 if operator == "at_most" else 0]
        yield replace(bound, operator="", tests=(Test(operator, (operand,)),))
    elif operator and bound.operator == "counted":
        senses = (replace(s, tests=(Test(operator, s.tests[0].operands),)) for s in bound.senses)
        yield replace(bound, operator="", senses=tuple(senses))
    elif word.operator == "million" and bound.category is BOUND and all(map(numbers_of, bound.tests)):
        scaled = (tuple(Literal(number * 1e6) for number in numbers_of(test)) for test in bound.tests)
        tests = tuple(replace(test, operands=ends) for test, ends in zip(bound.tests, scaled, strict=True))
        yield from [replace(bound, tests=tests)] * (not bound.unit and max(numbers_of(tests[0])) < 1e10)
    elif word.operator == "times" and bound.category is BOUND and not bound.senses:
        yield replace(bound, operator="", senses=lexicon.measured(("@count",), True))


@rule(BOUND, Category.UNIT)
def with_unit(lexicon: Lexicon, bound: Phrase, unit: Phrase, gap: Gap) -> Iterator[Phrase]:
    if unit.unit and not bound.unit and all(map(numbers_of, bound.tests)):
        yield replace(bound, unit=unit.unit)


@rule(BOUND, BOUND, gap="versus in", cost="versus")
@rule(BOUND, BOUND, gap="or and comma in nor")
def several_values(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "In 2014 or 2015"; also "before 1945 and after 1955", which no one value meets."""
    joined = replace(first, tests=first.tests + second.tests, unit=first.unit or second.unit)
    if len(first.tests) > 1 or {s.step for s in second.senses} - {s.step for s in first.senses}:
        return
    if gap.cues & {"or", "nor", "versus"} or (gap.cues == {"comma"} and len(second.tests) > 1):
        yield replace(joined, every=second.every)
    elif "and" in gap.cues and _exclude_each_other(first.tests[0], second.tests[0]):
        yield replace(joined, every=True)


@rule(COMPARATOR, Category.AGGREGATOR, gap="the")
def above_average(lexicon: Lexicon, comparator: Phrase, aggregator: Phrase, gap: Gap) -> Iterator[Phrase]:
    is_time = comparator.literal_only and comparator.senses  # The "by" of "sorted by the average".
    if comparator.operator in OPPOSITE and not is_time and aggregator.operator in ("avg", "min", "max"):
        yield Phrase(
            0, 0, BOUND, comparator.senses, tests=(Test(comparator.operator, (), aggregator.operator),)
        )


@rule((BOUND, CONDITION), NOUN, gap="of in their the", cost="peers")
def average_of_their_group(lexicon: Lexicon, bound: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Above the average (salary) of their department"."""
    if "their" not in gap.cues or not _is_bare(noun):
        return
    for group in _shared(lexicon, noun):
        if bound.category is BOUND and bound.tests[0].rival and not bound.tests[0].peers:
            yield replace(bound, tests=(replace(bound.tests[0], peers=group.step),))
        elif senses := tuple(
            replace(s, tests=(replace(s.tests[0], peers=group.step),), features=s.features + group.features)
            for s in bound.senses
            if s.tests
            and s.tests[0].rival
            and s.sorts & group.sorts
            and not (s.aggregates or s.tests[0].peers)
        ):
            yield replace(bound, senses=senses)


@rule(COMPARATOR, NOUN, gap="their the")
def than_their_group(lexicon: Lexicon, comparator: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    if comparator.operator in OPPOSITE and gap.cues and _is_bare(noun):
        for group in _shared(lexicon, noun):
            if not (group.is_measure or group.is_guess):
                tests = (Test(comparator.operator, (), "avg", peers=group.step),)
                yield Phrase(0, 0, WORD, comparator.senses, operator="peers", tests=tests)


@rule(WORD, Category.AGGREGATOR, gap="possessive", cost="peers")
def groups_average(lexicon: Lexicon, word: Phrase, aggregator: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Above their department's average"."""
    if word.operator == "peers" and aggregator.operator == "avg":
        yield replace(word, category=BOUND, operator="")


@rule(COMPARATOR, Category.SUPERLATIVE, gap="the", cost="rival")
def above_lowest(lexicon: Lexicon, comparator: Phrase, extreme: Phrase, gap: Gap) -> Iterator[Phrase]:
    if comparator.operator in OPPOSITE and not comparator.senses:
        yield Phrase(0, 0, BOUND, tests=(Test(comparator.operator, (), "max" if extreme.high else "min"),))


@rule(COMPARATOR, cost="rival")
def than_others(lexicon: Lexicon, comparator: Phrase) -> Iterator[Phrase]:
    """What follows is parsed by the search, as a query of its own."""
    if comparator.operator not in SUBSTRING and not comparator.literal_only:
        yield Phrase(0, 0, BOUND, comparator.senses, tests=(Test(comparator.operator, (), ""),))


def measures(noun: Phrase, counts: bool) -> list[Sense]:
    """The senses in which a noun is a quantity. With `counts`, things that are not are counted."""
    senses = [
        replace(s, aggregates=()) if s.aggregates == ("amount",) else s
        for s in noun.senses
        if len(s.aggregates) < 2 and not s.outer
    ]
    counted = [
        replace(s, aggregates=("count",)) for s in senses if counts and not s.aggregates and not s.is_measure
    ]
    return [
        s
        for s in senses
        if s.is_measure and (s.aggregates or (s.step and s.step.entry.role != "key") or not counts)
    ] + counted


def numbers_of(test: Test) -> list[float]:
    return [
        form.value for form in test.operands if isinstance(form, Literal) and not isinstance(form.value, str)
    ]


def _shared(lexicon: Lexicon, noun: Phrase) -> list[Sense]:
    """The properties by which things may have what a noun names in common."""
    senses = [sense for sense in noun.senses if not sense.aggregates and sense.step]
    return senses + [
        Sense(step.source, step, sense.features)
        for sense in noun.senses
        if sense.name
        for step in lexicon.graph.relations
        if step.target & sense.sorts
    ]


def _is_bare(noun: Phrase) -> bool:
    return not (noun.owner or noun.modifiers)


def _exclude_each_other(first: Test, second: Test) -> bool:
    if first.operator == second.operator:
        return first.operator in ("equal", "between")
    if not (numbers_of(first) and numbers_of(second)) or {first.operator, second.operator} - OPPOSITE.keys():
        return False
    lower = {test.operator in ("greater", "at_least"): numbers_of(test)[0] for test in (first, second)}
    return len(lower) == 2 and lower[True] > lower[False]
