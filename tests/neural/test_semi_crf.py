import math
from itertools import pairwise

import pytest
import torch

from scanner.config.slots import SlotsConfig
from scanner.neural.semi_crf import FeatureCRF, SemiCRF
from scanner.slots.spans import Span, Tagged
from scanner.slots.vocabulary import learn_vocabulary
from tests.slots.test_lattice import segmentations

SENTENCES = [Tagged(tuple("abc"), (Span(0, 2, "x"),)), Tagged(tuple("cbd"), (Span(2, 3, "y"),))]
GOLD = [[(0, 2, 1), (2, 3, 0)], [(0, 1, 0), (1, 2, 0), (2, 3, 2)]]


@pytest.fixture
def prepared():
    torch.manual_seed(0)
    vocabulary, (group,) = learn_vocabulary(SENTENCES, None, 1)
    arrays = group.inputs | {"gold": group.gold, "starts": group.layout.starts, "ends": group.layout.ends}
    batch = {name: torch.from_numpy(array) for name, array in arrays.items()} | {"size": torch.tensor(2)}
    return vocabulary, group.layout, batch


@pytest.mark.parametrize("margin", [0, 2])
def test_the_loss_and_its_gradients_equal_brute_force(prepared, margin):
    vocabulary, layout, batch = prepared
    network = FeatureCRF(vocabulary, SlotsConfig(margin=margin)).eval()
    weights = list(network.parameters())
    for weight in weights:
        torch.nn.init.normal_(weight, std=0.2)
    scores = network.scores(batch)

    def total(row, path):
        steps = pairwise([-1, *(label for *_, label in path), -1])
        segments = sum(scores[row, layout.number(start, end), label] for start, end, label in path)
        return segments + sum(network.transitions[s] for s in steps) - margin * len({*path} & {*GOLD[row]})

    expected = sum(
        torch.stack([total(row, path) for path in segmentations(0, 3, 3, 3)]).logsumexp(0) - total(row, gold)
        for row, gold in enumerate(GOLD)
    )
    loss, _ = network(batch)
    assert math.isclose(loss.item(), expected.item() / 2, rel_tol=1e-4)
    torch.testing.assert_close(torch.autograd.grad(loss, weights), torch.autograd.grad(expected / 2, weights))


def test_a_segment_sums_its_words_by_their_places(prepared):
    _, layout, batch = prepared
    places = torch.randn(1, 3, 4)
    first, last, only, inner = places[0].T
    sums = SemiCRF.summed(places, batch)[0, :, 0]
    found = torch.stack([sums[layout.number(*ends)] for ends in [(1, 2), (1, 3), (0, 3)]])
    torch.testing.assert_close(
        found, torch.stack([only[1], first[1] + last[2], first[0] + inner[1] + last[2]])
    )
