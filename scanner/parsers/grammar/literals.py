"""Numbers, dates and quoted text in a question."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise

from msgspec.structs import replace

from scanner.funql.tree import Form, Literal, call
from scanner.grounding.linker import is_pronoun_one
from scanner.parsers.grammar.phrases import Category, Phrase, Test
from scanner.parsers.grammar.weights import Features
from scanner.parsers.grammar.wording import lemma, wording
from scanner.text.dates import Period, find_periods
from scanner.text.numbers import find_numbers, read_ordinal
from scanner.text.tokens import Token

_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|['‘`](.+?)['’])(?!\w)|[「《](.+?)[」》]""")


def literals(question: str, tokens: Sequence[Token], times: Sequence[Phrase]) -> Iterator[Phrase]:
    """A number or a text has the test of being equal to it. A number in one of the `times` is none."""
    # "Older than 6 months" may be about an age as well.
    dated = {at for p in times if p.category is Category.DATE for at in range(p.start, p.end)}
    numbers = [n for n in find_numbers(question, tokens) if n.start not in dated]
    for found in numbers:
        features = _amount(question, tokens[found.start].start, tokens[found.end - 1].end)
        if found.role == "alone" and not is_pronoun_one(tokens, found.start):
            yield replace(number(found.start, found.end, float(found.value)), features=features)
        elif found.role == "least":
            test = Test("at_least", (Literal(float(found.value)),))
            yield Phrase(found.start, found.end, Category.BOUND, features=features, tests=(test,))
    for low, high in pairwise(numbers):
        if (low.role, high.role) == ("low", "high"):
            start = low.start - (low.start > 0 and tokens[low.start - 1].text in ("between", "from"))
            test = Test("between", (Literal(float(low.value)), Literal(float(high.value))))
            features = _amount(question, tokens[low.start].start, tokens[high.end - 1].end)
            yield Phrase(start, high.end, Category.BOUND, (), features, "span", tests=(test,))
    words = [token.text for token in tokens]
    for at in range(len(words)):
        if at not in dated and (ordinal := read_ordinal(words, at)) and ordinal[0] > 1:
            yield Phrase(at, ordinal[1], Category.WORD, operator="ordinal", number=ordinal[0])
    for match in _QUOTED.finditer(question):
        if inside := _within(tokens, *match.span()):
            yield text(inside[0], inside[-1] + 1, match[match.lastindex or 0], "quoted")


def _amount(question: str, start: int, end: int) -> Features:
    """A number with a currency is money. Like one with a comma or a scale, it is no year."""
    if any(unicodedata.category(sign) == "Sc" for sign in question[max(start - 1, 0) : end + 1]):
        return ("money", "no_year")
    return ("no_year",) * bool(re.search(r"\d,\d{3}|\d ?[^\W\d]+$", question[start:end]))


def number(start: int, end: int, value: float) -> Phrase:
    return Phrase(start, end, Category.NUMBER, tests=(Test("equal", (Literal(value),)),), number=value)


def text(start: int, end: int, value: str, origin: str) -> Phrase:
    return Phrase(start, end, Category.TEXT, operator=origin, tests=(Test("equal", (Literal(value),)),))


def dates(question: str, tokens: Sequence[Token], years: range) -> Iterator[Phrase]:
    """A date has the test of lying in its period. "Since March" is in the one of `years`, if there is one."""
    today = date.today()
    stated = {period.start for period in find_periods(question, today)}
    for period in find_periods(question, today, years[0] if len(years) == 1 else None) if stated else ():
        if period.start in stated and question[period.start : period.end].lower() != "last day":
            yield from _phrases(period, tokens)


def yearless(
    question: str, tokens: Sequence[Token], years: range, nouns: Collection[int]
) -> Iterator[Phrase]:
    """ "In March", "in Q3" and "March sales" are in any of the `years`, or with none in any year at all.

    Classes start at `nouns`.
    """
    # "Before March" is no one time if there are several Marches.
    lists, today = wording().lists, date.today()
    leads = lists["before_months"] | (lists["before_one_month"] if len(years) == 1 else set())
    stated = {period.start for period in find_periods(question, today)}
    found: dict[tuple[int, int], tuple[Test, ...]] = {}
    periods = (p for year in years or [today.year] for p in find_periods(question, today, year))
    for period in (p for p in periods if p.start not in stated):
        for phrase in _phrases(period, tokens):
            if tests := phrase.tests if years else _months(period):
                found[phrase.start, phrase.end] = found.get((phrase.start, phrase.end), ()) + tests
    for (start, end), tests in found.items():
        before = [token.text for token in tokens[:start] if token.text != "the"]
        if end in nouns or (before and lemma(before[-1]) in leads):
            doubt = ("name_partial",) * 2 * (before[-1:] == ["of"])  # "The salary of May".
            yield Phrase(
                start, end, Category.DATE if len(years) == 1 else Category.BOUND, (), doubt, tests=tests
            )


def _months(period: Period) -> tuple[Test, ...]:
    """The tests of being in its months, of whatever year, if a period is whole months."""
    first, last = period.first, period.last
    if first.day > 1 or (last + timedelta(1)).day > 1 or first.year != last.year:
        return ()
    days = (first.replace(month=month) for month in range(first.month, last.month + 1))
    return tuple(Test("in month", (call("date", Literal(str(day))),)) for day in days)


def _phrases(period: Period, tokens: Sequence[Token]) -> Iterator[Phrase]:
    """Whole years are numbers, which fit a column of years as well as one of dates."""
    inside = _within(tokens, period.start, period.end)
    start, end = inside[0], inside[-1] + 1
    days: tuple[Form, ...] = tuple(call("date", Literal(moment)) for moment in period.moments)
    years = tuple(Literal(float(year)) for year in dict.fromkeys([period.first.year, period.last.year]))
    in_years = Test("between" if len(years) > 1 else "equal", years)
    if start and "their" in wording().cues.get(tokens[start - 1].text, ()) and len(years) > 1:
        ages = tuple(Literal(float(day.year % 100)) for day in (period.first, period.last))  # "In their 30s".
        yield Phrase(start, end, Category.BOUND, tests=(Test("between", ages),), unit=wording().units["year"])
    elif period.first == date.min:
        yield Phrase(start, end, Category.BOUND, tests=(Test("at_most", days[1:]),))
    elif period.is_years:
        yield Phrase(start, end, Category.DATE, tests=(in_years,))
    else:
        yield Phrase(start, end, Category.DATE, tests=(Test("between", days),))
        if tokens[end - 1].text == "years":
            yield Phrase(start, end, Category.DATE, features=("name_partial",), tests=(in_years,))


def _within(tokens: Sequence[Token], start: int, end: int) -> list[int]:
    return [at for at, token in enumerate(tokens) if start < token.end and token.start < end]
