"""From questions to their likeliest forms: the exported network as a scorer for the beam search."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.config import Config
from scanner.errors import LimitError
from scanner.funql.tree import Form
from scanner.parsers.arrays import mirror
from scanner.parsers.encoder import WordEncoder
from scanner.parsers.runtime import open_graph
from scanner.parsers.sequences.inputs import Inputs, Question, Vocabulary, batch_of
from scanner.transition.search import Choices, Hypothesis, beam_search
from scanner.transition.sequences.system import NO_PARENT, Action, State, System, sketched

FILE = "decoder.json"
ENCODING = ("keys", "values", "padding", "pointers", "pending", "absent", "calls", "called")
_BATCH = 64

Vector = NDArray[np.float32]


class Trained(Struct, frozen=True):
    """What training found, beside the weights."""

    notation: str
    vocabulary: Vocabulary
    max_actions: int
    config: dict[str, Any]
    """The sections that answering reads."""

    @staticmethod
    def of(files: Mapping[str, bytes]) -> Trained:
        return msgspec.json.decode(files[FILE], type=Trained)

    @property
    def settings(self) -> Config:
        return msgspec.convert(self.config, Config)


def answering_sections(config: Config) -> dict[str, Any]:
    return msgspec.to_builtins(
        {"decoder": config.decoder, "search": config.search, "seq2act": config.seq2act}
    )


class Reading(NamedTuple):
    form: Form
    probability: float
    actions: Sequence[Action]


class Decoder:
    def __init__(self, files: Mapping[str, bytes], trained: Trained, system: System) -> None:
        self.system, self.max_actions = system, trained.max_actions
        self.inputs = Inputs(trained.vocabulary, system)
        self.encoder = WordEncoder.of(files)
        self.encode, self.step = open_graph(files["encode.onnx"]), open_graph(files["step.onnx"])
        self.sketch = open_graph(files["sketch.onnx"]) if "sketch.onnx" in files else None

    def readings(
        self, questions: Sequence[Question], width: int, margin: float, floor: float
    ) -> list[list[Reading]]:
        """For each question, up to `width` different forms, best first."""
        found: list[list[Reading]] = [[] for _ in questions]
        readable = [number for number, question in enumerate(questions) if self._fits(question)]
        order = sorted(readable, key=lambda number: len(questions[number].words))
        for start in range(0, len(order), _BATCH):
            numbers = order[start : start + _BATCH]
            scorer = _Scorer(self, [questions[number] for number in numbers], margin, floor)
            beams = beam_search([self.system.start()] * len(numbers), scorer, width, margin, floor)
            for number, choices, beam in zip(numbers, scorer.choices, beams, strict=True):
                found[number] = self._built(beam, choices)
        return found

    def _fits(self, question: Question) -> bool:
        try:
            return not self.encoder or bool(self.encoder.pieces(question.words))
        except LimitError:
            return False

    def _built(self, beam: Sequence[Hypothesis[State]], choices: Sequence[Action]) -> list[Reading]:
        readings: dict[Form, Reading] = {}
        for hypothesis in beam:
            actions = [choices[step.action] for step in hypothesis.history()]
            if (form := self.system.build(actions)) is not None:
                same = readings.get(form) or Reading(form, 0, actions)
                readings[form] = same._replace(
                    probability=min(same.probability + math.exp(hypothesis.score), 1)
                )
        return sorted(readings.values(), key=lambda reading: -reading.probability)


def _alike(question: Question, shared: Mapping[Action, int]) -> list[list[int]]:
    """Each set of choices that give one constant: its mentions, and last its place in the vocabulary."""
    places: dict[Action, list[int]] = {}
    for choice, mention in enumerate(question.mentions, start=len(shared)):
        places.setdefault(mention.action, []).append(choice)
    sets = ([*own, shared[action]] if action in shared else own for action, own in places.items())
    return [choices for choices in sets if len(choices) > 1]


def _pool(scores: Vector, alike: list[int], shared: int) -> None:
    """Give the probability of all these choices to the best mention among them."""
    own, mentions = scores[:, alike], np.array([choice for choice in alike if choice >= shared])
    scores[:, alike] = -np.inf
    scores[np.arange(len(own)), mentions[own[:, : len(mentions)].argmax(1)]] = np.logaddexp.reduce(own, 1)


class _Memory(NamedTuple):
    """What is kept of a hypothesis once it is scored."""

    lstm: Vector
    used: Vector
    vectors: tuple[Vector, ...]
    """Of its actions. Those of a finished sketch are in context."""
    states: tuple[Vector, ...]
    """The state that chose each action, and last the one that chooses the next."""


class _Scorer:
    """The scorer of one batch of questions."""

    def __init__(self, decoder: Decoder, questions: Sequence[Question], margin: float, floor: float) -> None:
        self._decoder, self._margin, self._floor = decoder, margin, floor
        shared = decoder.inputs.vocabulary.actions
        self.choices = [[*shared, *(mention.action for mention in q.mentions)] for q in questions]
        """For each question, the action of each choice."""
        self._alike = [_alike(question, decoder.inputs.actions) for question in questions]
        numbered = list(map(decoder.inputs.numbered, questions))
        batch = batch_of(numbered)
        if decoder.encoder:
            batch["pretrained"] = decoder.encoder([question.words for question in questions])
        first, self._vectors, *encoded = decoder.encode(batch)
        self._encoding = dict(zip(ENCODING, encoded, strict=True))
        self._feed: dict[str, Any] = dict(self._encoding)
        self._overlaps = [question.overlaps for question in numbered]
        self._shared, self._mentions = len(shared), batch["spans"].shape[1]
        self._first = first
        self._no_state = np.zeros(first.shape[1] // 2, np.float32)
        self._successors: dict[tuple[int, int, int], State] = {}

    def score(
        self, inputs: Sequence[int], beams: Sequence[Sequence[Hypothesis[State]]], count: int
    ) -> Choices:
        feed, width = self._feed, max(map(len, beams))
        if len(inputs) < len(feed["keys"]):
            feed |= {name: array[list(inputs)] for name, array in self._encoding.items()}
        rows = []
        for source, beam in zip(inputs, beams, strict=True):
            rows += [self._row(source, hypothesis) for hypothesis in beam]
            rows += rows[-1:] * (width - len(beam))
        for name, column in zip(("memory", "fed", "above", "used"), zip(*rows, strict=True), strict=True):
            feed[name] = np.array(column).reshape(len(inputs), width, -1)
        lstm, scores = self._decoder.step(feed)

        self._successors.clear()
        totals: list[list[list[float]]] = [[] for _ in inputs]
        actions: list[list[list[int]]] = [[] for _ in inputs]
        for at, (source, beam) in enumerate(zip(inputs, beams, strict=True)):
            for alike in self._alike[source]:
                _pool(scores[at], alike, self._shared)
            for hypothesis, memory, row in zip(beam, lstm[at], scores[at], strict=False):
                _, used, vectors, states = hypothesis.memory
                hypothesis.memory = _Memory(memory, used, vectors, (*states, memory[: len(self._no_state)]))
                legal = self._legal(source, hypothesis, row, count)
                actions[at].append(legal)
                totals[at].append(row[legal].tolist())
        return totals, actions

    def advance(self, source: int, state: State, action: int) -> State | None:
        return self._successors[source, id(state), action]

    def _row(self, source: int, hypothesis: Hypothesis[State]) -> tuple[Vector, Vector, Vector, Vector]:
        """The arguments of the network's `step` for one hypothesis."""
        state, before = hypothesis.state, hypothesis.parent
        last = parent = self._vectors[0]
        if before is None:
            memory = _Memory(self._first[source], np.zeros(self._shared + self._mentions, np.float32), (), ())
        else:
            lstm, used, vectors, states = before.memory
            mention = hypothesis.action - self._shared
            last = self._vectors[hypothesis.action + source * self._mentions * (mention >= 0)]
            vectors = (*vectors, last)
            used = used.copy()
            used[hypothesis.action if mention < 0 else self._shared + self._overlaps[source][mention]] = 1
            if self._decoder.sketch and sketched(state) == len(vectors):
                sketch = {"actions": np.array([vectors]), "mirror": mirror([len(vectors)])}
                vectors = tuple(self._decoder.sketch(sketch)[0][0])
            memory = _Memory(lstm, used, vectors, states)
        above = self._no_state
        if state.parent != NO_PARENT:
            parent, above = memory.vectors[state.parent], memory.states[state.parent]
        hypothesis.memory = memory
        return memory.lstm, np.concatenate([last, parent]), above, memory.used

    def _legal(self, source: int, hypothesis: Hypothesis[State], scores: Vector, count: int) -> list[int]:
        """The `count` best choices that the system accepts, if they are within the margin of the best."""
        legal: list[int] = []
        if len(hypothesis.memory.vectors) >= self._decoder.max_actions:
            return legal
        state, choices, lowest = hypothesis.state, self.choices[source], self._floor - hypothesis.score
        for choice in (1 + np.argsort(-scores[1 : len(choices)])).tolist():
            if scores[choice] < lowest or len(legal) == count:
                break
            if (following := state.after(choices[choice])) is not None:
                self._successors[source, id(state), choice] = following
                lowest = max(lowest, scores[choice] - self._margin)
                legal.append(choice)
        return legal
