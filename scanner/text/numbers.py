"""Numbers as people type them, and dates as the numbers that the store holds."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Literal, NamedTuple

from scanner.text.tokens import Token
from scanner.text.wording import FUNCTION_WORDS

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
TENS = {
    word: 20 + 10 * n
    for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split())
}
_WORDS = {word: n for n, word in enumerate(UNITS)} | TENS
_UNIT_ORDINALS = (
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth""".split()
)
ORDINALS = {word: n for n, word in enumerate([*_UNIT_ORDINALS, *(f"{unit}th" for unit in UNITS[13:])], 1)}
ORDINALS |= {f"{word[:-1]}ieth": n for word, n in TENS.items()}
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_MULTIPLES = SCALES | {"dozen": 12.0, "lakh": 1e5, "crore": 1e7}
_SUFFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "mln": 1e6, "B": 1e9, "bn": 1e9}
_MONEY_SUFFIXES = _SUFFIXES | {"m": 1e6, "MM": 1e6, "mil": 1e6, "b": 1e9, "grand": 1e3}
"""A small "m" may be metres, so it is a million only after a currency sign."""
CURRENCY_SIGNS = "$€£¥₹"
_PARTS = {("half", "a"): 0.5, ("half", "an"): 0.5, ("a", "quarter", "of", "a"): 0.25, ("a",): 1.0}
_OPENERS = frozenset([*_WORDS, "minus", "negative", "half", "a"])
_BEFORE_DAYS = frozenset("on since before after from until till by".split())
_COMMA_GROUPS = re.compile(r"-?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?")
_POINT_GROUPS = re.compile(r"-?\d{1,3}(\.\d{3})+(,\d+|\.\d{3})")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Role = Literal["alone", "least", "low", "high", "part"]


class Quantity(NamedTuple):
    """A number that spans tokens `start` to `end`. `scale` is the "million" that it ended with, or 1."""

    value: float
    start: int
    end: int
    scale: float = 1.0
    role: Role = "alone"
    """The "least" of "5+"; an end of "5-30"; or a "part" of "10:30" or "1990s", which is no number."""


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


def read_ordinal(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """The value and the end of "sixth", "twenty-first" or "21st", which is two tokens."""
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word.isdecimal() and following in ("st", "nd", "rd", "th"):
        return int(word), at + 2
    if word in TENS and ORDINALS.get(following, 10) < 10:
        return TENS[word] + ORDINALS[following], at + 2
    return (ORDINALS[word], at + 1) if word in ORDINALS else None


def find_numbers(text: str, tokens: Sequence[Token]) -> list[Quantity]:
    """The numbers among the tokens of `text`, from left to right."""
    starts = [at for at, (word, _, _) in enumerate(tokens) if word in _OPENERS or word[-1].isdigit()]
    if not starts:
        return []
    reader = _Reader(text, tokens)
    found: list[Quantity] = []
    for start in starts:
        if (not found or found[-1].end <= start) and (number := reader.number_at(start)):
            found[-1:] = reader.joined(found[-1], number) if found else [number]
    return found


class _Reader:
    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.words = [token.text for token in tokens] + [""] * 4

    def before(self, at: int) -> str:
        """The spaces and marks before a token, or after the last."""
        start = self.tokens[at - 1].end if at else 0
        return self.text[start : self.tokens[at].start if at < len(self.tokens) else None]

    def number_at(self, start: int) -> Quantity | None:
        words = self.words
        at = start + (words[start] in ("minus", "negative"))
        negative = at > start or bool(re.search(rf"(?:\s|^)[-−–][{CURRENCY_SIGNS}]$", self.before(at)[-3:]))
        negative &= at > start or not words[start - 1][-1:].isdigit()  # As in "$5 -$30".
        if not (opening := self._numeral(at) or self._spelled(at)):
            return None
        value, end, scale = self._scaled(*opening, start)
        return Quantity(-value if negative else value, start, end, scale, self._role(start, end))

    def joined(self, low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
        """Two neighbours. In "between 1 and 2 million" the first is in millions too."""
        link = self.words[low.end : high.start]
        marks = "" if link else self.before(high.start).rstrip(CURRENCY_SIGNS)
        is_dashed = marks.strip() in ("-", "–", "—") and self.words[high.start][-1].isdigit()
        is_range = is_dashed or link == ["to"] or self.words[low.start - 1] in ("between", "from")
        if is_range and len(link) <= 1 and low.scale == 1 and low.value < high.value / high.scale:
            low = low._replace(value=round(low.value * high.scale, 6))
        is_code = any(re.match(r"0\d", self.words[number.start]) for number in (low, high))
        if is_dashed and low.role == high.role == "alone" and low.value < high.value and not is_code:
            return low._replace(role="low"), high._replace(role="high")
        if marks in ("-", "–", "/", ":", "^", "*"):
            return low._replace(role="part"), high._replace(role="part")
        return low, high

    def _role(self, start: int, end: int) -> Role:
        after = self.before(end)
        if self.words[end] == "s" and after in ("", "'", "’") and self.words[end - 1].endswith("0"):
            return "part"
        if "€" in self.before(start) + after and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", self.words[start]):
            return "part"  # Where prices are in euros, the point may group thousands.
        return "least" if after.startswith("+") and not self.words[end][:1].isdigit() else "alone"

    def _numeral(self, at: int) -> tuple[float, int] | None:
        if fraction := self._fraction(at):
            return fraction
        if (value := read_numeral(self.words[at])) is None:
            return None
        at += 1
        while self._is_group(at):
            value, at = value * 1000 + math.copysign(float(self.words[at]), value), at + 1
        if self.words[at - 1].isdigit() and self.before(at) in ("", " ") and (fraction := self._fraction(at)):
            return value + math.copysign(fraction[0], value), fraction[1]
        return value, at

    def _is_group(self, at: int) -> bool:
        """Whether the three digits at `at` go on the number before them, as in "1 000 000" and "1'000"."""
        if not (re.fullmatch(r"\d{3}(\.\d+)?", self.words[at]) and self.words[at - 2] != "top"):
            return False
        marks = self.before(at)
        return bool(re.fullmatch(r"-?\d{1,3}", self.words[at - 1])) and (
            marks.isspace() or marks in ("'", "’")
        )

    def _fraction(self, at: int) -> tuple[float, int] | None:
        """ "¾" or "3/4", unless that may be a day."""
        top, slash, bottom = self.words[at].partition("⁄")
        if not slash:
            bottom = self.words[at + 1]
            if bottom not in ("2", "3", "4", "8", "16") or self.words[at - 1] in _BEFORE_DAYS:
                return None
            if ["/" in self.before(place) for place in (at, at + 1, at + 2)] != [False, True, False]:
                return None
        if not (top.isdecimal() and bottom.isdecimal() and int(top) < int(bottom)):
            return None
        return int(top) / int(bottom), at + (1 if slash else 2)

    def _spelled(self, at: int) -> tuple[float, int] | None:
        words = self.words
        if words[at] in _WORDS:
            return _WORDS[words[at]], at + 1
        for phrase, part in _PARTS.items():
            end = at + len(phrase)
            if tuple(words[at:end]) == phrase and (part < 1 or words[end] in _MULTIPLES):
                return part, end
        return None

    def _scaled(self, part: float, at: int, start: int) -> tuple[float, int, float]:
        """The value, the end and the scale of a number that opens with `part`, and goes on at `at`."""
        words = self.words
        if scale := self._suffix(at, start):
            return round(part * scale, 6), at + 1, scale
        total, scale, in_range = 0.0, 1.0, words[start - 1] == "between"
        while True:
            word = words[at]
            if word == "hundred":
                part, scale = round(part * 100, 6), 100.0
            elif (plain := word.removesuffix("s")) in _MULTIPLES and part:
                total, part, scale = total + round(part * _MULTIPLES[plain], 6), 0.0, _MULTIPLES[plain]
            elif word in _WORDS and _continues(words[at - 1], word):
                part, scale = part + _WORDS[word], 1.0
            elif words[at : at + 3] == ["and", "a", "half"]:
                part, at = part + scale / 2, at + 2
            elif word == "point" and words[at - 1] in _WORDS and words[at + 1] in UNITS[:10]:
                digits = list(takewhile(UNITS[:10].__contains__, words[at + 1 :]))
                part, at = part + float("." + "".join(str(_WORDS[d]) for d in digits)), at + len(digits)
            elif in_range or not self._goes_on_after_and(at):
                return total + part, at, scale
            at += 1

    def _suffix(self, at: int, start: int) -> float | None:
        if at >= len(self.tokens) or not self.words[at - 1][-1].isdigit():
            return None
        typed = self.text[self.tokens[at].start : self.tokens[at].end]
        ends_phrase = not self.words[at + 1] or self.words[at + 1] in FUNCTION_WORDS
        is_money = self.before(start).endswith(tuple(CURRENCY_SIGNS)) or (len(typed) > 2 and ends_phrase)
        return (_MONEY_SUFFIXES if is_money else _SUFFIXES).get(typed)

    def _goes_on_after_and(self, at: int) -> bool:
        """As "two hundred and six" does, and "one thousand and two thousand" does not."""
        before, word, *after = self.words[at - 1 : at + 4]
        is_smaller = before == "hundred" or (before in SCALES and SCALES.keys().isdisjoint(after))
        return word == "and" and after[0] in _WORDS and is_smaller


def _continues(previous: str, word: str) -> bool:
    return (previous in TENS and _WORDS[word] < 10) or previous in SCALES or previous == "and"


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
