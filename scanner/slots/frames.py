"""The rule normaliser: a request's labelled segments become a frame.

[cheap](Price) restaurants, not [italian](Cuisine) or [thai](Cuisine)
{"Price": ["low"], "Cuisine": ["not italian", "not thai"]}
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from scanner.slots import bounds, connectives
from scanner.slots.connectives import Gap, Joint, said
from scanner.slots.rules import Rules, SlotRule, each, label_key, phrase_key
from scanner.text.english import stem
from scanner.text.numbers import CURRENCY_SIGNS, find_numbers
from scanner.text.tokens import Token, name_key, tokenize
from scanner.text.wording import FUNCTION_WORDS

_OPENERS = connectives.DEGREES | {"a", "an", "the", "some", "any", "in", "with", "have", "has"}
_INNER_NEGATORS = (*connectives.PREFIXES, "without", "never", "dont", "doesnt")
_SMALL_WORDS = "but either something somewhere anything anywhere only m d look search".split()
_COMPARISONS = tuple(f"{phrase} " for phrase in bounds.BEFORE)
_OR = re.compile(r"\s+or\s+", re.IGNORECASE)
_TO = re.compile(r"\s*(?:to|-|–)\s*", re.IGNORECASE)
_AND = re.compile(r"\s+and\s+", re.IGNORECASE)
_RANGE_OPENER = re.compile(rf"\b(?:(between)|from)\s+[{CURRENCY_SIGNS}]?$", re.IGNORECASE)
_SIGN = re.compile(r"(?<![\w.])[-−]?\.?$")
_MINUS = re.compile(r"(?<!\S)-$")
"""As search engines have it, "-thai" is "not thai"."""


class Filled(NamedTuple):
    """A segment of a request. `start` and `end` count characters."""

    label: str
    start: int
    end: int


class Slot(NamedTuple):
    label: str
    typed: str
    value: str
    negated: bool = False
    by_rule: bool = False
    """Whether the value is the rules file's, and not the user's own words."""


class Frame(NamedTuple):
    groups: list[list[Slot]]
    """Some slot of each group must hold."""
    unplaced: list[str]
    """The words that may state a condition and belong to no slot, or whose scope is open."""
    counted: bool = False
    """Whether the request asks how many."""
    filler: Sequence[str] = ()
    """The other words outside the slots, as they were typed."""

    def values(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for group in self.groups:
            for slot in group:
                found.setdefault(slot.label, []).append("not " * slot.negated + slot.value)
        return found


class Reading(NamedTuple):
    """A slot's rule, ready to be applied."""

    rule: SlotRule
    values: dict[str, str]
    filler: frozenset[str]


class Normaliser:
    def __init__(
        self, rules: Rules, filler: Iterable[str] = (), knows: Callable[[str, str], bool] | None = None
    ) -> None:
        """`filler` adds to that of the rules. `knows` says if a KB has a text among a label's values."""
        self._rules, self._knows = rules, knows
        own = [*each(rules.filler), *(word for rule in rules.slots.values() for word in each(rule.filler))]
        self._filler = stems([*filler, *own, rules.subject, *FUNCTION_WORDS, *_SMALL_WORDS, *_OPENERS])
        self._given = stems(each(rules.filler))
        self.reading, self._slot = cache(self._reading), lru_cache(maxsize=1 << 14)(self._read_slot)

    def frame(self, text: str, segments: Sequence[Filled]) -> Frame:
        segments = [part for segment in _with_ranges(text, segments) for part in self._parts(text, segment)]
        edges = [0, *(edge for segment in segments for edge in (segment.start, segment.end)), len(text)]
        gaps = [_tokens(text, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        counted = any(connectives.take_last(gaps[0], ["how many"], end) for end in range(len(gaps[0]), 1, -1))
        slots, joints = list[Slot](), list[Joint]()
        for n, (label, start, end) in enumerate(segments):
            if self.reading(label).rule.ignore:
                continue
            if _has_number(text[start:end]):
                start, end = _with_comparison(text, start, end, gaps[n], gaps[n + 1])
            slot = self._slot(label, text[start:end])
            between, link = text[edges[2 * n] : start], "other"
            minus = between.endswith("-") and _MINUS.search(text, edges[2 * n], start)
            negator = "not" if slot.negated or minus else connectives.take_negator(gaps[n])
            if slots and not self.reading(segments[n - 1].label).rule.ignore:
                link = connectives.take_link(gaps[n], between, label == slots[-1].label)
            slots.append(slot)
            joints.append(Joint(label, negator, link))
        groups, unplaced = connectives.scoped(joints)
        filler: list[str] = []
        for word, start, end in chain(*gaps):
            (filler if self._is_filler(word) else unplaced).append(text[start:end])
        chosen = [[slots[n]._replace(negated=negated) for n, negated in group] for group in groups]
        return Frame(chosen, list(dict.fromkeys(unplaced)), counted, filler)

    def _parts(self, text: str, segment: Filled) -> Iterator[Filled]:
        """A segment such as "thai or greek" is two, unless it is one value."""
        label, start, end = segment
        typed = text[start:end]
        if _OR.search(typed) and not (_has_number(typed) or self._is_whole(label, typed)):
            for link in _OR.finditer(text, start, end):
                yield Filled(label, start, link.start())
                start = link.end()
        yield Filled(label, start, end)

    def _is_whole(self, label: str, words: str) -> bool:
        """Whether the words are a name, or a value that the rules or the KB know."""
        return (
            label_key(label).endswith("name")
            or phrase_key(words) in self.reading(label).values
            or bool(self._knows and self._knows(label, words))
        )

    def _is_filler(self, word: str) -> bool:
        return stem(word) in (self._given if word in connectives.NEVER_FILLER else self._filler)

    def _reading(self, label: str) -> Reading:
        rule = self._rules.of(label)
        values = {phrase_key(value): value for value in rule.values}
        values |= {phrase_key(p): value for value, phrases in rule.values.items() for p in each(phrases)}
        return Reading(rule, values, stems(each(rule.filler)))

    def _read_slot(self, label: str, typed: str) -> Slot:
        """Words come off the ends until the rules or the KB know the rest: "no smoking" may be a value."""
        _, values, filler = self.reading(label)
        tokens, start, end, negated = tokenize(typed), 0, len(typed), False
        while len(tokens) > 1 and not self._is_whole(label, typed[start:end]):
            first = "" if said(tokens).startswith(_COMPARISONS) else tokens[0].text
            after = typed[tokens[0].end]
            negates = first in _INNER_NEGATORS and not negated
            if negates or (after.isspace() and (first in _OPENERS or stem(first) in filler)):
                tokens, start, negated = tokens[1:], tokens[0].end, negated or negates
            elif stem(tokens[-1].text) in filler:
                tokens, end = tokens[:-1], tokens[-1].start
            else:
                break
        value = values.get(phrase_key(typed[start:end]))
        own = " ".join(typed[start:end].strip(" ,-").split()) if end - start < len(typed) else typed
        return Slot(label, typed, value or own, negated, by_rule=bool(value))


def stems(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word) for phrase in phrases for word in name_key(phrase).split())


def _tokens(text: str, start: int, end: int) -> Gap:
    return [Token(word, start + first, start + last) for word, first, last in tokenize(text[start:end])]


@lru_cache(maxsize=1 << 14)
def _has_number(text: str) -> bool:
    return bool(find_numbers(text, tokenize(text)))


def _with_ranges(text: str, segments: Sequence[Filled]) -> list[Filled]:
    """Two numbers of one label are one segment, if the words round them make a range."""
    joined: list[Filled] = []
    for label, start, end in segments:
        low = joined[-1] if joined and joined[-1].label == label else None
        if low and _has_number(text[start:end]) and _has_number(text[low.start : low.end]):
            opener = _RANGE_OPENER.search(text, joined[-2].end if len(joined) > 1 else 0, low.start)
            if (_AND if opener and opener[1] else _TO).fullmatch(text, low.end, start):
                start = opener.start() if opener else low.start
                joined.pop()
        joined.append(Filled(label, start, end))
    return joined


def _with_comparison(text: str, start: int, end: int, before: Gap, after: Gap) -> tuple[int, int]:
    """A number's segment, with the sign, "under" or "or more" that the tagger left out."""
    opening = connectives.take_last(before, bounds.BEFORE, len(before))
    closing = connectives.take_first(after, bounds.AFTER)
    if text[start].isdigit() and (sign := _SIGN.search(text, max(start - 2, 0), start)):
        start = sign.start()
    end += text.startswith("+", end)
    return opening[0].start if opening else start, closing[-1].end if closing else end
