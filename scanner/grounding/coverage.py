"""Checks that a form accounts for a whole question: an answer with a condition dropped is a wrong answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scanner.funql.tree import Form
from scanner.grounding.lexicon import Bag, Lexicon, Pair
from scanner.grounding.utterance import NUMBER, Utterance, Word
from scanner.text.english import stem
from scanner.text.wording import AVERAGE, FUNCTION_WORDS, SYNONYMS, TOTAL

_MIN_TYPO_LENGTH = 7
"""Shorter words are too often a letter away from another real word: "county" and "country"."""
_OPERATOR_LABELS = {
    **{name: ["number"] for name in ("count", "most", "fewest")},
    "sum": list(map(stem, TOTAL)),
    "avg": list(map(stem, AVERAGE)),
}
"""Words that these operators answer to, whatever a few examples seemed to show."""


class Usage(Struct, frozen=True):
    """How the training questions used their words."""

    spellings: dict[str, str]
    """A spelling for each known stem."""
    lexicon: Lexicon
    idle: list[str]
    """Mentions that forms often leave out, such as the one country of a national database."""

    @classmethod
    def learn(
        cls,
        examples: Sequence[tuple[Utterance, Bag, Collection[Form]]],
        labels: Mapping[str, Sequence[str]],
        leaves: Collection[str],
        open_domain: bool = False,
    ) -> Usage:
        """From utterances, each with the symbols of its form and the referents that the form uses."""
        spellings: dict[str, str] = {}
        mentioned: Counter[str] = Counter()
        unused: Counter[str] = Counter()
        for utterance, _, constants in examples:
            for at, word in enumerate(utterance.words):
                if word.referents:
                    key = _mention_key(utterance.words, at)
                    mentioned[key] += 1
                    unused[key] += not _is_used(word, constants)
                else:
                    spellings.setdefault(_key(word.text), word.text)
        if open_domain:
            return cls(spellings, Lexicon(), [])
        idle = [key for key, count in unused.items() if count >= 2 and count > 0.05 * mentioned[key]]
        pairs = [
            Pair(content_words(u), list(map(_competitor, u.words)), symbols) for u, symbols, _ in examples
        ]
        return cls(spellings, Lexicon.learn(pairs, labels, leaves), idle)


def content_words(utterance: Utterance) -> Bag:
    bag: dict[str, int] = {}
    for word in utterance.words:
        if not (word.referents or word.text in FUNCTION_WORDS):
            key = stem(word.text)
            bag[key] = bag.get(key, 0) + 1
    return bag


class Coverage:
    def __init__(
        self,
        usage: Usage,
        labels: Mapping[str, Sequence[str]],
        synonyms: Callable[[str], Iterable[str]] = lambda _: (),
    ) -> None:
        """`labels` gives the stems of each symbol's label. They are known even if training lacked them.

        `synonyms` gives the words that may stand in for an unknown one, best first.
        """
        function_stems = set(map(stem, FUNCTION_WORDS))
        labels = {symbol: [s for s in stems if s not in function_stems] for symbol, stems in labels.items()}
        unmet: dict[str, list[str]] = {
            s: [] for stems in labels.values() for s in stems if s not in usage.spellings
        }
        lexicon = replace(usage.lexicon, symbols=usage.lexicon.symbols | unmet)
        self._lexicon = lexicon.with_labels(labels).with_labels(_OPERATOR_LABELS)
        self._synonyms = synonyms
        self._spellings = usage.spellings | {key: key for key in unmet}
        self._idle = frozenset(usage.idle)
        self._known_as = lru_cache(maxsize=1 << 14)(self._find_known)

    def knows(self, word: str) -> bool:
        return self._known_as(word) is not None

    def in_known_words(self, utterance: Utterance) -> tuple[Utterance, list[str], list[tuple[str, str]]]:
        """The utterance in words that the parser knows, the words that have none, and the typos mended."""
        words, unknown, corrected = [], [], []
        for word in utterance.words:
            known = word.text if word.referents else self._known_as(word.text)
            if known == word.text:
                words.append(word)
            elif known is not None:
                words.append(replace(word, text=known))
                if stem(word.text) not in SYNONYMS:
                    corrected.append((utterance.typed(word), known))
            elif word.text not in FUNCTION_WORDS:
                unknown.append(utterance.typed(word))
        return Utterance(utterance.question, tuple(words)), unknown, corrected

    def unplaced(self, utterance: Utterance, symbols: Bag, constants: Collection[Form]) -> list[str] | None:
        """The words that a form drops; None if it adds a symbol, or uses a mention twice."""
        question = content_words(utterance)
        if not (question or any(word.referents for word in utterance.words)):
            return None  # "What is it" asks for no symbol at all.
        dropped = self._lexicon.dropped(question, symbols)
        words, used = [], 0
        for at, word in enumerate(utterance.words):
            if not word.referents:
                if dropped and stem(word.text) in dropped:
                    words.append(utterance.typed(word))
            elif _is_used(word, constants):
                used += 1
            elif _mention_key(utterance.words, at) not in self._idle:
                words.append(utterance.typed(word))
        adds = not words and (len(constants) > used or self._lexicon.invented(question, symbols))
        return None if adds else words

    def _find_known(self, word: str) -> str | None:
        key = _key(word)
        if key in self._spellings:
            return word
        if word in FUNCTION_WORDS:
            return None
        near = SYNONYMS.get(key) or self._stand_ins(word, key)
        return next((self._spellings[other] for other in near if other in self._spellings), None)

    def _stand_ins(self, word: str, key: str) -> Iterator[str]:
        for other in self._synonyms(word):
            yield other if other in self._spellings else _key(other)
        if len(key) >= _MIN_TYPO_LENGTH:
            yield from _one_edit_from(key, self._spellings)


class OpenCoverage(Coverage):
    """In an open domain most questions have a new word or a false mention, so none is refused for that."""

    def in_known_words(self, utterance: Utterance) -> tuple[Utterance, list[str], list[tuple[str, str]]]:
        return utterance, [], []

    def unplaced(self, utterance: Utterance, symbols: Bag, constants: Collection[Form]) -> list[str] | None:
        return None if len(constants) > sum(_is_used(word, constants) for word in utterance.words) else []


def _key(word: str) -> str:
    """A function word is known only as itself: "name the rivers" teaches nothing about "the names of"."""
    return f"={word}" if word in FUNCTION_WORDS else stem(word)


def _competitor(word: Word) -> str:
    return f"@{word.referents[0].symbol}" if word.referents else _key(word.text)


def _one_edit_from(word: str, known: Iterable[str]) -> list[str]:
    from rapidfuzz.distance import OSA

    return [
        other for other in known if other[0] == word[0] and OSA.distance(word, other, score_cutoff=1) == 1
    ]


def _is_used(word: Word, constants: Collection[Form]) -> bool:
    return any(referent.form in constants for referent in word.referents)


def _mention_key(words: Sequence[Word], at: int) -> str:
    """A number is idle only before the same word as in training: "all 50 states"."""
    referent = words[at].referents[0]
    following = [stem(word.text) for word in words[at + 1 : at + 2] if referent.symbol == NUMBER]
    return " ".join([str(referent.form), *following])
