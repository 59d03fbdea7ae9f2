"""Numbers, dates and quoted text in a question."""

import calendar
import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta

from scanner.funql.tree import Form, Literal, call
from scanner.grounding.linker import is_pronoun_one
from scanner.parsers.grammar.phrases import Category, Phrase, Test
from scanner.parsers.grammar.wording import lemma, wording
from scanner.text.numbers import find_numbers
from scanner.text.tokens import Token

_LONGEST_DAY = 4
"""The tokens of "3rd of March"."""
_SLASHED = re.compile(r"(?<![\d.,])\b([0-9]{1,4})/([0-9]{1,2})/([0-9]{1,4})\b")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|['‘`](.+?)['’])(?!\w)|[「《](.+?)[」》]""")


def literals(question: str, tokens: Sequence[Token]) -> Iterator[Phrase]:
    """A date has the test of lying in its period; a number or a text, that of being equal to it."""
    words = [token.text for token in tokens]
    dated: set[int] = set()
    for match in _SLASHED.finditer(question):
        inside = _within(tokens, match)
        dated.update(inside)
        first, second, third = map(int, match.groups())
        year, orders = (
            (first, [(second, third)]) if first > 31 else (third, [(first, second), (second, first)])
        )
        possible = {(month, day) for month, day in orders if 1 <= month <= 12 and day}
        if len(possible) == 1 and year >= 1000:  # 03/04/2020 is two different days, and so is not read.
            yield from _period(inside[0], inside[-1] + 1, year, *possible.pop())
    for quantity in find_numbers(question, tokens):
        if quantity.start not in dated and not (
            is_pronoun_one(tokens, quantity.start) or _is_decade(words, quantity.start)
        ):
            yield number(quantity.start, quantity.end, float(quantity.value))
    for at in range(len(words)):
        yield from _dates(words, at)
        if _is_decade(words, at):
            years = (Literal(float(words[at])), Literal(float(words[at]) + 9))
            yield Phrase(at, at + 2, Category.DATE, tests=(Test("between", years),))
    for match in _QUOTED.finditer(question):
        if inside := _within(tokens, match):
            yield text(inside[0], inside[-1] + 1, match[match.lastindex or 0], "quoted")


def _within(tokens: Sequence[Token], match: re.Match[str]) -> list[int]:
    return [at for at, token in enumerate(tokens) if match.start() <= token.start < match.end()]


def _is_decade(words: list[str], at: int) -> bool:
    return bool(re.fullmatch(r"\d{3}0", words[at])) and words[at + 1 : at + 2] == ["s"]


def number(start: int, end: int, value: float) -> Phrase:
    return Phrase(start, end, Category.NUMBER, tests=(Test("equal", (Literal(value),)),), number=value)


def text(start: int, end: int, value: str, origin: str) -> Phrase:
    return Phrase(start, end, Category.TEXT, operator=origin, tests=(Test("equal", (Literal(value),)),))


def _dates(words: Sequence[str], at: int) -> Iterator[Phrase]:
    """ "2010-03-28", "March 28th, 2010", "28 March 2010" or "March 2010"."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", words[at]):
        year, month, day = map(int, words[at].split("-"))
        yield from _period(at, at + 1, year, month, day)
        return
    months, endings = wording().months, wording().lists["ordinal_endings"]
    day = month = 0
    for end, word in enumerate(words[at : at + 6], start=at + 1):
        if word in months and not month:
            month = months[word]
        elif re.fullmatch(r"\d\d?", word) and not day:
            day = int(word)
        elif re.fullmatch(r"\d{4}", word) and month:
            yield from _period(at, end, int(word), month, day)
            return
        elif not ((day or month) and (word in endings or word == "of")):
            return


def yearless(words: Sequence[str], years: range, nouns: Collection[int]) -> Iterator[Phrase]:
    """ "In March", "on March 3rd" and "March sales" are in any of the `years`. Classes start at `nouns`."""
    # "Before March" is no one time if there are several Marches.
    leads = wording().lists["before_months"] | (
        wording().lists["before_one_month"] if len(years) == 1 else set()
    )
    for at in range(len(words)):
        if not (at + 1 in nouns or (at and lemma(words[at - 1]) in leads)) or any(_dates(words, at)):
            continue
        for end in range(min(at + _LONGEST_DAY, len(words)), at, -1):
            dated = ([*words[at:end], str(year)] for year in years)
            found = [day for each in dated for day in _dates(each, 0) if day.end == len(each)]
            if found and words[end - 1] != "of":
                category = Category.DATE if len(years) == 1 else Category.BOUND
                yield Phrase(at, end, category, tests=tuple(day.tests[0] for day in found))
                break


def relative(words: Sequence[str], today: date) -> Iterator[Phrase]:
    """ "Last month" and "yesterday" are counted from today. "The last year" is the latest in the facts."""
    table = wording()
    for at in range(len(words)):
        if at and not {"the", "their", "possessive"}.isdisjoint(table.cues.get(words[at - 1], ())):
            continue
        for end in range(at + 1, min(at + 2, len(words)) + 1):
            match table.relative.get(" ".join(words[at:end])):
                case ("year", shift):
                    year = Literal(float(today.year + shift))
                    yield Phrase(at, end, Category.DATE, tests=(Test("equal", (year,)),))
                case ("month", shift):
                    years, month = divmod(today.month - 1 + shift, 12)
                    yield from _period(at, end, today.year + years, month + 1, 0)
                case ("day", shift):
                    day = today + timedelta(shift)
                    yield from _period(at, end, day.year, day.month, day.day)


def _period(start: int, end: int, year: int, month: int, day: int) -> Iterator[Phrase]:
    try:
        first, last = (
            date(year, month, day or 1),
            date(year, month, day or calendar.monthrange(year, month)[1]),
        )
    except ValueError:
        return
    ends: tuple[Form, ...] = (call("date", Literal(str(first))), call("date", Literal(f"{last}T23:59:59")))
    yield Phrase(start, end, Category.DATE, tests=(Test("between", ends),))
