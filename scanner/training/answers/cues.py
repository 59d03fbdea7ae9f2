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
    "at_least": ("least", "since"),
    "at_most": ("most", "until"),
    "count": ("many", "number", "count"),
    "sum": wording.TOTAL,
    "avg": wording.AVERAGE,
    "exclude": ("not", "no", "without", *(phrase.split()[0] for phrase in wording.EXCEPT)),
    "union": ("or", "either"),
}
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
        return 1.0 if word in stems else 0.3 if any(self._alike(word, other) for other in stems) else 0.0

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
