"""Scores actions for the beam search, with the exported network."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scanner.parsers.encoder import WordEncoder
from scanner.parsers.runtime import open_graph
from scanner.parsers.two_stage.inputs import Inputs, Question, spell
from scanner.transition.search import Choices, Hypothesis
from scanner.transition.tree_system import State, Subtree

_GRAPHS = ("symbols", "compose", "encode", "step")
ENCODING = ("keys", "values", "pointers", "padding", "grounding")

Vector = NDArray[np.float32]


class Network:
    """The graphs, and what they give that does not depend on the question."""

    def __init__(self, files: Mapping[str, bytes], inputs: Inputs) -> None:
        self.inputs, self.encoder = inputs, WordEncoder.of(files)
        names = (*_GRAPHS, "adapt") if self.encoder else _GRAPHS
        self.graphs = {name: open_graph(files[f"{name}.onnx"]) for name in names}
        self.vectors, self._outputs = self.graphs["symbols"](inputs.symbols())
        self.encoded = lru_cache(maxsize=1 << 12)(self._encoded)
        self._adapted = lru_cache(maxsize=1 << 14)(self._adapt)
        self.item = lru_cache(maxsize=1 << 14)(self._item)
        self.stage_one = lru_cache(maxsize=64)(self._stage_one)

    def pretrained(self, questions: Sequence[Question]) -> Vector:
        """The `pretrained` argument of the network's `encode`."""
        words, spelled = spell([question.words for question in questions])
        rows = list(map(self._adapted, words))
        return np.array([np.zeros_like(rows[0]), *rows])[spelled]

    def _encoded(self, word: str) -> Vector:
        assert self.encoder is not None
        return self.encoder([[word]])[0, 0].copy()

    def _adapt(self, word: str) -> Vector:
        return self.graphs["adapt"]({"encoded": self.encoded(word)})[0]

    def _item(self, subtree: Subtree) -> Vector:
        symbol, children = subtree
        if not children:
            return self.vectors[symbol]
        mean = sum(map(self.item, children)) / len(children)
        return self.graphs["compose"]({"parent": self.vectors[symbol], "children": mean})[0]

    def _stage_one(self, actions: int) -> dict[str, Vector]:
        shared = self.inputs.system.shared
        outputs = np.pad(self._outputs[:, :shared], ((0, 0), (0, actions - shared)))
        return {"general": self.inputs.general(actions), "outputs": outputs}


class Decoder:
    """The scorer of one batch of questions."""

    def __init__(self, network: Network, questions: Sequence[Question]) -> None:
        self.network, self.questions = network, questions
        batch = network.inputs.batch(questions)
        if network.encoder:
            batch["pretrained"] = network.pretrained(questions)
        self._bottoms, *encoded = network.graphs["encode"](batch | {"vectors": network.vectors})
        self._encoding = dict(zip(ENCODING, encoded, strict=True))
        self._actions = list(batch["actions"])
        self.symbols: list[list[int]] = batch["actions"].tolist()
        """For each question, the symbol of each action."""
        self._feed: dict[str, Any] = self._encoding | network.stage_one(len(self._actions[0]))

    def score(
        self, inputs: Sequence[int], beams: Sequence[Sequence[Hypothesis[State]]], count: int
    ) -> Choices:
        feed, item = self._feed, self.network.item
        if len(inputs) < len(feed["keys"]):
            live = np.array(inputs)
            feed |= {name: array[live] for name, array in self._encoding.items()}
        width = max(map(len, beams))
        below, items, legal = [], [], []
        for source, beam in zip(inputs, beams, strict=True):
            scope, symbols = self.questions[source].scope, self._actions[source]
            for hypothesis in beam:
                state, under = hypothesis.state, hypothesis.parent
                while under is not None and under.state.nodes > state.beneath:
                    under = under.parent
                below.append(self._bottoms[source] if under is None else under.memory[0][under.memory[2]])
                items.append(item(state.pushed))
                legal.append(scope.legal(state, len(symbols)) if scope else state.legal[symbols])
            if spare := width - len(beam):
                for rows in (below, items, legal):
                    rows += rows[-1:] * spare
        for name, rows in (("below", below), ("item", items), ("legal", legal)):
            feed[name] = np.array(rows).reshape(len(inputs), width, -1)
        feed["count"] = np.array(min(count, len(legal[0])))
        pushed, scores, actions, weights = self.network.graphs["step"](feed)
        for row, beam in enumerate(beams):
            for column, hypothesis in enumerate(beam):
                hypothesis.memory = (pushed, weights, (row, column))
        return scores.tolist(), actions.tolist()

    def advance(self, source: int, state: State, action: int) -> State | None:
        return state.after(self.symbols[source][action])

    def word(self, source: int, step: Hypothesis[State]) -> int:
        """The position of the likeliest word behind the action that led to `step`; 0 for no word."""
        assert step.parent is not None
        _, weights, place = step.parent.memory
        return int((weights[place] * self._encoding["grounding"][source, :, step.action]).argmax())
