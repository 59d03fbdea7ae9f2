"""Questions and symbols as the arrays that the network reads, the same in training and in answering."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.funql.tree import Form
from scanner.grounding.utterance import Utterance, Word
from scanner.parsers.arrays import mirror, padded
from scanner.text.english import stem
from scanner.text.wording import FUNCTION_WORDS
from scanner.transition.scope import Scope
from scanner.transition.symbols import Name, Symbol, label_stems
from scanner.transition.tree_system import ANSWER, TreeSystem

SPECIAL_FEATURES = ("<padding>", "<unknown>", "<no word>", "<mention>")
UNKNOWN, NO_WORD, MENTION = 1, 2, 3
IN_LABEL = "<in a label>"
"""In an open domain, the feature of a word that is in the label of one of the question's relations."""
_NEVER_PREDICATES = ("<padding>", "<mention>", "the", "a", "an", "that", "which", "what")
_ENDINGS = ("est", "er", "ing", "ed", "s")

Arrays = dict[str, NDArray[np.generic]]


class Slot(NamedTuple):
    """One referent of one mention. `position` counts the question's words from 1."""

    position: int
    symbol: int
    form: Form


class Question(NamedTuple):
    words: list[str]
    """What a pretrained encoder reads. A mention is blank, so that no name is learned."""
    features: list[tuple[int, ...]]
    slots: list[Slot]
    scope: Scope | None = None
    """In an open domain, its actions: after the shared symbols and the slots, they have its relations."""
    labelled: Sequence[tuple[int, int]] = ()
    """The positions of words, each with the action of a relation that has the word in its label."""


def word_features(word: Word) -> tuple[str, ...]:
    """A word's vector is the sum of its features'. A mention is known only by what it may refer to."""
    if not word.referents:
        return (stem(word.text), *[f"-{ending}" for ending in _ENDINGS if word.text.endswith(ending)][:1])
    kinds = [name for referent in word.referents for name in (referent.symbol, *referent.subjects)]
    return (SPECIAL_FEATURES[MENTION], *(f"@{name}" for name in dict.fromkeys(kinds)))


def concept_labels(symbols: Sequence[Symbol]) -> dict[str, list[str]]:
    return {symbol.concept: label_stems(symbol) for symbol in symbols}


def symbol_features(symbol: Symbol) -> list[str]:
    return [*label_stems(symbol), f"#{symbol.shape or symbol.role}"]


class Inputs:
    def __init__(self, system: TreeSystem, features: Sequence[str], trained: Sequence[Name]) -> None:
        """`trained` lists the symbols that have a learned vector; any other has only its label's."""
        self.system, self.trained = system, trained
        self.features = {feature: number for number, feature in enumerate(features)}
        self._shared = system.symbols[: system.shared]
        self._predicates = np.array([symbol.role == "predicate" for symbol in self._shared], np.float32)
        self._groundable = np.array([feature not in _NEVER_PREDICATES for feature in features], np.float32)
        self._plain = lru_cache(maxsize=1 << 14)(lambda text: self._numbers(word_features(Word(text, 0, 0))))

    def symbols(self) -> Arrays:
        """The arguments of the network's `symbols`."""
        learned = {name: number for number, name in enumerate(self.trained, start=1)}
        rows = [
            [self.features[name] for name in symbol_features(symbol) if name in self.features]
            for symbol in self.system.symbols
        ]
        labels = padded(rows)
        return {
            "learned": np.array([learned.get((s.name, s.arity), 0) for s in self.system.symbols]),
            "labels": labels,
            "shares": ((labels > 0) / np.sqrt((labels > 0).sum(1, keepdims=True).clip(1))).astype(np.float32),
        }

    def general(self, actions: int) -> NDArray[np.float32]:
        """The `general` argument of the network's `predict`."""
        marks = np.zeros(actions, np.float32)
        marks[: len(self._shared)] = [symbol.role == "general" for symbol in self._shared]
        marks[ANSWER] = 2
        return marks

    def question(self, utterance: Utterance, scope: Scope | None = None) -> Question:
        features: list[tuple[int, ...]] = [(NO_WORD,)]
        slots = []
        for position, word in enumerate(utterance.words, start=1):
            features.append(self._numbers(word_features(word)) if word.referents else self._plain(word.text))
            for referent in word.referents:
                slots.append(Slot(position, self.system.numbers[referent.symbol, 0], referent.form))
        words = ["" if word.referents else word.text for word in utterance.words]
        if scope is None:
            return Question(words, features, slots)
        relations, labelled = scope.actions[scope.first_relation :], []
        for position, word in enumerate(utterance.words, start=1):
            named = (
                None if word.referents or word.text in FUNCTION_WORDS else self._named.get(stem(word.text))
            )
            if named and not named.isdisjoint(relations):
                features[position] += (self.features[IN_LABEL],)
                places = enumerate(relations, start=scope.first_relation)
                labelled += [(position, action) for action, symbol in places if symbol in named]
        return Question(words, features, slots, scope, labelled)

    @cached_property
    def _named(self) -> dict[str, set[int]]:
        """For each stem, the symbols that have it in their label."""
        named: dict[str, set[int]] = {}
        for number, symbol in enumerate(self.system.symbols):
            for word in label_stems(symbol):
                named.setdefault(word, set()).add(number)
        return named

    def batch(self, questions: Sequence[Question]) -> Arrays:
        """The arguments of the network's `encode`, but for the symbols' vectors."""
        count, symbols = len(questions), self.system.shared
        words = max([len(question.features) for question in questions])
        slots = max([1, *[len(q.scope.actions) - symbols if q.scope else len(q.slots) for q in questions]])
        rows = [
            row
            for question in questions
            for row in question.features + [()] * (words - len(question.features))
        ]
        features = padded(rows).reshape(count, words, -1)
        actions = np.zeros((count, symbols + slots), np.int64)
        actions[:, :symbols] = np.arange(symbols)
        allowed = np.zeros((count, words, symbols + slots), np.float32)
        groundable = self._groundable[features[:, :, :1]]
        allowed[:, :, :symbols] = groundable * self._predicates
        for row, question in enumerate(questions):
            if scope := question.scope:
                actions[row, : len(scope.actions)] = scope.actions
                allowed[row, :, scope.first_relation : len(scope.actions)] = groundable[row]
            for position, action in question.labelled:
                allowed[row, position, action] = 2
            for action, slot in enumerate(question.slots, start=symbols):
                actions[row, action] = slot.symbol
                allowed[row, slot.position, action] = 1
        mirrors = mirror([len(question.features) for question in questions])
        return {"features": features, "mirror": mirrors, "actions": actions, "allowed": allowed}

    def _numbers(self, names: Sequence[str]) -> tuple[int, ...]:
        known = self.features
        return (known.get(names[0], UNKNOWN), *[known[name] for name in names[1:] if name in known])


def spell(texts: Sequence[Sequence[str]]) -> tuple[list[str], NDArray[np.int64]]:
    """The different words of some texts, and the number of each among those, from 1; 0 for a blank.

    As in `Question.features`, place 0 of a text is no word.
    """
    words = list(dict.fromkeys(filter(None, chain.from_iterable(texts)))) or ["?"]
    numbers = {word: number for number, word in enumerate(["", *words])}
    return words, padded([[0, *map(numbers.__getitem__, text)] for text in texts])
