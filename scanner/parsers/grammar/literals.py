"""Numbers, dates and quoted text in a question."""

import calendar
import re
from collections.abc import Iterator, Sequence
from datetime import date

from scanner.funql.tree import Form, Literal, call
from scanner.grounding.linker import is_pronoun_one
from scanner.parsers.grammar.phrases import Category, Phrase, Test
from scanner.parsers.grammar.wording import wording
from scanner.text.numbers import find_numbers
from scanner.text.tokens import Token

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
