"""Reads the words."""

from torch import Tensor, nn

from scanner.config.graph import GraphConfig
from scanner.neural.buffer import BiLSTM
from scanner.neural.dropout import SharedDropout
from scanner.neural.graph.rows import mirror_of, table


class TextEncoder(nn.Module):
    """BiLSTMs over each word's features and, if there is one, a pretrained encoder's vector."""

    def __init__(self, features: int, given_size: int, config: GraphConfig) -> None:
        super().__init__()
        size, hidden = config.size, config.lstm_size
        self.features = table(features, size, 0.1 if given_size else 0.2)
        self.given = nn.Linear(given_size, size) if given_size else None
        self.layers = nn.ModuleList(
            BiLSTM(2 * hidden if number else size, hidden) for number in range(config.lstm_layers)
        )
        self.output, self.norms = nn.Linear(2 * hidden, size), nn.ModuleList(nn.LayerNorm(size) for _ in "io")
        self.dropout = SharedDropout(config.dropout)

    def forward(self, features: Tensor, lengths: Tensor, given: Tensor | None = None) -> Tensor:
        """[texts, words + 2, size]. `lengths` counts the two places before and after the words."""
        words = self.features(features).sum(2)
        if self.given is not None and given is not None:
            words = words + nn.functional.pad(self.given(given), (0, 0, 0, 1))
        words = self.dropout(self.norms[0](words))
        mirror, read = mirror_of(words, lengths), words
        for number, layer in enumerate(self.layers):
            read = self.dropout(layer(read, mirror)) + (read if number else 0)
        return self.norms[1](self.output(read) + 0.3 * words)
