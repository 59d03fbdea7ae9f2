"""Known words that may stand in for a word that training never met.

The English tables give synonyms. A pretrained encoder gives similar words, but "volcano" is as similar to
"mountain" as "spot" is to "point", so the parser takes one of those only if the rest of the question agrees.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scanner.parsers.grammar.wording import Wording, lemma, wording
from scanner.text.wording import FUNCTION_WORDS

_PLAIN_CUES = {"ask", "be", "do", "have", "wh"}
"""The cues whose words all mean the same to a parser. "Under" and "in" do not."""
_PLAIN_OPERATORS = {"sum", "avg", "max", "min"}
_MIN_SIMILARITY = 0.55
_MOST_SIMILAR = 3
_NEGATING = ("un", "non", "in", "dis")


def synonyms(word: str) -> Iterator[str]:
    """Words and stems that mean the same, best first."""
    tables = wording()
    yield from tables.synonyms.get(lemma(word), ())
    yield from tables.hints.get(lemma(word), ()) if word not in tables.adjectives else ()
    for sense in tables.adjectives.get(word, ()):
        for other, senses in tables.adjectives.items():
            if any(
                (s.degree, s.high, s.nouns[0]) == (sense.degree, sense.high, sense.nouns[0]) for s in senses
            ):
                yield other
    for table, plain in ((tables.cues, _PLAIN_CUES), (tables.operators, _PLAIN_OPERATORS)):
        if (meanings := set(table.get(word, ()))) and meanings <= plain:
            yield from (other for other, own in table.items() if meanings.intersection(own))


class SimilarWords:
    def __init__(self, encoded: Callable[[str], NDArray[np.float32]], known: Iterable[str]) -> None:
        self._encoded = encoded
        self._known = [word for word in known if word not in FUNCTION_WORDS]

    def __call__(self, word: str) -> list[str]:
        """The known words that are most like this one; none for a word that has an opposite."""
        if not (self._known and word.isalpha()) or _is_polar(word, wording()):
            return []
        similarities = self._vectors @ self._embedded([word])[0]
        nearest = np.argsort(-similarities)[:_MOST_SIMILAR]
        alike = [self._known[at] for at in nearest if similarities[at] >= _MIN_SIMILARITY]
        return [other for other in alike if word not in [prefix + other for prefix in _NEGATING]]

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return self._embedded(self._known)

    def _embedded(self, words: list[str]) -> NDArray[np.float32]:
        vectors = np.array(list(map(self._encoded, words)))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _is_polar(word: str, tables: Wording) -> bool:
    """An encoder puts "smallest" next to "largest", and "without" next to "with"."""
    listed = (tables.adjectives, tables.operators, tables.opposites, tables.ordinals, tables.cues)
    return (
        word.endswith("est")
        or any(word in table for table in listed)
        or lemma(word) in tables.lists["contrary"]
        or lemma(word) in tables.units
    )
