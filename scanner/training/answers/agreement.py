"""Tells the forms that mean the question from those that give its answer by accident.

An accident does not repeat: the same word goes with the same symbol only in the right forms. So a
small generative model is fitted to all the questions by EM. A form is drawn symbol by symbol, each
given its parent, and each word of the question is then said by one of its symbols (IBM Model 1). A
question is judged by the counts of the *other* questions, so that it cannot vouch for itself.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form
from scanner.grounding.coverage import content_words
from scanner.grounding.utterance import Utterance
from scanner.training.answers.cues import Cues

_ROUNDS = 8
_UNSAID = 0.2
"""The chance that a word comes from no symbol."""
_SMOOTHING = 3.0
_CUE_COUNT = 2.0
"""How many uses a label or an operator's usual word is worth."""
_SHAPE_WEIGHT = 0.5
_NODE_COST = 0.7
_ANSWERED = 2.5
"""The gain for each word that has a symbol of its own. Model 1 alone lets one symbol say all the words."""
_ASKING, _HINTING = 0.5, 0.1
"""A word asks for a symbol that it labels, or that says this share of its uses."""

Array = NDArray[np.float64]


class Pair(NamedTuple):
    utterance: Utterance
    forms: Sequence[Form]


class _Question:
    def __init__(self, pair: Pair, agreement: Agreement) -> None:
        bag, mentions = content_words(pair.utterance), [w for w in pair.utterance.words if w.referents]
        trees = [_nodes(form, "", agreement.language) for form in pair.forms]
        self.symbols = list(
            dict.fromkeys(name for tree in trees for parent, name, _ in tree if parent and name)
        )
        self.words, self.uses = list(bag), np.array(list(bag.values()), float)
        self.bags = np.zeros((len(trees), len(self.symbols)))
        places = {symbol: place for place, symbol in enumerate(self.symbols)}
        edges, owners, used = [], [], []
        for row, tree in enumerate(trees):
            for parent, name, _ in tree[1:]:
                edges.append(agreement.edges.setdefault((parent, name), len(agreement.edges)))
                owners.append(row)
                if name:
                    self.bags[row, places[name]] += 1
            leaves = {form for _, name, form in tree if not name}
            used.append(sum(any(r.form in leaves for r in word.referents) for word in mentions))
        self.edges, self.owners = np.array(edges), np.array(owners)
        self.used, self.mentions = np.array(used), len(mentions)
        self.cues = np.array([[agreement.cues.strength(w, s) for s in self.symbols] for w in self.words])
        self.cues = self.cues.reshape(len(self.words), len(self.symbols))
        self.needs_word = np.array([agreement.cues.needs_word(symbol) for symbol in self.symbols], bool)
        self.unasked: Array = np.zeros(len(trees))
        """For each form, how many of its operators no word asks for."""
        self.said: Array = np.zeros_like(self.cues)
        """How often each word is said by each symbol, in expectation."""
        self.posterior: Array = np.full(len(trees), 1 / len(trees))

    def update(self, counts: Array, totals: Array, uses: Array, words: int, priors: Array) -> None:
        """`counts` [words, symbols] and their `totals` include this question's own.

        Its words have so many `uses` among all the `words` of the questions.
        """
        background = uses / words
        others = (counts - self.said).clip(0) + _CUE_COUNT * self.cues + _SMOOTHING * background[:, None]
        says = others / ((totals - self.said.sum(0)).clip(0) + _SMOOTHING + _CUE_COUNT)
        shares = self.bags * ((1 - _UNSAID) / self.bags.sum(1, keepdims=True).clip(1))
        chances = shares @ says.T + _UNSAID * background
        asks = (self.cues == 1) | (counts - self.said > _ASKING * (uses[:, None] + 1))
        answered = np.minimum(np.minimum(self.bags @ asks.T, self.uses).sum(1), self.bags @ asks.any(0))
        hints = (self.cues > 0) | (counts - self.said > _HINTING * uses[:, None] + 0.5)
        self.unasked = self.bags @ (self.needs_word & ~hints.any(0))
        scores = np.log(chances) @ self.uses + priors + _ANSWERED * (answered - self.unasked)
        self.posterior = np.exp(scores - scores.max())
        self.posterior /= self.posterior.sum()
        self.said = says * ((self.posterior[:, None] * self.uses / chances).T @ shares)


class Agreement:
    def __init__(self, pairs: Sequence[Pair], cues: Cues, language: Language) -> None:
        """Each pair has at least one form."""
        self.cues, self.language = cues, language
        self.edges: dict[tuple[str, str], int] = {}
        self._questions = [_Question(pair, self) for pair in pairs]
        self._number()
        for _ in range(_ROUNDS if pairs else 0):
            self._round()

    @property
    def posteriors(self) -> list[Array]:
        """For each pair, the probability of each form: 0 if it has an operator that no word asks for."""
        return [question.posterior * (question.unasked == 0) for question in self._questions]

    def translations(self) -> Mapping[str, Mapping[str, float]]:
        """For each word, the share of its uses that each symbol says. For "", how often each says none."""
        uses: Counter[str] = Counter({"": len(self._questions)})
        said: dict[str, dict[str, float]] = {}
        for question in self._questions:
            uses.update(dict(zip(question.words, question.uses.tolist(), strict=True)))
            silent = (question.posterior @ question.bags - question.said.sum(0)).clip(0)
            for word, row in zip(["", *question.words], [silent, *question.said], strict=True):
                counts = said.setdefault(word, {})
                for symbol, share in zip(question.symbols, row.tolist(), strict=True):
                    counts[symbol] = counts.get(symbol, 0) + share
        return {word: {s: n / (uses[word] + 1) for s, n in row.items()} for word, row in said.items()}

    def _round(self) -> None:
        questions = self._questions
        said = np.concatenate([question.said.ravel() for question in questions])
        counts = np.bincount(np.concatenate(self._pairs), said).astype(float)
        totals = np.bincount(
            np.concatenate(self._symbols), np.concatenate([q.said.sum(0) for q in questions])
        ).astype(float)
        shapes = _SHAPE_WEIGHT * self._shapes() - _NODE_COST
        used = sum(question.posterior @ question.used for question in questions)
        unused = sum(question.mentions for question in questions) - used
        odds = np.log((used + 10) / (unused + 1))
        for q, pairs, symbols, uses in zip(questions, self._pairs, self._symbols, self._uses, strict=True):
            priors = np.bincount(q.owners, shapes[q.edges]) + odds * q.used
            q.update(np.reshape(counts[pairs], q.said.shape), totals[symbols], uses, self._words, priors)

    def _number(self) -> None:
        pairs: dict[tuple[str, str], int] = {}
        symbols: dict[str, int] = {}
        uses = Counter(word for question in self._questions for word in question.words)
        self._words = uses.total()
        self._pairs = [
            np.array([pairs.setdefault((w, s), len(pairs)) for w in q.words for s in q.symbols], np.intp)
            for q in self._questions
        ]
        self._symbols = [
            np.array([symbols.setdefault(s, len(symbols)) for s in q.symbols], np.intp)
            for q in self._questions
        ]
        self._uses = [np.array([uses[word] for word in q.words], float) for q in self._questions]

    def _shapes(self) -> Array:
        """log p(symbol | parent) for each of `edges`."""
        edges = np.concatenate([question.edges for question in self._questions])
        counts = np.bincount(edges, np.concatenate([q.posterior[q.owners] for q in self._questions]))
        parents, children = (
            np.unique(side, return_inverse=True)[1] for side in zip(*self.edges, strict=True)
        )
        alone = np.bincount(children, counts) + 1
        backed_off = counts + _SMOOTHING * (alone / alone.sum())[children]
        return np.log(backed_off / (np.bincount(parents, counts) + _SMOOTHING)[parents])


def _nodes(form: Form, parent: str, language: Language) -> list[tuple[str, str, Form]]:
    """Each node's parent, name and form. A leaf has no name."""
    if not isinstance(form, Call) or language.is_leaf(form):
        return [(parent, "", form)]
    below = (node for argument in form.args for node in _nodes(argument, form.name, language))
    return [(parent, form.name, form), *below]
