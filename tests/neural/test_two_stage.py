import math

import pytest
import torch

from scanner.config import Config, NetworkConfig, TrainingConfig
from scanner.parsers.two_stage.decoder import Decoder
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.training.corpus import Corpus
from scanner.training.synthesis.questions import synthesise
from scanner.training.two_stage import Trainee
from scanner.transition.search import Hypothesis


@pytest.fixture(scope="module")
def untrained(world_kb):
    corpus = Corpus(world_kb, [], synthesise(world_kb, 60, seed=1), TrainingConfig(held_out=0), seed=0)
    torch.manual_seed(0)
    trainee = Trainee(corpus.system, corpus.attested, Config(), seed=0)
    trainee.network.eval()
    return trainee, corpus.attested


def test_padding_changes_nothing(untrained):
    trainee, derivations = untrained
    alone = [trainee.network(trainee.batch([derivation]))[0].item() for derivation in derivations]
    together = trainee.network(trainee.batch(derivations))[0].item()
    assert together == pytest.approx(sum(alone) / len(alone), rel=1e-4)


def test_the_exported_steps_equal_the_batched_stack_on_a_padded_batch(untrained, world_kb):
    trainee, derivations = untrained
    assert any(item[1] for derivation in derivations for stack in derivation.stacks for item in stack)
    parser = TwoStageParser(trainee.files(derivations), world_kb.language)
    decoder = Decoder(parser.network, [parser.inputs.question(d.utterance) for d in derivations])
    live = {number: Hypothesis(parser.system.start()) for number in range(len(derivations))}
    likelihoods = [0.0] * len(derivations)
    while live:
        scores, actions = decoder.score(list(live), [[step] for step in live.values()], 1000)
        for row, (number, step) in enumerate(list(live.items())):
            probabilities = dict(zip(actions[row][0], map(math.exp, scores[row][0]), strict=True))
            assert sum(probabilities.values()) == pytest.approx(1, abs=1e-3)
            gold = derivations[number].gold[step.state.nodes - 1]
            likelihoods[number] += math.log(sum(probabilities[action] for action in gold))
            live[number] = Hypothesis(decoder.advance(number, step.state, gold[0]), 0, step, gold[0])
            if live[number].state.finished:
                del live[number]
    expected = [-trainee.network(trainee.batch([derivation]))[0].item() for derivation in derivations]
    assert likelihoods == pytest.approx(expected, abs=1e-3)


def test_glove_vectors_start_the_word_vectors_and_set_their_size(untrained, tmp_path):
    trainee, derivations = untrained
    (tmp_path / "glove.txt").write_text("countries 2 4 6\nzebra 1 1 1\n")
    config = Config(network=NetworkConfig(glove=str(tmp_path / "glove.txt")))
    started = Trainee(trainee.system, derivations, config, seed=0)
    assert started.network.features.weight[started.inputs.features["country"]].tolist() == [1, 2, 3]
