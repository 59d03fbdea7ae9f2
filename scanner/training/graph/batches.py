"""Outlines as arrays, and arrays as batches of like length."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from scanner.neural.graph.network import IGNORED
from scanner.neural.pretrained import PretrainedEncoder
from scanner.parsers.arrays import stacked
from scanner.parsers.graph.inventory import Inventory, Reader
from scanner.parsers.graph.rules import numbered, rule_for
from scanner.training.graph.outline import ROOT, Outline
from scanner.training.loop import Batch
from scanner.transition.pgn import ANY, CLOSE, node_rows, oracle

_FILLS = {"rules": IGNORED, "ends": IGNORED, "properties": IGNORED, "grades": 1}


class Example(NamedTuple):
    words: list[str]
    arrays: dict[str, NDArray[Any]]
    links: list[tuple[int, int, int]]


class Encoder:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory, self.reader = inventory, Reader(inventory)
        self.rules = numbered(inventory.rules, 1)
        self.links = {link: number for number, link in enumerate(inventory.links)}
        self.properties = [(name, numbered(rules, 1)) for name, rules in inventory.properties]

    def example(self, outline: Outline, counted: bool) -> Example | None:
        """None if the parser cannot generate it, which is never so of an outline that was `counted`."""
        items, grammar = outline.items, self.inventory.grammar
        rules = [self.rules.get(rule_for(use, self.rules), CLOSE) for use in outline.uses()]
        children = Counter(item.parent for item in items)
        if (
            CLOSE in rules
            or any(link and link not in self.links for link in outline.links.values())
            or any(grammar.arities[r] not in (ANY, children[n]) for n, r in enumerate([CLOSE, *rules], ROOT))
        ):
            return None
        nodes = [(item.word, rule, item.parent) for item, rule in zip(items, rules, strict=True)]
        arrays = self._steps(outline, nodes, counted) | self._relations(outline, nodes)
        links = [(s + 1, t + 1, self.links[link]) for (s, t), link in outline.links.items() if link]
        return Example(outline.sentence.words, arrays, links)

    def _steps(self, outline: Outline, nodes: list[tuple[int, int, int]], counted: bool) -> dict[str, Any]:
        words = len(outline.sentence.words)
        steps = oracle(self.inventory.grammar, words, nodes)
        own_labels = Counter(item.label for item in outline.items if counted)
        own_rules: dict[str, Counter[int]] = defaultdict(Counter)
        for item, (_, rule, _) in zip(outline.items, nodes, strict=True):
            own_rules[outline.word(item).lower()][rule] += counted
        allowed, grades, items = np.zeros((len(steps), words + 2), bool), [], iter(outline.items)
        for row, step in zip(allowed, steps, strict=True):
            row[step.word] = True
            if step.rule == CLOSE:
                grades.append(self.reader.closing)
                continue
            word = outline.word(item := next(items))
            row[list(item.alternatives)] = True
            grades.append(self.reader.grades(word, own_rules[word.lower()], own_labels))
            # A rule that copies several words need not fit the first.
            grades[-1][step.rule] = max(grades[-1][step.rule], 1)
        views, pointed, rules = map(np.array, zip(*steps, strict=True))
        return {
            "features": self.reader.features(outline.sentence),
            "views": views,
            "words": pointed,
            "rules": rules,
            "allowed": allowed,
            "grades": np.stack(grades),
        }

    def _relations(self, outline: Outline, nodes: list[tuple[int, int, int]]) -> dict[str, Any]:
        items, size = outline.items, len(nodes) + 1
        joined, asked = np.zeros((size, size), bool), np.ones((size, size), bool)
        for source, target in outline.links:
            joined[target + 1, source + 1] = True
        asked[0] = False
        for number, item in enumerate(items, 1):
            asked[number, item.parent + 1] &= item.parent == ROOT
            asked[:, number] &= not item.leaf
        properties = [
            [
                rules.get(rule_for((text, item.properties[name], False), rules), IGNORED)
                if name in item.properties
                else 0
                for name, rules in self.properties
            ]
            for item, (text, _, _) in zip(items, outline.uses(), strict=True)
        ]
        return {
            "nodes": np.array(node_rows(nodes)),
            "ends": np.array([IGNORED, *(item.last for item in items)]),
            "properties": np.array([[IGNORED] * len(self.properties), *properties], np.int64),
            "joined": joined,
            "asked": asked,
        }


def grouped(examples: Sequence[Example], words: int, chance: random.Random) -> list[list[Example]]:
    """Groups of about `words` words, of like length, in random order."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.words) + 3 * chance.random()):
        if groups[-1] and (len(groups[-1]) + 0.5) * len(example.words) > words:
            groups.append([])
        groups[-1].append(example)
    chance.shuffle(groups)
    return [group for group in groups if group]


def batch_of(group: list[Example], pretrained: PretrainedEncoder | None) -> Batch:
    batch = {
        name: torch.from_numpy(stacked([example.arrays[name] for example in group], _FILLS.get(name, 0)))
        for name in group[0].arrays
    }
    links = [(row, *link) for row, example in enumerate(group) for link in example.links]
    batch["links"] = torch.from_numpy(np.array(links, np.int64).reshape(-1, 4))
    batch["lengths"] = torch.tensor([len(example.words) + 2 for example in group])
    batch["counts"] = torch.tensor([len(example.arrays["nodes"]) for example in group])
    return batch | (pretrained.inputs([example.words for example in group]) if pretrained else {})
