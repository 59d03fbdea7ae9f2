"""Which words call for which symbols, so that a reading that drops or invents a condition is caught.

It is counted from the training pairs. A word *calls for* a few symbols if one of them is in the form
nearly whenever the word is in the question; a word that predicts no symbol is a filler. The same
count, the other way round, finds the symbols that never appear unless a word asks for them.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

Bag = Mapping[str, int]

_MIN_ASSOCIATION = 0.2
"""How much likelier, in probability, a partner must be in an item's presence than it is in general."""
_TOLERANCE = 0.1
"""The share of an item's uses that may lack all its partners."""


class Lexicon(Struct, frozen=True):
    symbols: dict[str, list[str]] = {}
    """For a word, the symbols of which a form must have one."""
    words: dict[str, list[str]] = {}
    """For a symbol, the words of which a question must have one."""

    @classmethod
    def learn(cls, questions: Sequence[Bag], forms: Sequence[Bag]) -> Lexicon:
        symbols, words = _partners(questions, forms), _partners(forms, questions)
        for word, called in symbols.items():
            for symbol in called:
                if symbol in words and word not in words[symbol]:
                    words[symbol].append(word)
        return cls(symbols, words)

    def with_labels(self, labels: Mapping[str, Sequence[str]]) -> Lexicon:
        """Each symbol also answers to the words of its label."""
        symbols = {word: list(called) for word, called in self.symbols.items()}
        words = {symbol: [*callers, *labels.get(symbol, ())] for symbol, callers in self.words.items()}
        for symbol, label in labels.items():
            for word in label:
                if word in symbols:
                    symbols[word].append(symbol)
        return Lexicon(symbols, words)

    def dropped(self, question: Bag, form: Bag) -> list[str]:
        """The words of the question that nothing in the form answers to."""
        return _lacking(question, form, self.symbols)

    def invented(self, question: Bag, form: Bag) -> list[str]:
        """The symbols of the form that nothing in the question asks for."""
        return [symbol for symbol in form if symbol in self.words and question.keys().isdisjoint(self.words[symbol])]


def _lacking(items: Bag, others: Bag, partners: Mapping[str, list[str]]) -> list[str]:
    return [
        item
        for item, count in items.items()
        if item in partners and sum([others.get(partner, 0) for partner in partners[item]]) < count
    ]


def _partners(bags: Sequence[Bag], others: Sequence[Bag]) -> dict[str, list[str]]:
    """For each item that has them, the partners that cover its uses, chosen greedily."""
    prior = Counter(partner for other in others for partner in other)
    uses: dict[str, list[tuple[int, Bag]]] = defaultdict(list)
    for bag, other in zip(bags, others, strict=True):
        for item, count in bag.items():
            uses[item].append((count, other))

    found = {}
    for item, all_uses in uses.items():
        together = Counter(partner for _, other in all_uses for partner in other)
        elsewhere = max(len(bags) - len(all_uses), 1)
        chosen: list[str] = []
        left = all_uses
        while left:
            counts = Counter(partner for _, other in left for partner in other if partner not in chosen)
            strengths = {
                partner: count / len(left) - (prior[partner] - together[partner]) / elsewhere
                for partner, count in counts.items()
                if together[partner] / len(all_uses) > prior[partner] / len(bags)
            }
            best = max(strengths, key=strengths.__getitem__, default=None)
            if best is None or strengths[best] < _MIN_ASSOCIATION:
                break
            chosen.append(best)
            left = [(count, other) for count, other in left if _lacking({item: count}, other, {item: chosen})]
        if chosen and len(left) <= _TOLERANCE * len(all_uses):
            found[item] = chosen
    return found
