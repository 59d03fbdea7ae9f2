"""The stack LSTM, which reads the stack from the bottom up, and the composition of subtrees."""

import torch
from torch import Tensor, nn


class StackLSTM(nn.Module):
    def __init__(self, item_size: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(item_size, size, batch_first=True)
        self.composition = nn.Linear(2 * item_size, item_size)

    def compose(self, parent: Tensor, children: Tensor) -> Tensor:
        """What REDUCE pushes: a map of the parent joined to the mean of its `children`."""
        return torch.tanh(self.composition(torch.cat([parent, children], -1)))

    def read(self, bottom: Tensor, stacks: Tensor) -> Tensor:
        """The state above each item of `stacks` [rows, depth, item], all in one call."""
        hidden, cell = bottom[None].chunk(2, -1)
        return self.lstm(stacks, (hidden.contiguous(), cell.contiguous()))[0]

    def push(self, below: Tensor, item: Tensor) -> tuple[Tensor, Tensor]:
        """One step of `read`: the new top state, and that joined to its cell."""
        return lstm_step(self.lstm, below, item)


def lstm_step(lstm: nn.LSTM, below: Tensor, item: Tensor) -> tuple[Tensor, Tensor]:
    """One step of a one-layer LSTM, whose state and cell are joined in `below`."""
    hidden, cell = below.split(lstm.hidden_size, -1)
    weight = torch.cat([lstm.weight_ih_l0, lstm.weight_hh_l0], 1)  # type: ignore[list-item]
    gates = nn.functional.linear(torch.cat([item, hidden], -1), weight, lstm.bias_ih_l0 + lstm.bias_hh_l0)  # type: ignore[operator]
    admit, forget, new, emit = gates.split(lstm.hidden_size, -1)
    cell = forget.sigmoid() * cell + admit.sigmoid() * new.tanh()
    hidden = emit.sigmoid() * cell.tanh()
    return hidden, torch.cat([hidden, cell], -1)
