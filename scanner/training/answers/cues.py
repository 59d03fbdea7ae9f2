"""Which words point to which symbols before anything is learned, and what a symbol costs the search."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache

from scanner.funql.language import Language
from scanner.grounding.lexicon import Bag
from scanner.text import wording
from scanner.text.english import stem
from scanner.transition.symbols import label_stems, symbol_of

_SUPERLATIVES = ("largest_one", "max", "most", "top"), ("smallest_one", "min", "fewest", "bottom")
_OPERATOR_WORDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_SUPERLATIVES[0], wording.GREATEST),
    **dict.fromkeys(_SUPERLATIVES[1], wording.LEAST),
    **{name: tuple(phrase.split()[0] for phrase in phrases) for name, phrases in wording.COMPARISONS.items()},
    "at_least": ("least", "since", "more"),
    "at_most": ("most", "until", "less"),
    "count": ("many", "number", "count"),
    "sum": wording.TOTAL,
    "avg": wording.AVERAGE,
    "exclude": ("not", "no", "without", *(phrase.split()[0] for phrase in wording.EXCEPT)),
    "union": ("or", "either"),
}
_ENDINGS = dict.fromkeys((*_SUPERLATIVES[0], *_SUPERLATIVES[1]), ("est", "most", "top", "first", "last")) | {
    "greater": ("er", "than"),
    "less": ("er", "than", stem("before")),
}
"""How the words end that may ask for an operator, though they do not say which way it goes."""
_SAME_START = 4
_RAREST, _ASKING, _CUE_CHANCE = 0.02, 0.15, 0.6
_LEAST_COST = 0.3


class Cues:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._stems = cache(self._find_stems)
        self._alike = cache(_alike)

    def strength(self, word: str, symbol: str) -> float:
        """From 0 to 1: how far a stem points to a symbol."""
        stems = self._stems(symbol)
        if word in stems:
            return 1.0
        hints = word.endswith(_ENDINGS.get(symbol, ())) or any(self._alike(word, other) for other in stems)
        return 0.3 * hints

    @staticmethod
    def needs_word(symbol: str) -> bool:
        """Joins and totals go unsaid, but nobody means a superlative or a negation without a word for it."""
        return symbol in _OPERATOR_WORDS and symbol not in ("sum", "union")

    def _find_stems(self, symbol: str) -> frozenset[str]:
        entry = self._language.schema.properties.get(symbol[:-2])
        words = [
            *_OPERATOR_WORDS.get(symbol, ()),
            *((*entry.high, *entry.low, *entry.units) if entry else ()),
        ]
        stems = {*map(stem, words), *label_stems(symbol_of(symbol, 1, self._language))}
        return frozenset(stems.difference(map(stem, wording.FUNCTION_WORDS)))


class Prices:
    """What each symbol costs the search for one question: little if one of its words asks for it."""

    def __init__(self, cues: Cues, words: Bag, learned: Mapping[str, Mapping[str, float]]) -> None:
        """`learned` is what `Agreement.translations` gives, if anything."""
        self._cues, self._learned = cues, learned
        self._words = [word for word, count in words.items() for _ in range(count)]
        self.cost, self.askers = cache(self._cost), cache(self._askers)

    def _chance(self, word: str, symbol: str) -> float:
        return max(
            _CUE_CHANCE * self._cues.strength(word, symbol), self._learned.get(word, {}).get(symbol, 0)
        )

    def _cost(self, symbol: str) -> float:
        unasked = max(_RAREST, self._learned.get("", {}).get(symbol, 0))
        chance = max([unasked, *(self._chance(word, symbol) for word in self._words)])
        return round(_LEAST_COST - math.log(min(chance, 1)), 1)

    def _askers(self, symbol: str) -> int:
        """A bit for each word that asks for the symbol."""
        return sum(1 << at for at, word in enumerate(self._words) if self._chance(word, symbol) > _ASKING)


def _alike(word: str, other: str) -> bool:
    same_start = len(word) >= _SAME_START and word[:_SAME_START] == other[:_SAME_START]
    return same_start or other in wording.SYNONYMS.get(word, ())
