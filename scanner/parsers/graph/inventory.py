"""What a graph parser knows besides its weights. All of it is counted from the training graphs."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.config.graph import GraphConfig
from scanner.graphs.graph import Value
from scanner.graphs.pgn import Token
from scanner.parsers.graph.rules import Rule
from scanner.parsers.graph.words import Sentence, features
from scanner.transition.pgn import CLOSE, Grammar

FILE = "graph.json"
Link = tuple[Token, ...]
"""All that joins one node to another: PGN's EDGE tokens, or the PROPERTY token of a leaf."""
Grades = NDArray[np.uint8]

_BARRED, _NEW, _KNOWN = range(3)
_COUNTS = (1, 2, 4, 10)


class Shape(Struct, frozen=True):
    """What holds of nearly all the training graphs, and so is made to hold of every parse."""

    one_top: bool
    connected: bool
    rooted: bool
    """Edges lead from the one top to every node."""
    tree: bool
    anchored: bool
    """Some nodes have anchors."""


class Inventory(Struct, frozen=True):
    config: GraphConfig
    beam: int
    margin: float
    framework: str | None
    shape: Shape
    grammar: Grammar
    features: list[str]
    """Numbered from 1, as are the rules."""
    rules: list[Rule]
    links: list[Link]
    single_links: list[int]
    """The links of which no node has two."""
    properties: list[tuple[str, list[Rule]]]
    """In anchored graphs: each property's name, and the rules that make its values of a node's text."""
    lexicon: dict[str, dict[int, int]]
    """How often each word had each rule."""
    labels: dict[str, int]


class Reader:
    """Turns a sentence into the network's inputs."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._features = {name: number for number, name in enumerate(inventory.features, 1)}
        self._copying = [(n, rule) for n, rule in enumerate(inventory.rules, 1) if rule.copies]
        self._constants = np.array(
            [_BARRED, *(_KNOWN * (not rule.copies) for rule in inventory.rules)], np.uint8
        )
        self.closing = np.zeros_like(self._constants)
        self.closing[CLOSE] = _NEW
        self._copies = lru_cache(maxsize=1 << 14)(self._copied)
        self._usual = lru_cache(maxsize=1 << 12)(self.grades)

    def features(self, sentence: Sentence) -> NDArray[np.int64]:
        rows = features(sentence, self.inventory.config.word_pairs)
        return np.array([[self._features.get(name, 0) for name in row] for row in rows], np.int64)

    def all_grades(self, sentence: Sentence) -> Grades:
        return np.stack([*map(self._usual, ["", *sentence.words]), self.closing])

    def grades(
        self, word: str, own_rules: Mapping[int, int] = {}, own_labels: Mapping[Value, int] = {}
    ) -> Grades:
        """How well each rule is attested for a word: it does not fit, makes a new label, makes a known
        one, or has been seen with this word so many times.

        A training example passes its own counts, to be left out, so that it looks as a new text will.
        """
        grades, labels = self._constants.copy(), self.inventory.labels
        for rule, label in self._copies(word):
            grades[rule] = _KNOWN if labels.get(label, 0) > own_labels.get(label, 0) else _NEW
        for rule, count in self.inventory.lexicon.get(word.lower(), {}).items():
            if grades[rule] and (others := count - own_rules.get(rule, 0)):
                grades[rule] = _KNOWN + bisect(_COUNTS, others)
        return grades

    def _copied(self, word: str) -> Sequence[tuple[int, str]]:
        return [(number, str(rule(word))) for number, rule in self._copying if rule.fits(word)]
