"""Trains the attention decoder on questions and their actions, and exports it."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, cycle
from typing import Any

import msgspec
import numpy as np
import torch
from torch import Tensor

from scanner.config import Config, Progress, record
from scanner.errors import DataError
from scanner.neural.decoder import AttentionDecoder
from scanner.neural.export import export
from scanner.neural.pretrained import PretrainedEncoder
from scanner.parsers.sequences.decoder import ENCODING, FILE, Trained, answering_sections
from scanner.parsers.sequences.inputs import PADDING, START, UNKNOWN, WHOLE, Inputs, Vocabulary, parts_of
from scanner.training.batching import batch_size, bucketed, tensors
from scanner.training.loop import Batch, fit, reporter, seeded
from scanner.training.sequences.batches import Pair, Steps, collate, steps_of
from scanner.transition.sequences.system import Action, Setting, System

_SORTED_TOGETHER = 32
_RARE = 0.25
"""A word that training has n times is also dropped with a chance of this over n."""


def train_decoder(
    system: System,
    setting: Setting,
    epochs: Sequence[Sequence[Pair]],
    held_out: Sequence[Pair],
    seed: int,
    progress: Progress,
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The decoder's part of a model folder, and the record of training. Epochs share their pairs."""
    config, pairs = setting.config, list({id(pair): pair for pair in chain(*epochs)}.values())
    if not pairs:
        raise DataError("there are no examples that the parser can learn from")
    inputs = Inputs(_vocabulary(pairs, system, setting), system)
    both = config.decoder.generate_mentioned
    steps = {id(pair): steps_of(pair, inputs, both) for pair in pairs}
    checked = [steps_of(pair, inputs, both) for pair in held_out if _generated(pair) <= inputs.actions.keys()]
    with seeded(seed, config.training.threads):
        trainee = Trainee(inputs, [steps[id(pair)] for pair in epochs[0]], config, seed)
        total = sum(math.ceil(len(epoch) / trainee.batch_size) for epoch in epochs)
        passes = (trainee.batches([steps[id(pair)] for pair in epoch]) for epoch in cycle(epochs))
        with reporter(progress, total) as report:
            checks = [make() for make in trainee.batches(checked)]
            check = fit(trainee.network, lambda: next(passes), total, checks, config.training, report)
    longest = max(len(pair.actions) for pair in pairs)
    trained = Trained(setting.notation, inputs.vocabulary, 2 * longest, answering_sections(config))
    files = {FILE: msgspec.json.encode(trained), **system.files(), **trainee.graphs(steps[id(pairs[0])])}
    accuracy = check and round(100 * check.accuracy * len(checked) / len(held_out), 1)
    return files, {
        "seed": seed,
        "held_out": len(held_out),
        "held_out_exact_match": accuracy,
        "config": record(config),
    }


def _generated(pair: Pair) -> set[Action]:
    """The actions that no mention gives."""
    return set(pair.actions).difference(mention.action for mention in pair.question.mentions)


def _vocabulary(pairs: Sequence[Pair], system: System, setting: Setting) -> Vocabulary:
    """A knowledge base's constants are known only by their types. Others have a learned part as well."""
    names = setting.language is None
    every = names and setting.config.decoder.generate_mentioned
    actions = sorted({action for pair in pairs for action in (pair.actions if every else _generated(pair))})
    features = {feature for pair in pairs for word in pair.question.features for feature in word}
    mentions = {(m.action, m.parts) for pair in pairs for m in pair.question.mentions}
    parts = {part for action in actions for part in parts_of(action, system)}
    for action, more in mentions:
        parts |= {*parts_of(action if names else action._replace(constant=""), system), *more}
    return Vocabulary(
        [PADDING, UNKNOWN, WHOLE, *sorted(features - {PADDING, UNKNOWN, WHOLE})],
        [PADDING, "<start>", *sorted(parts)],
        [START, *actions],
    )


def _size(example: Steps) -> int:
    return len(example.gold) + len(example.words)


class Trainee:
    """A network, and the batches that it reads."""

    def __init__(self, inputs: Inputs, epoch: Sequence[Steps], config: Config, seed: int) -> None:
        self._random, self._shared = random.Random(seed), len(inputs.actions)
        self.batch_size = batch_size(config.training, len(epoch))
        self.network = AttentionDecoder(
            len(inputs.features),
            len(inputs.vocabulary.parts),
            torch.from_numpy(inputs.action_parts()),
            torch.from_numpy(inputs.labels()),
            config.decoder,
            any(example.links[:, 2].any() for example in epoch),
            PretrainedEncoder(config.encoder) if config.encoder.pretrained else None,
        )
        words = np.concatenate([example.question.features[:, 0] for example in epoch])
        counts, rate = np.bincount(words, minlength=len(inputs.features)), config.decoder.word_dropout
        self._dropout = (rate + _RARE * (rate > 0) / counts.clip(1)).astype(np.float32)
        self._dropout[[n for feature, n in inputs.features.items() if feature.startswith("<")]] = 0

    def batches(self, examples: Sequence[Steps]) -> Iterator[Callable[[], Batch]]:
        """One pass over the examples, in random order."""
        for group in bucketed(examples, self.batch_size, _size, _SORTED_TOGETHER, self._random):
            yield partial(self.batch, group)

    def batch(self, examples: Sequence[Steps]) -> Batch:
        arrays = collate(examples, self._shared)
        arrays["dropout"] = np.zeros(arrays["features"].shape, np.float32)
        arrays["dropout"][..., 0] = self._dropout[arrays["features"][..., 0]]
        batch, encoder = tensors(arrays), self.network.pretrained
        return batch | encoder.inputs([example.words for example in examples]) if encoder else batch

    @torch.no_grad()
    def graphs(self, example: Steps) -> dict[str, bytes]:
        network, batch = self.network.eval(), self.batch([example] * 2)
        question = {
            "features": (batch["features"], "questions words features"),
            "mirror": (batch["mirror"], "questions words"),
            "spans": (batch["spans"], "questions mentions words"),
            "mention_parts": (batch["mention_parts"], "questions mentions parts"),
        }
        files = {}
        if network.pretrained:
            question["pretrained"] = network.pretrained(batch), "questions words ."
            files = network.pretrained.files()

        def encode(*args: Tensor) -> tuple[Tensor, ...]:
            first, vectors, encoding = network.encode(*args)
            return first, vectors, *encoding

        first, vectors, *encoded = encode(*(tensor for tensor, _ in question.values()))
        step = {
            "memory": (first[:, None], "questions rows ."),
            "fed": (vectors[:2].repeat(1, 2)[:, None], "questions rows ."),
            "above": (first.chunk(2, -1)[0][:, None], "questions rows ."),
            "used": (batch["used"][:, :1], "questions rows choices"),
        }
        axes = (". words", "words .", ". words", ". mentions", "mentions .", ". mentions", "words .", ". .")
        step |= {n: (t, f"questions {a}") for n, t, a in zip(ENCODING, encoded, axes, strict=True)}
        files["encode.onnx"] = export(network, encode, question, ["first", "vectors", *ENCODING])
        files["step.onnx"] = export(network, network.step, step, ["next", "scores"])
        if network.sketch is not None:
            sketch = {
                "actions": (vectors[None, :2], ". actions ."),
                "mirror": (torch.tensor([[1, 0]]), ". actions"),
            }
            files["sketch.onnx"] = export(network, network.read_sketch, sketch, ["in_context"])
        return files
