"""Trains the two-stage parser from questions and their derivations."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from scanner.config import Config
from scanner.grounding.coverage import Usage
from scanner.grounding.reach import Limits
from scanner.neural.export import export
from scanner.neural.pretrained import PretrainedEncoder
from scanner.neural.two_stage import TwoStageNetwork
from scanner.parsers.two_stage.decoder import ENCODING
from scanner.parsers.two_stage.inputs import (
    IN_LABEL,
    SPECIAL_FEATURES,
    Inputs,
    concept_labels,
    spell,
    symbol_features,
    word_features,
)
from scanner.parsers.two_stage.parser import Trained
from scanner.text.vectors import read_vectors
from scanner.training.batching import batch_size, bucketed, tensors
from scanner.training.derivations import Derivation, collate
from scanner.training.loop import Batch
from scanner.transition.tree_system import TreeSystem

_SORTED_TOGETHER = 16


class Trainee:
    """A network, with the vocabulary that it reads."""

    def __init__(
        self, system: TreeSystem, derivations: Sequence[Derivation], config: Config, seed: int
    ) -> None:
        self.system, self.config, self.random = system, config, random.Random(seed)
        words = [name for d in derivations for word in d.utterance.words for name in word_features(word)]
        labels = [name for symbol in system.symbols for name in symbol_features(symbol)]
        self.features = list(dict.fromkeys([*SPECIAL_FEATURES, *words, *labels, *[IN_LABEL] * system.scoped]))
        self.inputs = Inputs(system, self.features, list(system.numbers))
        self.symbols = tensors(self.inputs.symbols())
        vectors = (
            read_vectors(Path(config.network.glove), self.inputs.features) if config.network.glove else {}
        )
        sizes = (
            replace(config.network, word_size=len(next(iter(vectors.values()))))
            if vectors
            else config.network
        )
        self.encoder = PretrainedEncoder(config.encoder) if config.encoder.pretrained else None
        self.network = TwoStageNetwork(len(self.features), len(system.symbols), sizes, self.encoder)
        if system.scoped:
            self.network.favour_labels()
        with torch.no_grad():
            for word, vector in vectors.items():
                self.network.features.weight[self.inputs.features[word]] = torch.from_numpy(vector) * 0.5

    def steps(self, examples: int) -> int:
        return math.ceil(examples / batch_size(self.config.training, examples))

    def batches(self, derivations: Sequence[Derivation]) -> Iterator[Callable[[], Batch]]:
        """One pass over the derivations, in random order."""
        size = batch_size(self.config.training, len(derivations))
        for group in bucketed(derivations, size, _width, _SORTED_TOGETHER, self.random):
            yield partial(self.batch, group)

    def batch(self, derivations: Sequence[Derivation]) -> Batch:
        pairs = [(self.inputs.question(d.utterance, d.scope), d) for d in derivations]
        batch = tensors(collate(pairs, self.inputs))
        if self.encoder:
            rows = [question.words for question, d in pairs for _ in range(1 + len(d.rivals))]
            words, spelled = spell(rows)
            batch |= self.encoder.inputs([[word] for word in words]) | tensors({"spelled": spelled})
        return batch | {name: rows[batch.get("used", slice(None))] for name, rows in self.symbols.items()}

    def files(self, derivations: Sequence[Derivation]) -> dict[str, bytes]:
        """The parser's part of a model folder. `derivations` show how words are used."""
        examples, symbols = (
            [(d.utterance, d.bag(self.system), d.constants) for d in derivations],
            self.system.symbols,
        )
        leaves = [symbol.name for symbol in symbols if not symbol.arity]
        usage = Usage.learn(examples, concept_labels(symbols), leaves, self.system.scoped)
        reach = (
            Limits(self.config.training.hops, self.config.training.backward) if self.system.scoped else None
        )
        trained = Trained(
            self.features,
            list(self.system.numbers),
            usage,
            self.config.search,
            reach,
            self.config.network.parsimony,
        )
        sample = self.batch([derivations[0]._replace(rivals=())] * 2)
        files = {"parser.json": msgspec.json.encode(trained)} | self._graphs(sample)
        return files | (self.encoder.files() if self.encoder else {})

    @torch.no_grad()
    def _graphs(self, batch: Batch) -> dict[str, bytes]:
        network = self.network.eval()
        vectors, outputs = network.symbols(**self.symbols)
        question = {
            "features": (batch["features"], "questions words features"),
            "mirror": (batch["mirror"], "questions words"),
            "actions": (batch["actions"], "questions actions"),
            "allowed": (batch["allowed"], "questions words actions"),
            "vectors": (vectors, "symbols ."),
        }
        graphs = {}
        if self.encoder:
            question["pretrained"] = (network.pretrained(batch), "questions words .")
            word = {"encoded": (self.encoder(batch)[0, 0], ".")}
            graphs["adapt.onnx"] = export(network, network.adapt, word, ["adapted"])

        def encode(*args: torch.Tensor) -> tuple[torch.Tensor, ...]:
            bottom, encoding, _ = network.encode(*args)
            return bottom, *encoding

        bottom, *encoded = encode(*(tensor for tensor, _ in question.values()))
        axes = ("questions . words", "questions words .", "questions . words", "questions . words")
        step = {
            "below": (bottom[:, None], "questions rows ."),
            "item": (vectors[:2, None], "questions rows ."),
            "legal": (batch["legal"][:, :1], "questions rows actions"),
            "general": (batch["general"], "actions"),
            "outputs": (outputs.new_zeros(len(outputs), len(batch["general"])), ". actions"),
            "count": (torch.tensor(2), ""),
        } | dict(zip(ENCODING, zip(encoded, (*axes, "questions words actions"), strict=True), strict=True))
        symbols = {
            name: (array, "symbols label" if array.ndim > 1 else "symbols")
            for name, array in self.symbols.items()
        }
        pair = {"parent": (vectors[0], "."), "children": (vectors[1], ".")}
        return graphs | {
            "symbols.onnx": export(network, network.symbols, symbols, ["vectors", "outputs"]),
            "compose.onnx": export(network, network.stack.compose, pair, ["item"]),
            "encode.onnx": export(network, encode, question, ["bottom", *ENCODING]),
            "step.onnx": export(network, network.step, step, ["pushed", "scores", "actions", "weights"]),
        }


def _width(derivation: Derivation) -> int:
    return len(derivation.scope.actions if derivation.scope else derivation.utterance.words)
