"""The rule normaliser: a request's labelled segments become a frame.

[cheap](Price) restaurants, not [italian](Cuisine) or [thai](Cuisine)
{"Price": ["low"], "Cuisine": ["not italian", "not thai"]}
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from scanner.slots import bounds, connectives
from scanner.slots.connectives import Gap, Joint, said
from scanner.slots.rules import Rules, SlotRule, each, label_key, phrase_key
from scanner.text.english import stem
from scanner.text.numbers import find_numbers
from scanner.text.tokens import Token, name_key, tokenize
from scanner.text.wording import FUNCTION_WORDS

_OPENERS = connectives.DEGREES | {"a", "an", "the", "some", "any", "in", "with", "have", "has"}
_INNER_NEGATORS = (*connectives.PREFIXES, "without", "never", "dont", "doesnt")
_SMALL_WORDS = "but either something somewhere anything anywhere only m d look search".split()
_COMPARISONS = tuple(f"{phrase} " for phrase in bounds.BEFORE)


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
        self.reading, self._slot = cache(self._reading), lru_cache(maxsize=1 << 14)(self._read_slot)

    def frame(self, text: str, segments: Sequence[Filled]) -> Frame:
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
            negator = "not" if slot.negated else connectives.take_negator(gaps[n])
            between, link = text[edges[2 * n] : start], "other"
            if slots and not self.reading(segments[n - 1].label).rule.ignore:
                link = connectives.take_link(gaps[n], between, label == slots[-1].label)
            slots.append(slot)
            joints.append(Joint(label, negator, link))
        groups, unplaced = connectives.scoped(joints)
        unplaced += [text[t.start : t.end] for gap in gaps for t in gap if not self._is_filler(t.text)]
        chosen = [[slots[n]._replace(negated=negated) for n, negated in group] for group in groups]
        return Frame(chosen, list(dict.fromkeys(unplaced)), counted)

    def _is_filler(self, word: str) -> bool:
        return word not in connectives.NEVER_FILLER and stem(word) in self._filler

    def _reading(self, label: str) -> Reading:
        rule = self._rules.of(label)
        values = {phrase_key(value): value for value in rule.values}
        values |= {phrase_key(p): value for value, phrases in rule.values.items() for p in each(phrases)}
        return Reading(rule, values, stems(each(rule.filler)))

    def _read_slot(self, label: str, typed: str) -> Slot:
        """Words come off the ends until the rules or the KB know the rest: "no smoking" may be a value."""
        _, values, filler = self.reading(label)
        tokens, start, end, negated = tokenize(typed), 0, len(typed), False
        while not (value := values.get(phrase_key(typed[start:end]))):
            known = self._knows and self._knows(label, typed[start:end])
            if len(tokens) < 2 or known or label_key(label).endswith("name"):
                break
            first, after = (
                "" if said(tokens).startswith(_COMPARISONS) else tokens[0].text,
                typed[tokens[0].end],
            )
            negates = first in _INNER_NEGATORS and not negated
            if negates or (after.isspace() and (first in _OPENERS or stem(first) in filler)):
                tokens, start, negated = tokens[1:], tokens[0].end, negated or negates
            elif stem(tokens[-1].text) in filler:
                tokens, end = tokens[:-1], tokens[-1].start
            else:
                break
        own = " ".join(typed[start:end].strip(" ,-").split()) if end - start < len(typed) else typed
        return Slot(label, typed, value or own, negated, by_rule=bool(value))


def stems(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word) for phrase in phrases for word in name_key(phrase).split())


def _tokens(text: str, start: int, end: int) -> Gap:
    return [Token(word, start + first, start + last) for word, first, last in tokenize(text[start:end])]


@lru_cache(maxsize=1 << 14)
def _has_number(text: str) -> bool:
    return bool(find_numbers(text, tokenize(text)))


def _with_comparison(text: str, start: int, end: int, before: Gap, after: Gap) -> tuple[int, int]:
    """A number's segment, with an "under" before it or an "or more" after it that the tagger left out."""
    opening = connectives.take_last(before, bounds.BEFORE, len(before))
    closing = connectives.take_first(after, bounds.AFTER)
    return opening[0].start if opening else start, closing[-1].end if closing else end + text.startswith(
        "+", end
    )
