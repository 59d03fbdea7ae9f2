"""Known words that may stand in for a word that training never met: from the English tables, and then from
a pretrained encoder, if there is one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scanner.parsers.grammar.wording import Wording, lemma, wording
from scanner.text.numbers import ORDINALS
from scanner.text.wording import FUNCTION_WORDS

_PLAIN_CUES = {"ask", "be", "do", "have", "wh"}
"""The cues whose words all mean the same to a parser. "Under" and "in" do not."""
_PLAIN_OPERATORS = {"sum", "avg", "max", "min"}
_MIN_SIMILARITY = 0.75
"""Below this come narrower words, which would lose a condition: "immigrants" for "citizens"."""
_NEGATING = ("un", "non", "in", "dis")

Vector = NDArray[np.float32]


class StandIns:
    def __init__(
        self, known: Iterable[str], classes: Collection[str], encoded: Callable[[str], Vector] | None
    ) -> None:
        """`known` has the words of training, `classes` the stems that name classes."""
        self._known = [word for word in known if word not in FUNCTION_WORDS]
        self._classes, self._encoded = classes, encoded

    def __call__(self, word: str) -> Iterator[str]:
        """Words and stems, best first."""
        tables = wording()
        yield from tables.synonyms.get(lemma(word), ())
        if word not in tables.adjectives:
            # A hint points to a property: "reside" may ask for someone's city, but never for the cities.
            yield from (hint for hint in tables.hints.get(lemma(word), ()) if hint not in self._classes)
        yield from _same_degree(word, tables)
        for table, plain in ((tables.cues, _PLAIN_CUES), (tables.operators, _PLAIN_OPERATORS)):
            if (meanings := set(table.get(word, ()))) and meanings <= plain:
                yield from (other for other, own in table.items() if meanings.intersection(own))
        if self._encoded and self._known and word.isalpha() and not _is_polar(word, tables):
            similarities = self._vectors @ self._embedded([word])[0]
            nearest = self._known[similarities.argmax()]
            if similarities.max() >= _MIN_SIMILARITY and not _negates(word, nearest):
                yield nearest

    @cached_property
    def _vectors(self) -> Vector:
        return self._embedded(self._known)

    def _embedded(self, words: list[str]) -> Vector:
        assert self._encoded is not None
        vectors = np.array(list(map(self._encoded, words)))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _same_degree(word: str, tables: Wording) -> Iterator[str]:
    """The adjectives at the same end of the same scale: "highest" for "tallest"."""
    wanted = {(sense.degree, sense.high, sense.nouns[0]) for sense in tables.adjectives.get(word, ())}
    for other, senses in tables.adjectives.items() if wanted else ():
        if any((sense.degree, sense.high, sense.nouns[0]) in wanted for sense in senses):
            yield other


def _is_polar(word: str, tables: Wording) -> bool:
    """An encoder puts "smallest" next to "largest", and "without" next to "with"."""
    listed = (tables.adjectives, tables.operators, tables.opposites, ORDINALS, tables.cues)
    return (
        word.endswith("est")
        or any(word in table for table in listed)
        or lemma(word) in tables.lists["contrary"]
        or lemma(word) in tables.units
    )


def _negates(word: str, other: str) -> bool:
    return any(prefix + a == b for prefix in _NEGATING for a, b in ((word, other), (other, word)))
