"""Which words call for which symbols, so that a reading that drops or invents a condition is caught.

It is counted from the training pairs. IBM Model 1 finds the symbols that each word accounts for. A
word *calls for* those if one of them is in the form nearly whenever the word is in the question; any
other word is a filler. Likewise a symbol *needs* its words if it hardly appears without one of them.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from scanner.text.wording import SYNONYMS

Bag = Mapping[str, int]

_NO_WORD = ""
_ROUNDS = 12
_FEW_USES = 3
_MIN_TRANSLATION = 0.1
_MIN_ASSOCIATION = 0.2
"""How much likelier a symbol must be with a word than without it."""
_TOLERANCE = 0.1
"""The share of a word's or symbol's uses that may lack all its partners."""


class Pair(NamedTuple):
    content: Bag
    """The content words of a question."""
    others: Sequence[str]
    """Its function words and mentions, which only compete with those for the symbols."""
    symbols: Bag


class Lexicon(Struct, frozen=True):
    symbols: dict[str, list[str]] = {}
    """For a word, the symbols of which a form must have one."""
    words: dict[str, list[str]] = {}
    """For a symbol, the words of which a question must have one."""
    idioms: dict[str, list[str]] = {}
    """For a word, the next content words before which it calls for nothing: "number (of) people"."""

    @classmethod
    def learn(
        cls, pairs: Sequence[Pair], labels: Mapping[str, Sequence[str]], leaves: Collection[str]
    ) -> Lexicon:
        """`labels` gives the words in each symbol's label. No other word calls for one of the `leaves`."""
        questions, forms = [pair.content for pair in pairs], [pair.symbols for pair in pairs]
        translated = translations([[*pair.content, *pair.others] for pair in pairs], forms)
        for word, row in translated.items():
            for leaf in (leaf for leaf in leaves if leaf in row and word not in labels.get(leaf, ())):
                del row[leaf]
        prior = Counter(symbol for form in forms for symbol in form)
        called = {
            word: _called_for(uses, translated[word], prior, len(forms))
            for word, uses in _uses(questions, forms).items()
        }
        company = _uses(questions, questions)
        symbols = {
            word: list(
                dict.fromkeys([*found, *(s for w in SYNONYMS.get(word, ()) for s in called.get(w, [])[:2])])
            )
            for word, found in called.items()
            if found
        }
        callers = defaultdict(list)
        for word, found in symbols.items():
            for symbol in found:
                callers[symbol].append(word)
        words = {
            symbol: callers[symbol]
            for symbol, uses in _uses(forms, questions).items()
            if not any(question.keys().isdisjoint(callers[symbol]) for _, question in uses)
        }
        symbols = {
            word: found for word, found in symbols.items() if not _is_bystander(word, company, symbols)
        }
        return cls(symbols, words, cls(symbols)._idioms(pairs))

    def _idioms(self, pairs: Sequence[Pair]) -> dict[str, list[str]]:
        uses: Counter[tuple[str, str]] = Counter()
        idle: Counter[tuple[str, str]] = Counter()
        for question, _, form in pairs:
            dropped = self.dropped(question, form)
            uses.update(pairwise(question))
            idle.update(phrase for phrase in pairwise(question) if phrase[0] in dropped)
        idioms = defaultdict(list)
        for (word, following), count in idle.items():
            if count >= _FEW_USES and count > uses[word, following] / 2:
                idioms[word].append(following)
        return dict(idioms)

    def with_labels(self, labels: Mapping[str, Sequence[str]]) -> Lexicon:
        """Each symbol also answers to the words of its label."""
        symbols = {word: list(called) for word, called in self.symbols.items()}
        words = {symbol: [*callers, *labels.get(symbol, ())] for symbol, callers in self.words.items()}
        for symbol, label in labels.items():
            for word in label:
                if word in symbols and symbol not in symbols[word]:
                    symbols[word].append(symbol)
        return Lexicon(symbols, words, self.idioms)

    def dropped(self, question: Bag, form: Bag) -> list[str]:
        """The words of the question that nothing in the form answers to."""
        symbols = self.symbols
        return [
            word
            for word, count in question.items()
            if word in symbols
            and (found := _count(form, symbols[word])) < count
            and found + self._is_idiom(word, question) < count
        ]

    def _is_idiom(self, word: str, question: Bag) -> bool:
        return any((word, following) in pairwise(question) for following in self.idioms.get(word, ()))

    def invented(self, question: Bag, form: Bag) -> list[str]:
        """The symbols of the form that nothing in the question asks for."""
        return [
            symbol
            for symbol in form
            if symbol in self.words and question.keys().isdisjoint(self.words[symbol])
        ]


def _is_bystander(
    word: str, company: Mapping[str, list[tuple[int, Bag]]], symbols: Mapping[str, Sequence[str]]
) -> bool:
    """Whether a rare word only seems to call for its symbols: common words beside it always did so too."""
    if len(company[word]) > _FEW_USES or word in SYNONYMS:
        return False
    for _, question in company[word]:
        common = [other for other in question if len(company[other]) > _FEW_USES]
        if not {symbol for other in common for symbol in symbols.get(other, ())} >= set(symbols[word]):
            return False
    return True


def _count(bag: Bag, items: Sequence[str]) -> int:
    return sum([bag[item] for item in items if item in bag])


def _uses(bags: Sequence[Bag], others: Sequence[Bag]) -> dict[str, list[tuple[int, Bag]]]:
    """For each item, how often it is in each bag that has it, with that bag's counterpart."""
    uses = defaultdict(list)
    for bag, other in zip(bags, others, strict=True):
        for item, count in bag.items():
            uses[item].append((count, other))
    return uses


def translations(
    questions: Sequence[Sequence[str]], forms: Sequence[Collection[str]]
) -> dict[str, dict[str, float]]:
    """p(symbol | word) under IBM Model 1."""
    pairs: dict[tuple[str, str], int] = {}
    generated = [
        (question, symbol) for question, form in zip(questions, forms, strict=True) for symbol in form
    ]
    links = [
        (number, pairs.setdefault((word, symbol), len(pairs)))
        for number, (question, symbol) in enumerate(generated)
        for word in dict.fromkeys([_NO_WORD, *question])
    ]
    event, pair = np.array(links).T
    source = np.unique([word for word, _ in pairs], return_inverse=True)[1]
    probability = np.ones(len(pairs))
    for _ in range(_ROUNDS):
        weight = probability[pair]
        counts = np.bincount(pair, weight / np.bincount(event, weight)[event])
        probability = counts / np.bincount(source, counts)[source]
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for (word, symbol), value in zip(pairs, probability.tolist(), strict=True):
        table[word][symbol] = value
    return table


def _called_for(
    uses: list[tuple[int, Bag]], translations: Mapping[str, float], prior: Mapping[str, int], total: int
) -> list[str]:
    """A word's likely translations, and then whatever best covers its other uses; none for a filler."""
    together = Counter(symbol for _, form in uses for symbol in form)
    without = {s: (prior[s] - count) / max(total - len(uses), 1) for s, count in together.items()}
    related = [symbol for symbol, count in together.items() if count / len(uses) > without[symbol]]
    related = sorted((s for s in related if s in translations), key=lambda symbol: -translations[symbol])
    # A few uses cannot tell which of a word's translations is the real one.
    likeliest = translations[related[0]] if related and len(uses) > _FEW_USES else 0
    chosen = [symbol for symbol in related if translations[symbol] >= max(_MIN_TRANSLATION, 0.7 * likeliest)]
    while left := [form for count, form in uses if _count(form, chosen) < count]:
        counts = Counter(symbol for form in left for symbol in form)
        strengths = {s: counts[s] / len(left) - without[s] for s in related if counts[s] and s not in chosen}
        best = max(strengths, key=strengths.__getitem__, default=None)
        if best is None or strengths[best] < _MIN_ASSOCIATION:
            break
        chosen.append(best)
    return chosen if len(left) <= _TOLERANCE * len(uses) else []
