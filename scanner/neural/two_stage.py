"""The network of the two-stage parser.

At each step it chooses either a domain-general symbol or a word of the question (stage one), and a
bilinear grounder gives p(symbol | word) (stage two). The word is latent: an action's probability is
the sum over all words. The actions are the symbols, followed by the question's *slots*, each of which
is one referent of one mention. Word 0 stands for no word. Symbol 0 is `answer`, which is never chosen,
so stage one uses its place for "a word".
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from scanner.config import NetworkConfig
from scanner.neural.buffer import BiLSTM
from scanner.neural.dropout import Dropout
from scanner.neural.pretrained import PretrainedEncoder
from scanner.neural.stack import StackLSTM

_NEVER = -1e9
_TINY = 1e-15


class Encoding(NamedTuple):
    """All that the steps need of a batch of questions."""

    keys: Tensor
    """[questions, stack, words]: what the stack's top attends with."""
    values: Tensor
    """[questions, words, stack]"""
    pointers: Tensor
    """[questions, stack, words]: what a word is chosen by."""
    padding: Tensor
    """[questions, 1, words]: 0, or very negative past the end."""
    grounding: Tensor
    """[questions, words, actions]: p(action | word), before types rule some out."""


class TwoStageNetwork(nn.Module):
    def __init__(
        self, features: int, symbols: int, config: NetworkConfig, encoder: PretrainedEncoder | None = None
    ) -> None:
        super().__init__()
        self.config, self.encoder = config, encoder
        word, buffer, stack, symbol = (
            config.word_size,
            2 * config.buffer_size,
            config.stack_size,
            config.symbol_size,
        )
        self.features = nn.Embedding(features, word, padding_idx=0)
        self.learned = nn.Embedding(symbols + 1, symbol, padding_idx=0)
        self.from_label = nn.Linear(word, symbol, bias=False)
        self.buffer = BiLSTM(word, config.buffer_size)
        self.stack = StackLSTM(symbol, stack)
        self.bottom = nn.Linear(buffer, 2 * stack)
        self.read_buffer = nn.Linear(buffer, 3 * stack + symbol)
        self.read_word = nn.Linear(word, symbol, bias=False)
        self.from_stack = nn.Linear(stack, stack)
        self.to_symbol = nn.Linear(symbol, stack, bias=False)
        self.dropout = Dropout(config.dropout)
        if encoder is not None:
            self.from_encoder = nn.Linear(encoder.size, word, bias=False)
        self.label_bonus: nn.Parameter | None = None
        with torch.no_grad():
            self.features.weight.mul_(0.3)
            self.learned.weight.mul_(0.3)

    @torch.no_grad()
    def favour_labels(self) -> None:
        """Start with each word grounded to the symbols that have it in their label.

        Of thousands of relations, training meets few, and the rest must be known by their labels alone.
        """
        self.label_bonus = nn.Parameter(torch.tensor([3.0]))
        self.learned.weight.zero_()
        nn.init.orthogonal_(self.from_label.weight)
        self.read_word.weight.copy_(self.from_label.weight)

    def symbols(self, learned: Tensor, labels: Tensor, shares: Tensor) -> tuple[Tensor, Tensor]:
        """Each symbol's vector, from its label's words and its own part; and the weights of stage one."""
        vectors = self.learned(learned) + self.from_label((self.features(labels) * shares[..., None]).sum(1))
        return vectors, self.to_symbol(vectors).T

    def adapt(self, encoded: Tensor) -> Tensor:
        """From what a pretrained encoder gives for some words, each read alone, to parts of their vectors."""
        return self.from_encoder(nn.functional.normalize(encoded, dim=-1))

    def encode(
        self,
        features: Tensor,
        mirror: Tensor,
        actions: Tensor,
        allowed: Tensor,
        vectors: Tensor,
        pretrained: Tensor | None = None,
    ) -> tuple[Tensor, Encoding, Tensor]:
        """The stack's bottom state, the encoding, and the grounding by each word out of context.

        `features` is [questions, words, features], `actions` gives the symbol of each action, and
        `allowed` [questions, words, actions] is 1 where a word may become an action; in an open domain,
        2 where it is also in the action's label. `pretrained` is what `adapt` gives for each word.
        """
        stack = self.config.stack_size
        words = self.features(features).sum(2)
        if pretrained is not None:
            words = words + pretrained
        buffer = self.dropout(self.buffer(self.dropout(words), mirror))
        keys, values, pointers, context = self.read_buffer(buffer).split(
            [stack] * 3 + [self.config.symbol_size], -1
        )
        targets = nn.functional.embedding(actions, vectors).transpose(1, 2)
        alone = self.read_word(words)
        if self.label_bonus is None:
            bias = (1 - allowed) * _NEVER
        else:
            labelled, allowed = (allowed - 1).clamp(min=0), allowed.clamp(max=1)
            bias = (1 - allowed) * _NEVER + labelled * self.label_bonus

        def ground(word: Tensor) -> Tensor:
            return ((word @ targets + bias).softmax(-1) + 1e-10) * allowed

        padding = (features[:, None, :, 0] == 0) * _NEVER
        encoding = Encoding(
            keys.transpose(1, 2), values, pointers.transpose(1, 2), padding, ground(alone + context)
        )
        return self.bottom(buffer[:, 0]).tanh(), encoding, ground(alone)

    def predict(
        self, top: Tensor, legal: Tensor, general: Tensor, outputs: Tensor, encoding: Encoding
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Both stages, from the stack's `top` [questions, rows, stack] and the `legal` actions.

        `general` [actions] is 1 for the domain-general symbols and 2 for "a word", which is always open.
        Gives p(action), p(word), and p(word) over the word's chance of becoming a legal action.
        """
        attention = (top @ encoding.keys + encoding.padding).softmax(-1)
        state = self.dropout((self.from_stack(top) + attention @ encoding.values).tanh())
        choice = torch.where(legal + general > 1.5, state @ outputs, _NEVER).softmax(-1)
        reach = legal @ encoding.grounding.transpose(1, 2)
        word = torch.where(reach > 0, state @ encoding.pointers, _NEVER).softmax(-1) * choice[:, :, :1]
        weights = word / (reach + _TINY)
        return (choice + weights @ encoding.grounding) * legal, word, weights

    def step(
        self,
        below: Tensor,
        item: Tensor,
        legal: Tensor,
        general: Tensor,
        outputs: Tensor,
        count: Tensor,
        *encoded: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Push an item. Gives the new state, the `count` best log-probabilities, their actions, and each
        word's weight in them."""
        encoding = Encoding(*encoded)
        top, pushed = self.stack.push(below, item)
        probabilities, _, weights = self.predict(top, legal, general, outputs, encoding)
        best, actions = probabilities.topk(count)  # type: ignore[arg-type]
        return pushed, best.log(), actions, weights

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """With the gold actions forced: the loss, and for each question whether it prefers all of them.

        A question that is known only by its answer has a row for each of its forms. Weighting the rows by
        their posterior gives the gradient of the marginal likelihood.
        """
        vectors, outputs = self.symbols(batch["learned"], batch["labels"], batch["shares"])
        features, pretrained = batch["features"], self.pretrained(batch) if self.encoder else None
        if self.training and self.config.word_dropout:
            chances = torch.rand(features.shape, device=features.device)
            dropped = (chances < self.config.word_dropout) & batch["droppable"]
            features = features.masked_fill(dropped, 1)
            pretrained = None if pretrained is None else pretrained * ~dropped[:, :, :1]
        bottom, encoding, alone = self.encode(
            features, batch["mirror"], batch["actions"], batch["allowed"], vectors, pretrained
        )

        items = vectors
        for level in batch["levels"].tolist():
            parents, mixes = (
                batch["parents"][level[0] : level[1]],
                batch["mixes"][level[0] : level[1], : len(items)],
            )
            items = torch.cat([items, self.stack.compose(vectors[parents], mixes @ items)])
        stacks = self.stack.read(
            bottom[batch["owners"]], self.dropout(nn.functional.embedding(batch["stacks"], items))
        )
        top = nn.functional.embedding(batch["tops"], stacks.flatten(0, 1))

        legal, gold, real = batch["legal"], batch["gold"], batch["real"]
        outputs = nn.functional.pad(outputs, (0, legal.shape[2] - len(vectors)))
        probabilities, word, _ = self.predict(top, legal, batch["general"], outputs, encoding)
        likelihood = (probabilities * gold).sum(-1)
        losses = -((likelihood + _TINY).log() * real).sum(1)
        posterior = (batch["priors"] - losses.detach()).softmax(-1).sum(0) if "priors" in batch else 1
        if self.training and self.config.smoothing:
            spread = ((probabilities + 1e-8).log() * legal).sum(-1) / legal.sum(-1).clamp(min=1)
            losses = losses - self.config.smoothing * spread.sum(1)
        if self.training and self.config.lexical_weight:
            # The chosen word must account for the symbol even out of context, or any word would do.
            shares = word * (gold @ alone.transpose(1, 2)) / (legal @ alone.transpose(1, 2) + _TINY)
            lexical = (shares.sum(-1) + _TINY).log() * batch["grounded"]
            losses = losses - self.config.lexical_weight * lexical.sum(1)
        preferred = ((likelihood >= probabilities.max(-1).values) | (real == 0)).all(1)
        if "priors" in batch:
            preferred = (batch["priors"].isfinite() & preferred).any(1)
        return (losses * posterior).sum() / len(preferred), preferred

    def pretrained(self, batch: dict[str, Tensor]) -> Tensor:
        """The encoder reads each word of a batch once. "spelled" counts them from 1, and is 0 for no word."""
        assert self.encoder is not None
        table = nn.functional.pad(self.adapt(self.encoder(batch)[:, 0]), (0, 0, 1, 0))
        return nn.functional.embedding(batch["spelled"], table)
