"""How a label is copied from the text: `_cancel_v_1` is "Canceling" in lower case, less "ing", in a frame."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from scanner.graphs.graph import Value

_MIN_STEM = 3
_MAX_ENDING = 4
_MIN_WORDS = 3
"""A rule that fits fewer words than this is an accident, and their labels are learned as constants."""


class Rule(Struct, frozen=True, omit_defaults=True):
    constant: Value = None
    copies: bool = False
    lower: bool = False
    ending: str = ""
    """What is taken off the text. With `prefix` and `suffix`, which are then put round it."""
    prefix: str = ""
    suffix: str = ""
    leaf: bool = False
    """Whether it makes a property's value rather than a node."""

    def fits(self, text: str) -> bool:
        return not self.copies or (len(text) > len(self.ending) and text.lower().endswith(self.ending))

    def __call__(self, text: str) -> Value:
        if not self.copies:
            return self.constant
        stem = (text.lower() if self.lower else text).removesuffix(self.ending)
        return self.prefix + stem + self.suffix


COPY = Rule(copies=True)


@lru_cache(maxsize=1 << 16)
def copying_rules(text: str, label: Value, leaf: bool = False) -> tuple[Rule, ...]:
    """The rules that make the label from the text, with the least taken off it."""
    if not text or not isinstance(label, str):
        return ()
    is_word = text[-_MAX_ENDING - 1 :].isalpha()
    for taken in range(1 + max(min(_MAX_ENDING, len(text) - _MIN_STEM), 0) * is_word):
        rules = []
        for lower, cased in ((False, text), (True, text.lower())):
            stem, ending = cased[: len(cased) - taken], cased[len(cased) - taken :]
            prefix, found, suffix = label.partition(stem)
            added = next((place for place, letter in enumerate(suffix) if not letter.isalnum()), len(suffix))
            may_add = _MAX_ENDING * (is_word and len(stem) >= _MIN_STEM)
            if found and not prefix[-1:].isalnum() and added <= may_add and ending == ending.lower():
                rules.append(Rule(None, True, lower, ending, prefix, suffix, leaf))
        if rules:
            return tuple(rules)
    return ()


Use = tuple[str, Value, bool]
"""A text, the label made of it, and whether that is a leaf's."""


def learn_rules(uses: Iterable[Use]) -> list[Rule]:
    """Rules enough for all these uses, the most general first."""
    counts = Counter(uses)
    texts: dict[Rule, set[str]] = defaultdict(set)
    for use in counts:
        for rule in copying_rules(*use):
            texts[rule].add(use[0].lower())
    general = [rule for rule in texts if len(texts[rule]) >= _MIN_WORDS]
    ranks = numbered(sorted(general, key=lambda rule: -len(texts[rule])))
    needed = dict.fromkeys(rule_for(use, ranks) for use in counts)
    return sorted(needed, key=lambda rule: ranks.get(rule, len(ranks)))


def rule_for(use: Use, ranks: Mapping[Rule, int]) -> Rule:
    """The first of the ranked rules that copies the label; failing that, the label as a constant."""
    copying = (rule for rule in copying_rules(*use) if rule in ranks)
    return min(copying, key=ranks.__getitem__, default=None) or Rule(use[1], leaf=use[2])


def numbered(rules: Sequence[Rule], start: int = 0) -> dict[Rule, int]:
    return {rule: number for number, rule in enumerate(rules, start)}
