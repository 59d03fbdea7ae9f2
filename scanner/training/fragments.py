"""Finds the phrase behind each part of a form, from word alignments that are learned from the examples.

In "What is the capital of the largest state?", `largest(state(all))` is "the largest state". Each node is
*anchored* to at most one word, a subtree is a *fragment* if no other node's anchor lies among its own,
and the words between two anchors go to the side that they usually keep to. It works in any language.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from scanner.funql.language import Language
from scanner.funql.tree import ALL, Call, Form
from scanner.grounding.lexicon import translations
from scanner.grounding.utterance import Utterance, Word
from scanner.text.english import stem

_MENTION, _EDGE = "<mention>", "<edge>"
_WEAKEST = 0.02
"""The least product of p(word | symbol) and p(symbol | word) that makes an anchor."""
_IN_ORDER = 0.01
"""Between equal words, nodes take them in their own order."""

Path = tuple[int, ...]
"""Which argument to take at each level, from the root down."""


class Fragment(NamedTuple):
    start: int
    end: int
    """Its words are `words[start:end]`."""
    path: Path
    form: Form
    parent: str
    last: bool
    """Whether no anchor follows it."""


class _Node(NamedTuple):
    path: Path
    form: Form
    parent: str
    symbol: str


def fragments(examples: Sequence[tuple[Utterance, Form]], language: Language) -> list[list[Fragment]]:
    """The fragments of each example."""
    trees = [list(_nodes(form, language))[1:] for _, form in examples]
    questions = [[_key(word) for word in utterance.words] for utterance, _ in examples]
    symbols = [[node.symbol for node in nodes if node.form != ALL] for nodes in trees]
    forwards, backwards = translations(questions, symbols), translations(symbols, questions)
    strengths = {
        (word, symbol): value * backwards[symbol].get(word, 0)
        for word, row in forwards.items()
        for symbol, value in row.items()
    }
    anchors = [
        _anchors(utterance.words, nodes, strengths)
        for (utterance, _), nodes in zip(examples, trees, strict=True)
    ]
    gaps = _Gaps(questions, anchors)
    return [list(_fragments(*each, gaps)) for each in zip(questions, trees, anchors, strict=True)]


def _nodes(form: Form, language: Language, path: Path = (), parent: str = "") -> Iterator[_Node]:
    if not isinstance(form, Call) or language.is_leaf(form):
        yield _Node(path, form, parent, _MENTION if not isinstance(form, Call) or form.args else form.name)
        return
    yield _Node(path, form, parent, form.name)
    for number, argument in enumerate(form.args):
        yield from _nodes(argument, language, (*path, number), form.name)


def _key(word: Word) -> str:
    return _MENTION if word.referents else stem(word.text)


def _anchors(
    words: Sequence[Word], nodes: Sequence[_Node], strengths: dict[tuple[str, str], float]
) -> dict[int, _Node]:
    """The node of each word that has one, by position."""
    gains = np.zeros((len(words), len(nodes)))
    for at, word in enumerate(words):
        bearers = [form for referent in word.referents for form in (referent.form, *referent.namesakes)]
        for number, node in enumerate(nodes):
            is_mention = bearers or node.symbol == _MENTION
            strength = node.form in bearers if is_mention else strengths.get((_key(word), node.symbol), 0)
            if strength > _WEAKEST:
                apart = at / len(words) - number / len(nodes)
                gains[at, number] = math.log(strength / _WEAKEST) - _IN_ORDER * apart**2
    chosen = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {int(at): nodes[number] for at, number in chosen if gains[at, number] > 0}


class _Gaps:
    """Which words tend to follow each symbol's anchor, and which to precede it."""

    def __init__(self, questions: Sequence[Sequence[str]], anchors: Sequence[dict[int, _Node]]) -> None:
        self._beside: Counter[tuple[str, int, str]] = Counter()
        self._uses: Counter[tuple[str, int]] = Counter()
        for words, anchored in zip(questions, anchors, strict=True):
            for left, right in pairwise([-1, *anchored, len(words)]):
                # At an edge of the question, words such as "what is" say nothing of the anchor beside them.
                inner = left in anchored and right in anchored
                for side, at in enumerate((left, right)):
                    if inner or at not in anchored:
                        symbol = _symbol(anchored, at)
                        self._uses[symbol, side] += 1
                        self._beside.update((symbol, side, word) for word in words[left + 1 : right])

    def cut(self, words: Sequence[str], anchored: dict[int, _Node], left: int, right: int) -> int:
        """Between two anchors, the position of the first word that belongs to the second."""

        def share(side: int, word: str) -> float:
            symbol = _symbol(anchored, (left, right)[side])
            return self._beside[symbol, side, word] / (self._uses[symbol, side] + 1)

        def fit(cut: int) -> float:
            return sum(share(at >= cut, words[at]) for at in range(left + 1, right))

        return max(range(left + 1, right + 1), key=fit)


def _symbol(anchored: dict[int, _Node], at: int) -> str:
    return anchored[at].symbol if at in anchored else _EDGE


def _fragments(
    words: Sequence[str], nodes: Sequence[_Node], anchored: dict[int, _Node], gaps: _Gaps
) -> Iterator[Fragment]:
    places = [-1, *anchored, len(words)]
    for node in nodes:
        own = [
            rank
            for rank, other in enumerate(anchored.values(), start=1)
            if other.path[: len(node.path)] == node.path
        ]
        if node in anchored.values() and own[-1] - own[0] + 1 == len(own):
            start = gaps.cut(words, anchored, places[own[0] - 1], places[own[0]])
            end = gaps.cut(words, anchored, places[own[-1]], places[own[-1] + 1])
            if node.symbol == _MENTION:
                start, end = places[own[0]], places[own[0]] + 1
            yield Fragment(start, end, node.path, node.form, node.parent, own[-1] == len(anchored))
