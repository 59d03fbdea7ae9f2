"""Finds constants in a question where there are no facts to look names up in: by phrases and numerals."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from scanner.text.numbers import UNITS
from scanner.text.tokens import Token, question_tokens

_SMALL = {word: number for number, word in enumerate(UNITS)}
_AFTER_NOON = {"am": False, "morning": False} | dict.fromkeys(
    ["pm", "afternoon", "evening", "night", "tonight"], True
)
_FIRST_HOUR = 7
"""With nothing else to go by, an hour before this one is in the afternoon."""


class Mention(NamedTuple):
    """The tokens from `start` up to `end` may stand for a constant."""

    start: int
    end: int
    constant: str
    type: str


class Numeral(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The whole numbers from `low` to `high` as constants of a type. `spelling` has {} for the number."""

    type: str
    spelling: str
    low: int = 0
    high: int = 999_999


class Clock(Struct, frozen=True, forbid_unknown_fields=True):
    """Times of day as constants of a type. `spelling` has {hour} and {minute}, or {hhmm}."""

    type: str
    spelling: str


class Phrasebook(Struct, frozen=True, omit_defaults=True, dict=True):
    phrases: dict[str, dict[str, str]] = {}
    """For a phrase, as `name_key` gives it, its constant of each type."""
    numerals: tuple[Numeral, ...] = ()
    clock: Clock | None = None

    def mentions(self, question: str) -> tuple[list[Token], list[Mention]]:
        """The tokens and all the mentions, which may overlap: from left to right, and longest first."""
        tokens = question_tokens(question)
        words = [token.text for token in tokens]
        found: dict[tuple[int, int, str], Mention] = {}
        for start in range(len(words)):
            for mention in (*self._phrases(words, start), *self._numbers(words, start)):
                found.setdefault((start, -mention.end, mention.type), mention)
        return tokens, [found[key] for key in sorted(found)]

    @cached_property
    def _longest(self) -> int:
        return max((phrase.count(" ") + 1 for phrase in self.phrases), default=0)

    def _phrases(self, words: Sequence[str], start: int) -> Iterator[Mention]:
        for end in range(start + 1, min(start + self._longest, len(words)) + 1):
            for kind, constant in self.phrases.get(" ".join(words[start:end]), {}).items():
                yield Mention(start, end, constant, kind)

    def _numbers(self, words: Sequence[str], start: int) -> Iterator[Mention]:
        digits = words[start].replace(",", "")
        number = int(digits) if digits.isdecimal() else _SMALL.get(digits)
        if number is None:
            return
        for numeral in self.numerals:
            if numeral.low <= number <= numeral.high:
                yield Mention(start, start + 1, numeral.spelling.replace("{}", str(number)), numeral.type)
        if self.clock and (time := _time(words, start, number)):
            end, hour, minute = time
            constant = self.clock.spelling
            for field, value in (("{hour}", hour), ("{minute}", minute), ("{hhmm}", 100 * hour + minute)):
                constant = constant.replace(field, str(value))
            yield Mention(start, end, constant, self.clock.type)


def _time(words: Sequence[str], start: int, number: int) -> tuple[int, int, int] | None:
    """The end, hour and minute of "6", "630 pm", "6:30", "six o'clock" or "1830"."""
    end, padded = start + 1, [*words, "", "", ""]
    hour, minute = divmod(number, 100) if number >= 100 else (number, 0)
    if number < 100 and len(padded[end]) == 2 and padded[end].isdecimal():
        minute, end = int(padded[end]), end + 1
    if hour > 24 or minute > 59:
        return None
    end += 2 if padded[end : end + 2] == ["o", "clock"] else padded[end] == "oclock"
    if padded[end] in ("am", "pm"):
        return end + 1, hour % 12 + 12 * _AFTER_NOON[padded[end]], minute
    if hour >= 12 or words[start].startswith("0"):
        return end, hour, minute
    # The nearest word after it tells the half of the day, as in "between 5 and 7 pm"; else one before it.
    places = [*range(end, len(words)), *reversed(range(start))]
    cues = [words[at] for at in places if words[at - 1 : at + 1] != ["i", "am"]]
    late = next((_AFTER_NOON[word] for word in cues if word in _AFTER_NOON), hour < _FIRST_HOUR)
    return end, hour + 12 * late, minute
