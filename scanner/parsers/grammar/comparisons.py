"""The rules that make a condition of a bound and the attribute that it is on.

EUSP's *value constraint* holds throughout: an attribute combines only with a value of its own kind.
"""

from __future__ import annotations

from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from scanner.funql.tree import Call, Literal, call
from scanner.parsers.grammar.bounds import OPPOSITE, SUBSTRING, measures, numbers_of
from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.joins import Step
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Gap, Phrase, Sense, Test
from scanner.parsers.grammar.weights import Features
from scanner.parsers.grammar.wording import lemma
from scanner.text.numbers import plain_number

NOUN, CONDITION, BOUND = Category.NOUN, Category.CONDITION, Category.BOUND
_DENIED = {
    "greater": "at_most",
    "less": "at_least",
    "at_least": "less",
    "at_most": "greater",
    "equal": "unequal",
}
_USUAL_AGE, _OLDEST = 12, 120
_FIRST_YEAR, _PAST, _FUTURE = 1000, 300, 80
"""Which numbers may be years: so far before and after those of an attribute."""
_LEAST_CODE = 10_000
"""From here on, a number after a text attribute is a code that it may have, such as a postcode."""

COMPARISONS = Grammar()
rule = COMPARISONS.rule


@rule(NOUN, BOUND, gap="be of that wh in the a have named do both not")
def attribute_and_bound(lexicon: Lexicon, noun: Phrase, bound: Phrase, gap: Gap) -> Iterator[Phrase]:
    if bound.operator == "unknown" and "of" in gap.cues:
        return  # "The phone of Nobody Known" is not a phone.
    if "not" in gap.cues:
        if len(bound.tests) > 1 or bound.tests[0].operator not in _DENIED or bound.tests[0].rival is not None:
            return
        bound = replace(bound, tests=(replace(bound.tests[0], operator=_DENIED[bound.tests[0].operator]),))
    elif bound.operator == "bare" and "of" in gap.cues and noun.senses[0].aggregates in (("min",), ("max",)):
        # "A minimum rent of 900" is a bound on the rent.
        operator = "at_least" if noun.senses[0].aggregates == ("min",) else "at_most"
        bound = replace(
            bound,
            operator="",
            tests=(replace(bound.tests[0], operator=operator, operands=bound.tests[0].operands[:1]),),
        )
        noun = replace(noun, senses=tuple(replace(sense, aggregates=()) for sense in noun.senses))
    senses = [sense for sense in noun.senses if sense.step or sense.aggregates or noun.operator == "label"]
    if bound.operator in ("bare", "span") and not gap.cues - {"named"}:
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
    is_limit = (
        "the" in gap.cues and bound.operator == "bare" and bound.number < 1000
    )  # "The areas of the 5 largest".
    is_owners = bound.operator == "bare" and not gap.cues and noun.owner and noun.owner.end == noun.end
    if noun.operator not in ("where", "when", "person") and not (is_limit or is_owners):
        yield from (replace(made, operator="stated") for made in _condition(lexicon, noun, senses, bound))


@rule(BOUND, NOUN, gap="in of the their distinct be a other")
def bound_and_noun(lexicon: Lexicon, bound: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "More than 4 cylinders", "at least 3 makers", and "'Love' in its title"."""
    if _is_text(bound.tests[0]):
        if "in" in gap.cues and bound.tests[0].operator == "equal":
            bound = replace(
                bound, operator="", tests=tuple(replace(test, operator="contains") for test in bound.tests)
            )
        if gap.cues & {"in", "be"} or (not gap.cues and bound.operator in ("quoted", "unknown")):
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
            if (
                _is_year(bound.tests[0]) and lexicon.times and "no_year" not in bound.features
            ):  # "2023 sales".
                senses = [
                    s if s.step in lexicon.times else replace(s, features=(*s.features, "out_of_range"))
                    for s in senses
                ]
        for made in _condition(lexicon, noun, senses, replace(bound, senses=())):
            yield replace(made, operator="counted" if bound.operator == "bare" else "")


@rule(BOUND)
def bound_alone(lexicon: Lexicon, bound: Phrase) -> Iterator[Phrase]:
    """The attribute is that of the adjective or the unit, or any whose values are of that size."""
    test = bound.tests[0]
    if test.operator == "equal" and test.rival is not None and not bound.senses:
        return
    if _is_text(test):
        senses = [Sense(thing.sorts, features=("unstated_time",)) for thing in lexicon.things]
        if test.operator == "equal":
            return
        if holding := lexicon.graph.holding(test.operator, test.operands[0]):
            senses = [
                s for s in senses if any(s.sorts & h.source and h.entry.role == "label" for h in holding)
            ]
            senses += [
                Sense(step.source, step, ("unstated_time", "later_noun"))
                for step in holding
                if step.entry.role != "label"
            ]
            senses += [
                Sense(t.sorts, features=("unstated_time", "later_noun", "later_noun")) for t in lexicon.things
            ]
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
        elif senses and all(s.step in lexicon.times for s in senses):
            pass  # "Older than 40" is never a balance.
        elif not senses or not all(_fits(lexicon, s.step, test) for s in senses if s.step):
            senses += [
                Sense(step.source, step, _unstated(lexicon, step, test))
                for step in lexicon.measures
                if _fits(lexicon, step, test)
                and not (_is_age(lexicon, step, test) and numbers_of(test)[0] < _USUAL_AGE)
                and all(step is not sense.step for sense in senses)
                and (step in lexicon.times or not _is_year(test))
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


def _is_year(test: Test) -> bool:
    """A lone "1990" is a time. Where the KB has none, it is no population or price that happens to match."""
    numbers = numbers_of(test) if test.operator == "equal" else ()
    return bool(numbers) and all(number % 1 == 0 and 1500 <= number <= 2100 for number in numbers)


def _unstated(lexicon: Lexicon, step: Step, test: Test) -> Features:
    """ "In 1990" is a time, and "under 21" most likely an age or a price."""
    if (
        step in lexicon.times
        and test.operator not in ("greater", "less")
        and not _is_age(lexicon, step, test)
    ):
        return ("unstated_time", *lexicon.lateness(step))
    is_usual = test.rival is None and not lexicon.wording.lists["usual"].isdisjoint(lexicon.words_of(step))
    is_usual = is_usual or _is_age(lexicon, step, test)
    return ("unstated_attribute", "usual_attribute") if is_usual else ("unstated_attribute",)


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
        if test.peers and (sense.aggregates or not test.peers.source & sense.sorts):
            return None
        return (
            Test(operator, (), rival, peers=test.peers) if sense.is_measure or operator == "equal" else None
        )
    if _is_text(test):
        return test if sense.kind == "text" or not (sense.step or sense.aggregates) else None
    if isinstance(test.operands[0], Call):
        return replace(test, operator=operator) if sense.kind == "date" else None
    numbers = numbers_of(test)
    if sense.kind == "text" and bound.operator == "bare" and bound.number >= _LEAST_CODE:
        return Test(operator, (Literal(str(plain_number(numbers[0]))),)) if len(bound.tests) == 1 else None
    if ("no_year" in bound.features and sense.step in lexicon.times) or (
        "money" in bound.features and sense.aggregates == ("count",)
    ):
        return None
    if (
        sense.step
        and _is_age(lexicon, sense.step, test)
        and (bound.unit is None or bound.unit.dimension == "age")
    ):
        return _born(test.operator, int(numbers[0]))
    if not sense.is_measure or (
        sense.kind == "date" and not all(1000 <= number < 3000 for number in numbers)
    ):
        return None
    if bound.unit and sense.step:
        if not _takes(lexicon, sense.step, bound):
            return None
        own = lexicon.unit_of(sense.step)
        size = own.size if own else 1.0 if bound.unit.dimension == "dollars" else bound.unit.size
        numbers = [round(number * bound.unit.size / size, 9) for number in numbers]
    if sense.step and bound.unit and bound.unit.dimension == "share" and lexicon.is_fraction(sense.step):
        numbers = [round(number / 100, 9) for number in numbers]
    if sense.step and (scale := lexicon.scale_of(sense.step)) > 1 and min(numbers) >= scale / 10:
        numbers = [number / scale for number in numbers]
    return Test(operator, tuple(map(Literal, numbers)))


def _is_age(lexicon: Lexicon, step: Step, test: Test) -> bool:
    """Whether a bound on a date of birth is one on the age."""
    is_birth = step.kind == "date" and not lexicon.wording.lists["births"].isdisjoint(lexicon.words_of(step))
    return is_birth and test.operator in OPPOSITE and _is_whole(test) and 0 < numbers_of(test)[0] < _OLDEST


def _born(operator: str, age: int) -> Test:
    """Whoever is over 40 has had their 41st birthday."""
    today = date.today()
    year = today.year - age - (operator in ("greater", "at_most"))
    day = date(year, today.month, min(today.day, monthrange(year, today.month)[1]))
    is_older = operator in ("greater", "at_least")
    return Test("at_most" if is_older else "greater", (call("date", Literal(str(day))),))


def _takes(lexicon: Lexicon, step: Step, bound: Phrase) -> bool:
    """An attribute with no unit is taken to have the bound's, unless that would make money a length."""
    own, unit = lexicon.unit_of(step), bound.unit
    if step.kind != "number" or unit is None:
        return step.kind == "number"
    if own:
        return own.dimension == unit.dimension
    money = lexicon.wording.units["dollar"].nouns
    return (
        unit.nouns == money
        or unit.dimension == "share"
        or set(map(lemma, money)).isdisjoint(lexicon.words_of(step))
    )


def _fits(lexicon: Lexicon, step: Step, test: Test) -> bool:
    """Whether the test's value is anywhere near those of the attribute."""
    if test.rival is not None or isinstance(test.operands[0], Call):
        return test.rival is not None or step.kind == "date"
    low, high = lexicon.graph.span(step)
    if step in lexicon.times:
        return _is_age(lexicon, step, test) or all(
            max(low - _PAST, _FIRST_YEAR) <= number <= high + _FUTURE for number in numbers_of(test)
        )
    slack = (high - low) / 2 * (test.operator != "equal")
    return any(min(low, max(low - slack, 0)) <= number <= high + slack for number in numbers_of(test))


def _is_text(test: Test) -> bool:
    return any(isinstance(form, Literal) and isinstance(form.value, str) for form in test.operands)


def _is_whole(test: Test) -> bool:
    return test.rival is None and bool(numbers_of(test)) and all(map(float.is_integer, numbers_of(test)))
