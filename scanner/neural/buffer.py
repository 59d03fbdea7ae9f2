"""The buffer: a vector for each word of the question, in its context."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two plain LSTMs, the second over each row reversed within its length.

    Packed sequences would do the same, but miss the fused CPU kernel and export badly.
    """

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, size, batch_first=True)
        self.backwards = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, words: Tensor, mirror: Tensor) -> Tensor:
        """`mirror` [rows, words] gives each word's opposite number, counted through the whole batch."""

        def reverse(vectors: Tensor) -> Tensor:
            return nn.functional.embedding(mirror, vectors.flatten(0, 1))

        return torch.cat([self.forwards(words)[0], reverse(self.backwards(reverse(words))[0])], -1)
