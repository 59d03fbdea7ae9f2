"""Gives a word to each node that has no anchor: by spelling, else by correlation, else a neighbour's."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from scanner.config.graph import GraphConfig
from scanner.graphs.graph import Value
from scanner.parsers.graph.rules import copying_rules
from scanner.training.graph.outline import ROOT, Outline

_SURE = 3
"""A word that loses this many letters to make a label is only like it."""


def align(training: Sequence[Outline], others: Sequence[Outline], config: GraphConfig) -> None:
    """Set the items' words. Correlations are counted on `training` alone."""
    outlines = [*training, *others]
    for outline in outlines:
        _by_spelling(outline)
    if config.min_association < 1:
        correlations = _correlations(training, config.min_association)
        for outline in outlines:
            _by_correlation(outline, correlations)
    if config.layout == "flat":
        for outline in outlines:
            _from_neighbours(outline)


def _by_spelling(outline: Outline) -> None:
    candidates = {}
    words = [(place, word, word[:_SURE].lower()) for place, word in enumerate(outline.sentence.words, 1)]
    for number, item in enumerate(outline.items):
        if item.word or not isinstance(item.label, str) or not any(map(str.isalnum, item.label)):
            continue
        costs, lowered = {}, item.label.lower()
        for place, word, start in words:
            if start in lowered and word[0] not in ".-_" and (rules := copying_rules(word, item.label)):
                rule = rules[0]
                # The "a" of one.a.01 is no copy, and a number is copied whole or not at all.
                if not any(map(str.isalnum, rule.prefix)) and (word[0].isalpha() or word == item.label):
                    costs[place] = (len(rule.ending) + len(rule.suffix)) // _SURE
        if costs:
            candidates[number] = [place for place, cost in costs.items() if cost == min(costs.values())]
    for number in sorted(candidates, key=lambda number: len(candidates[number])):
        item, places = outline.items[number], candidates[number]
        item.word = _nearest(outline, number, places)
        item.alternatives = tuple(p for p in places if outline.sentence.words[p - 1] == outline.word(item))


def _nearest(outline: Outline, number: int, places: Sequence[int]) -> int:
    """Of the least used places, the nearest to a neighbour's word."""
    if len(places) == 1:
        return places[0]
    used = Counter(item.word for item in outline.items)
    neighbours = [sum(pair) - number for pair in outline.links if number in pair and ROOT not in pair]
    near = [outline.items[other].word for other in neighbours if outline.items[other].word]
    return min(places, key=lambda place: (used[place], min((abs(place - w) for w in near), default=0)))


def _unclaimed(outline: Outline) -> dict[str, list[int]]:
    claimed, places = {item.word for item in outline.items}, defaultdict(list)
    for place, word in enumerate(outline.sentence.words, 1):
        if place not in claimed:
            places[word.lower()].append(place)
    return places


def _correlations(outlines: Sequence[Outline], least: float) -> dict[tuple[Value, str], float]:
    """The phi coefficient, over sentences, of each label and word that spelling left apart."""
    labels: Counter[Value] = Counter()
    words: Counter[str] = Counter()
    both: Counter[tuple[Value, str]] = Counter()
    for outline in outlines:
        loose, free = {item.label for item in outline.items if not item.word}, _unclaimed(outline)
        labels.update(loose)
        words.update(free.keys())
        both.update((label, word) for label in loose for word in free)
    total, found = len(outlines), {}
    for (label, word), count in both.items():
        spread = labels[label] * words[word] * (total - labels[label]) * (total - words[word])
        if spread and (phi := (total * count - labels[label] * words[word]) / math.sqrt(spread)) > least:
            found[label, word] = phi
    return found


def _by_correlation(outline: Outline, correlations: dict[tuple[Value, str], float]) -> None:
    free = _unclaimed(outline)
    pairs = [
        (-correlations[item.label, word], number, word)
        for number, item in enumerate(outline.items)
        for word in free
        if not item.word and (item.label, word) in correlations
    ]
    for _, number, word in sorted(pairs):
        if not outline.items[number].word:
            outline.items[number].word = _nearest(outline, number, free[word])


def _from_neighbours(outline: Outline) -> None:
    """The first word among a node's targets, or else among its sources."""
    items, pairs = outline.items, [pair for pair in outline.links if ROOT not in pair]
    while loose := [number for number, item in enumerate(items) if not item.word]:
        offers = [(0, items[target].word, source) for source, target in pairs]
        offers += [(1, items[source].word, target) for source, target in pairs]
        usable = sorted(offer for offer in offers if offer[1] and not items[offer[2]].word)
        for _, word, number in usable or [(0, 1, loose[0])]:
            if not items[number].word:
                items[number].word, items[number].borrowed = word, True
