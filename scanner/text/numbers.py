"""Numbers and dates as people type them, and dates as the numbers that the store holds."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from scanner.text.tokens import Token

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(UNITS)}
_WORDS |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
# A small "m" may be metres, so only the capital letter is a million.
_SUFFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "mln": 1e6, "B": 1e9, "bn": 1e9}
_OPENERS = frozenset([*_WORDS, "minus", "negative", "half", "a"])
_COMMA_GROUPS = re.compile(r"-?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?")
_POINT_GROUPS = re.compile(r"-?\d{1,3}(\.\d{3})+(,\d+|\.\d{3})")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Quantity(NamedTuple):
    """A number that spans tokens `start` to `end`. `scale` is the "million" that it ended with, or 1."""

    value: float
    start: int
    end: int
    scale: float = 1.0


def read_numeral(text: str) -> float | None:
    """The value of "1,000", "1.000.000", "1,5" or "2e6"; None for anything else."""
    if not text[-1:].isdigit():
        return None
    if _COMMA_GROUPS.fullmatch(text):
        text = text.replace(",", "")
    elif _POINT_GROUPS.fullmatch(text):
        text = text.replace(".", "")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def find_numbers(text: str, tokens: Sequence[Token]) -> list[Quantity]:
    """The numbers among the tokens of `text`, from left to right."""
    words = [token.text for token in tokens] + ["", "", ""]
    found: list[Quantity] = []
    position = 0
    while position < len(tokens):
        word = words[position]
        number = _number_at(text, tokens, words, position) if word in _OPENERS or word[-1].isdigit() else None
        if number is None:
            position += 1
            continue
        if found and _shares_scale(found[-1], number, words):
            found[-1] = found[-1]._replace(value=found[-1].value * number.scale)
        found.append(number)
        position = number.end
    return found


def _shares_scale(low: Quantity, high: Quantity, words: list[str]) -> bool:
    """Whether this is "between 1 and 2 million", where the first number is in millions too."""
    in_range = words[low.start - 1] in ("between", "from") and high.start - low.end <= 1
    return in_range and low.scale == 1 and low.value < high.value / high.scale


def _number_at(text: str, tokens: Sequence[Token], words: list[str], start: int) -> Quantity | None:
    sign = -1 if words[start] in ("minus", "negative") else 1
    at = start + (sign < 0)
    if words[at : at + 2] == ["half", "a"] and words[at + 2] in SCALES:
        part, at = 0.5, at + 2
    elif words[at] == "a" and words[at + 1] in SCALES:
        part, at = 1.0, at + 1
    elif words[at] in _WORDS:
        part, at = _WORDS[words[at]], at + 1
    elif (numeral := read_numeral(words[at])) is not None:
        part, at = numeral, at + 1
        while len(words[at]) == 3 and words[at].isdigit() and _spaced_group(text, tokens, at):
            part, at = part * 1000 + math.copysign(int(words[at]), part), at + 1
        if at < len(tokens) and (scale := _SUFFIXES.get(text[tokens[at].start : tokens[at].end])):
            return Quantity(sign * round(part * scale, 6), start, at + 1, scale)
    else:
        return None

    total, scale, in_range = 0.0, 1.0, words[start - 1] == "between"
    while True:
        word = words[at]
        if word == "hundred":
            part, scale = round(part * 100, 6), 100.0
        elif (plain := word.removesuffix("s")) in SCALES and part:
            total, part, scale = total + round(part * SCALES[plain], 6), 0.0, SCALES[plain]
        elif word in _WORDS and _continues(words[at - 1], word):
            part, scale = part + _WORDS[word], 1.0
        elif words[at : at + 3] == ["and", "a", "half"]:
            part, at = part + scale / 2, at + 2
        elif not (word == "and" and words[at - 1] == "hundred" and words[at + 1] in _WORDS and not in_range):
            return Quantity(sign * (total + part), start, at, scale)
        at += 1


def _spaced_group(text: str, tokens: Sequence[Token], at: int) -> bool:
    """Whether the three digits at `at` go on the number before them, as in "1 000 000"."""
    before = tokens[at - 1]
    digits = before.text.lstrip("-")
    return digits.isdigit() and len(digits) <= 3 and text[before.end : tokens[at].start].isspace()


def _continues(previous: str, word: str) -> bool:
    after_tens = _WORDS.get(previous, 0) >= 20 and _WORDS[word] < 10
    return after_tens or previous in SCALES or previous == "and"


def read_date(text: str) -> float | None:
    """An ISO 8601 date or time as seconds since 1970; None if it is neither. No zone means UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH).total_seconds()


def write_date(seconds: float) -> str:
    """The ISO 8601 form of seconds since 1970: a day, with the time unless that is midnight."""
    moment = (_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=None)
    return moment.isoformat().removesuffix("T00:00:00")


def plain_number(value: float) -> int | float:
    """A whole number as an int, so that it prints without ".0"."""
    return int(value) if value.is_integer() and abs(value) < 2**63 else value
