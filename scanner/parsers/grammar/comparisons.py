"""The rules that make conditions of numbers, dates and text.

EUSP's *value constraint* holds throughout: an attribute combines only with a value of its own kind.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scanner.funql.tree import Call, Literal
from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.joins import Step
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Gap, Phrase, Sense, Test

NOUN, CONDITION, BOUND, WORD = Category.NOUN, Category.CONDITION, Category.BOUND, Category.WORD
COMPARATOR, COMPARATIVE = Category.COMPARATOR, Category.COMPARATIVE
VALUES = (Category.NUMBER, Category.DATE, Category.TEXT)
SUBSTRING = ("contains", "starts_with", "ends_with")
OPPOSITE = {"greater": "less", "less": "greater", "at_least": "at_most", "at_most": "at_least"}

COMPARISONS = Grammar()
rule = COMPARISONS.rule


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
        senses = [sense for sense in noun.senses if not sense.aggregates and sense.step]
        senses += [
            Sense(step.source, step, sense.features)
            for sense in noun.senses
            if sense.name
            for step in lexicon.graph.relations
            if step.target & sense.sorts
        ]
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


@rule(WORD, (Category.NUMBER, Category.DATE), gap="and in")
def and_another(lexicon: Lexicon, low: Phrase, high: Phrase, gap: Gap) -> Iterator[Phrase]:
    if low.operator == "lower end" and type(low.tests[0].operands[0]) is type(high.tests[0].operands[-1]):
        ends = [low.tests[0].operands[0], high.tests[0].operands[-1]]
        if isinstance(ends[0], Literal) and isinstance(ends[1], Literal):
            ends = [
                Literal(value)
                for value in sorted(
                    [
                        abs(float(ends[1].value)) if not gap.parts else float(ends[1].value),
                        float(ends[0].value),
                    ]
                )
            ]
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
    elif word.operator == "times" and bound.category is BOUND and not bound.senses:
        yield replace(bound, operator="", senses=lexicon.measured(("@count",), True))


@rule(BOUND, Category.UNIT)
def with_unit(lexicon: Lexicon, bound: Phrase, unit: Phrase, gap: Gap) -> Iterator[Phrase]:
    if unit.unit and not bound.unit and all(map(_numbers, bound.tests)):
        yield replace(bound, unit=unit.unit)


@rule(BOUND, BOUND, gap="or and comma in nor")
def several_values(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "In 2014 or 2015"; also "before 1945 and after 1955", which no one value meets."""
    joined = replace(first, tests=first.tests + second.tests, unit=first.unit or second.unit)
    if len(first.tests) > 1 or {s.step for s in second.senses} - {s.step for s in first.senses}:
        return
    if gap.cues & {"or", "nor"} or (gap.cues == {"comma"} and len(second.tests) > 1):
        yield replace(joined, every=second.every)
    elif "and" in gap.cues and _exclude_each_other(first.tests[0], second.tests[0]):
        yield replace(joined, every=True)


@rule(COMPARATOR, Category.AGGREGATOR, gap="the")
def above_average(lexicon: Lexicon, comparator: Phrase, aggregator: Phrase, gap: Gap) -> Iterator[Phrase]:
    if comparator.operator in OPPOSITE and aggregator.operator in ("avg", "min", "max"):
        yield Phrase(
            0, 0, BOUND, comparator.senses, tests=(Test(comparator.operator, (), aggregator.operator),)
        )


@rule(COMPARATOR, Category.SUPERLATIVE, gap="the", cost="rival")
def above_lowest(lexicon: Lexicon, comparator: Phrase, extreme: Phrase, gap: Gap) -> Iterator[Phrase]:
    if comparator.operator in OPPOSITE and not comparator.senses:
        yield Phrase(0, 0, BOUND, tests=(Test(comparator.operator, (), "max" if extreme.high else "min"),))


@rule(COMPARATOR, cost="rival")
def than_others(lexicon: Lexicon, comparator: Phrase) -> Iterator[Phrase]:
    """What follows is parsed by the search, as a query of its own."""
    if (comparator.operator in OPPOSITE and not comparator.literal_only) or (
        comparator.operator == "equal" and comparator.senses
    ):
        yield Phrase(0, 0, BOUND, comparator.senses, tests=(Test(comparator.operator, (), ""),))


@rule(NOUN, BOUND, gap="be of that wh in the a have named do both")
def attribute_and_bound(lexicon: Lexicon, noun: Phrase, bound: Phrase, gap: Gap) -> Iterator[Phrase]:
    senses = [sense for sense in noun.senses if sense.step or sense.aggregates or noun.operator == "label"]
    if bound.operator == "bare" and not gap.cues - {"named"}:
        senses += [
            replace(key, features=s.features)
            for s in noun.senses
            if s.name
            for key in lexicon.keys_of(s.sorts)
        ]
    if "named" in gap.cues or bound.operator in ("quoted", "unknown"):
        senses += [sense for sense in noun.senses if sense.name and "named" in gap.cues]
    if gap.cues & {"in", "have"} and bound.tests[0].operator not in SUBSTRING:
        senses = [sense for sense in senses if sense.step in lexicon.times]
    if noun.operator not in ("where", "when", "person"):
        if not ("the" in gap.cues and bound.operator == "bare" and bound.number < 1000):
            yield from (replace(made, operator="stated") for made in _condition(lexicon, noun, senses, bound))


@rule(BOUND, NOUN, gap="in of the their distinct be a other")
def bound_and_noun(lexicon: Lexicon, bound: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "More than 4 cylinders", "at least 3 makers", and "'Love' in its title"."""
    if _is_text(bound.tests[0]):
        if "in" in gap.cues and bound.tests[0].operator == "equal":
            bound = replace(
                bound, operator="", tests=tuple(replace(test, operator="contains") for test in bound.tests)
            )
        if gap.cues & {"in", "be"}:
            yield from _condition(lexicon, noun, [s for s in noun.senses if not s.name], bound)
    elif not any(sense.step for sense in bound.senses) or bound.tests[0].rival is not None:
        counts = (
            not bound.unit
            and gap.cues <= {"distinct", "of", "the", "other"}
            and all(map(_is_whole, bound.tests))
        )
        senses = measures(noun, counts)
        if bound.operator == "bare":
            senses = [s for s in senses if not (s.aggregates and bound.number > 1000)]
        for made in _condition(lexicon, noun, senses, replace(bound, senses=())):
            yield replace(made, operator="counted" if bound.operator == "bare" else "")


@rule(BOUND)
def bound_alone(lexicon: Lexicon, bound: Phrase) -> Iterator[Phrase]:
    """The attribute is that of the adjective or the unit, or any whose values are of that size."""
    test = bound.tests[0]
    if _is_text(test):
        senses = [Sense(thing.sorts, features=("unstated_time",)) for thing in lexicon.things]
        if test.operator == "equal":
            return
    else:
        senses = [
            s for s in bound.senses if not bound.unit or s.step is None or _takes(lexicon, s.step, bound)
        ]
        if bound.unit:
            own = [
                Sense(s.source, s)
                for s in lexicon.measures
                if (unit := lexicon.unit_of(s)) and unit.dimension == bound.unit.dimension
            ]
            senses = senses or [*own, *lexicon.measured(bound.unit.nouns, True)]
        elif not senses or not all(_fits(lexicon, s.step, test) for s in senses if s.step):
            senses += [
                Sense(
                    step.source,
                    step,
                    (
                        "unstated_time"
                        if step in lexicon.times and test.operator not in ("greater", "less")
                        else "unstated_attribute",
                    ),
                )
                for step in lexicon.measures
                if _fits(lexicon, step, test) and all(step is not sense.step for sense in senses)
            ]
        senses = [
            s
            if s.step is None or bound.unit or _fits(lexicon, s.step, test)
            else replace(s, features=(*s.features, "out_of_range"))
            for s in senses
        ]
    for made in _condition(lexicon, Phrase(0, 0, NOUN), senses, bound):
        yield replace(
            made,
            operator="unstated"
            if not any(s.step for s in bound.senses) or bound.senses is lexicon.measured(("@time",), True)
            else "",
        )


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
        if s.is_measure and (s.aggregates or s.step and s.step.entry.role != "key" or not counts)
    ] + counted


def _condition(lexicon: Lexicon, noun: Phrase, senses: Sequence[Sense], bound: Phrase) -> Iterator[Phrase]:
    made = []
    for sense in senses:
        sense = replace(sense, aggregates=()) if sense.aggregates == ("amount",) else sense
        high = next((other.high for other in bound.senses if other.step is sense.step), True)
        tests = [_test(lexicon, sense, test, bound, high) for test in bound.tests]
        if all(tests) and len(sense.aggregates) < 2 and not sense.outer:
            extra = (
                ("unknown_text",)
                if bound.operator == "unknown"
                else ("bare_number",) * (bound.operator == "quoted")
            )
            sense = replace(sense, tests=tuple(filter(None, tests)), features=sense.features + extra)
            made += (
                [replace(sense, every=True), replace(sense, features=(*sense.features, "and_as_or"))]
                if bound.every
                else [sense]
            )
    if made:
        yield replace(noun, category=CONDITION, senses=tuple(made), operator="")


def _test(lexicon: Lexicon, sense: Sense, test: Test, bound: Phrase, high: bool) -> Test | None:
    """The test as it applies to this attribute; None if the value is of another kind."""
    operator = test.operator if high else OPPOSITE.get(test.operator, test.operator)
    if test.rival is not None:
        rival = test.rival if high else {"min": "max", "max": "min"}.get(test.rival, test.rival)
        return Test(operator, (), rival) if sense.is_measure or operator == "equal" else None
    if _is_text(test):
        return test if sense.kind == "text" or not (sense.step or sense.aggregates) else None
    if isinstance(test.operands[0], Call):
        return replace(test, operator=operator) if sense.kind == "date" else None
    numbers = _numbers(test)
    if not sense.is_measure or (
        sense.kind == "date" and not all(1000 <= number < 3000 for number in numbers)
    ):
        return None
    if bound.unit and sense.step:
        if not _takes(lexicon, sense.step, bound):
            return None
        size = own.size if (own := lexicon.unit_of(sense.step)) else bound.unit.size
        numbers = [round(number * bound.unit.size / size, 9) for number in numbers]
    return Test(operator, tuple(map(Literal, numbers)))


def _takes(lexicon: Lexicon, step: Step, bound: Phrase) -> bool:
    own = lexicon.unit_of(step)
    return step.kind == "number" and (
        own is None or bound.unit is None or own.dimension == bound.unit.dimension
    )


def _fits(lexicon: Lexicon, step: Step, test: Test) -> bool:
    """Whether the test's value is anywhere near those of the attribute."""
    if test.rival is not None or isinstance(test.operands[0], Call):
        return test.rival is not None or step.kind == "date"
    low, high = lexicon.graph.span(step)
    if step in lexicon.times:
        return all(1000 <= number <= 2200 for number in _numbers(test))
    slack = (high - low) / 2 * (test.operator != "equal")
    return any(min(low, max(low - slack, 0)) <= number <= high + slack for number in _numbers(test))


def _numbers(test: Test) -> list[float]:
    return [
        form.value for form in test.operands if isinstance(form, Literal) and not isinstance(form.value, str)
    ]


def _is_text(test: Test) -> bool:
    return any(isinstance(form, Literal) and isinstance(form.value, str) for form in test.operands)


def _is_whole(test: Test) -> bool:
    return test.rival is None and bool(_numbers(test)) and all(map(float.is_integer, _numbers(test)))


def _is_bare(noun: Phrase) -> bool:
    return not (noun.owner or noun.modifiers)


def _exclude_each_other(first: Test, second: Test) -> bool:
    if first.operator == second.operator:
        return first.operator in ("equal", "between")
    if not (_numbers(first) and _numbers(second)) or {first.operator, second.operator} - OPPOSITE.keys():
        return False
    lower = {test.operator in ("greater", "at_least"): _numbers(test)[0] for test in (first, second)}
    return len(lower) == 2 and lower[True] > lower[False]
