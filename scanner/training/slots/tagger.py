"""Trains the semi-Markov CRFs, each on its own, and pools them into a tagger."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from msgspec.structs import replace

from scanner.config import Config, Progress, TrainingConfig
from scanner.config.slots import NO_ENCODER
from scanner.errors import DataError
from scanner.neural.pretrained import PretrainedEncoder
from scanner.neural.semi_crf import FeatureCRF, Pool, RecurrentCRF, SemiCRF
from scanner.parsers.slots.tagger import SCORER_FILE, VOCABULARY_FILE, Tagger
from scanner.slots.features import Gazetteer
from scanner.slots.spans import Tagged
from scanner.slots.vocabulary import Group, Vocabulary, learn_vocabulary
from scanner.training.batching import tensors
from scanner.training.loop import Batch, Pending, fit, reporter, seeded

_MIN_STEPS = 300
_SAMPLE = 16
_MAX_EPOCHS = 50
_USUAL = {FeatureCRF: (6, 300), RecurrentCRF: (12, 1500)}
"""The epochs for a large corpus, and the steps for a smaller one."""


def train_tagger(
    sentences: Sequence[Tagged],
    config: Config,
    seed: int = 0,
    progress: Progress = False,
    gazetteer: Gazetteer | None = None,
) -> Tagger:
    """With the encoder "none", it is the feature-based CRF alone, which trains in seconds."""
    if not any(sentence.spans for sentence in sentences):
        raise DataError("none of the examples has a slot")
    slots, training = config.slots, config.training
    vocabulary, groups = learn_vocabulary(sentences, gazetteer, slots.min_count)
    with seeded(seed, training.threads):
        linear = replace(
            training,
            epochs=slots.feature_epochs,
            batch_size=2 * training.batch_size,
            learning_rate=slots.feature_learning_rate,
            weight_decay=0.0,
        )
        plan: list[tuple[SemiCRF, TrainingConfig]] = [(FeatureCRF(vocabulary, slots), linear)]
        if config.encoder.name != NO_ENCODER:
            plan += [(RecurrentCRF(vocabulary, slots, None), training) for _ in range(slots.networks)]
            if config.encoder.pretrained:
                plan.append((_with_encoder(vocabulary, groups, config), training))
        random = np.random.default_rng(seed)
        steps = [_steps(groups, settings, *_USUAL[type(network)]) for network, settings in plan]
        with reporter(progress, sum(steps)) as report:
            for (network, settings), count in zip(plan, steps, strict=True):
                epoch = partial(_epoch, groups, settings.batch_size, network.encoder, random)
                fit(network, epoch, count, [], settings, report)
    pool = Pool([network for network, _ in plan], slots)
    files = {
        VOCABULARY_FILE: vocabulary.to_bytes(),
        SCORER_FILE: pool.exported(_tensors(groups[-1], slice(1))),
    }
    encoder = plan[-1][0].encoder
    return Tagger(files | (encoder.files() if encoder else {}), gazetteer)


@torch.no_grad()
def _with_encoder(vocabulary: Vocabulary, groups: Sequence[Group], config: Config) -> RecurrentCRF:
    encoder = PretrainedEncoder(config.encoder).eval()
    network, sample = RecurrentCRF(vocabulary, config.slots, encoder), []
    for group in groups:
        # The frozen layers' output is kept, and large batches make it fastest.
        inputs = encoder.inputs([sentence.words for sentence in group.sentences])
        sample.append(encoder({name: rows[:_SAMPLE] for name, rows in inputs.items()})[:, 1:].flatten(0, 1))
    assert network.encoded
    network.encoded.standardise(torch.cat(sample))
    return network


def _steps(groups: Sequence[Group], config: TrainingConfig, epochs: int, steps: int) -> int:
    """Unless the config gives the epochs, a few examples get more of them."""
    batches = sum(-(-len(group.sentences) // config.batch_size) for group in groups)
    return config.epochs * batches or max(epochs * batches, min(steps, _MAX_EPOCHS * batches), _MIN_STEPS)


def _epoch(
    groups: Sequence[Group], size: int, encoder: PretrainedEncoder | None, random: np.random.Generator
) -> Iterator[Pending]:
    def batch(group: Group, rows: list[int]) -> Batch:
        gold = {"gold": torch.from_numpy(group.gold[rows]), "size": torch.tensor(size)}
        encoded = encoder.inputs([group.sentences[row].words for row in rows]) if encoder else {}
        return _tensors(group, rows) | gold | encoded

    batches = [
        partial(batch, group, rows.tolist())
        for group in groups
        for rows in np.array_split(random.permutation(len(group.gold)), -(-len(group.gold) // size))
    ]
    return (batches[number] for number in random.permutation(len(batches)))


def _tensors(group: Group, rows: list[int] | slice) -> Batch:
    arrays = {name: array[rows].astype(np.int64) for name, array in group.inputs.items()}
    return tensors(arrays | {"starts": group.layout.starts, "ends": group.layout.ends})
