"""Generates the nodes of a batch of sentences, by beam search over the cached Transformer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scanner.parsers.graph.inventory import Inventory
from scanner.parsers.runtime import Graph
from scanner.transition.pgn import CLOSE, State, View
from scanner.transition.search import Choices, Hypothesis, beam_search

Nodes = list[tuple[int, int, int]]
"""Each node's word, rule, and parent's number or -1."""
_BARRED = -5000.0
"""A step that the grammar bars scores less than this."""
_FLOOR = -1e30


class _Scorer:
    def __init__(self, inventory: Inventory, step: Graph, texts: dict[str, NDArray[Any]]) -> None:
        self.grammar, self.step, self.all_texts, self.texts = inventory.grammar, step, texts, texts
        self.rules, config = 1 + len(inventory.rules), inventory.config
        empty = np.zeros((1, config.heads, 0, config.size // config.heads), np.float32)
        self.cache: dict[str, NDArray[Any]] = {"used": np.zeros((1, texts["text"].shape[1]), np.int64)}
        self.cache |= {f"past_{number}": empty for number in range(2 * config.layers)}

    def score(
        self, inputs: Sequence[int], beams: Sequence[Sequence[Hypothesis[State]]], count: int
    ) -> Choices:
        if len(inputs) < len(self.texts["text"]):
            self.texts = {name: array[inputs] for name, array in self.all_texts.items()}
        width, continued = max(map(len, beams)), []
        views: list[View[int]] = []
        for beam in beams:
            for hypothesis in (*beam, *[beam[-1]] * (width - len(beam))):
                hypothesis.memory = len(views)
                views.append(self.grammar.view(hypothesis.state))
                continued.append(hypothesis.parent.memory if hypothesis.parent else 0)
        feed = {"views": np.array(views, np.int64).reshape(len(beams), width, -1)}
        feed["continued"] = np.array(continued, np.int64)
        scores, actions, *cache = self.step(self.texts | self.cache | feed)
        self.cache = dict(zip(self.cache, cache, strict=True))
        return np.where(scores < _BARRED, -np.inf, scores).tolist(), actions.tolist()

    def advance(self, source: int, state: State, action: int) -> State | None:
        return self.grammar.advance(state, *divmod(action, self.rules))


def decode(inventory: Inventory, step: Graph, texts: dict[str, NDArray[Any]]) -> list[tuple[Nodes, float]]:
    """Each sentence's nodes, with their log-probability. The grammar always leaves a way to finish."""
    scorer, starts = _Scorer(inventory, step, texts), [State(int(n) - 2) for n in texts["lengths"]]
    decoded = []
    for best, *_ in beam_search(starts, scorer, inventory.beam, inventory.margin, _FLOOR):
        steps = [
            (*divmod(h.action, scorer.rules), h.parent.state.top.number) for h in best.history() if h.parent
        ]
        decoded.append(([step for step in steps if step[1] != CLOSE], best.score))
    return decoded
