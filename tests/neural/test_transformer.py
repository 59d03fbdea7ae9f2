import torch

from scanner.neural.biaffine import DISTANCES, Distance
from scanner.neural.transformer import TransformerDecoder


@torch.no_grad()
def test_cached_steps_give_what_the_whole_sequence_gives():
    torch.manual_seed(0)
    decoder = TransformerDecoder(size=8, layers=2, heads=2, dropout=0.5).eval()
    steps, text, bias = torch.randn(3, 6, 8), torch.randn(3, 5, 8), torch.randn(3, 2, 6, 5)
    whole, cache = decoder(steps, text, bias), [torch.zeros(3, 2, 0, 4)] * 4
    for time in range(6):
        state, cache = decoder.step(steps[:, time : time + 1], text, bias[:, :, time : time + 1], cache)
        assert torch.allclose(state[:, 0], whole[:, time], atol=1e-5)


def test_short_distances_have_classes_of_their_own():
    classes = Distance()(torch.tensor([-500, -19, -2, -1, 0, 1, 2, 5, 6, 500])).tolist()
    assert classes == [0, 0, 6, 7, 8, 9, 10, 13, 13, DISTANCES - 1]
