"""The attention decoder of Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine.

A bi-LSTM reads the question. One LSTM reads the actions so far and attends over the words, and a second
reads what the first found. Neither is fed its own output, so with the gold actions known each is one
call for a whole batch. The choices at a step are the vocabulary's actions, followed by the mentions.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from scanner.config.decoder import DecoderConfig
from scanner.neural.buffer import BiLSTM
from scanner.neural.pretrained import PretrainedEncoder
from scanner.neural.stack import lstm_step

_NEVER = -1e4
_UNKNOWN = 1
_ECHO = 2.0
"""What an action gains at first from attending to a word of its label."""


class Encoding(NamedTuple):
    """All that the steps need of a batch of questions."""

    keys: Tensor
    """[questions, state, words]"""
    values: Tensor
    """[questions, words, state]"""
    padding: Tensor
    """[questions, 1, words]: 0, or very negative past the end."""
    pointers: Tensor
    """[questions, state, mentions]: what a mention is chosen by."""
    pending: Tensor
    """[questions, mentions, state]: what a mention adds to the state until it is used."""
    absent: Tensor
    """[questions, 1, mentions]: 0, or very negative past the last."""
    labelled: Tensor
    """[questions, words, actions]: 1 where the word is in the action's label."""


class AttentionDecoder(nn.Module):
    action_parts: Tensor
    labels: Tensor

    def __init__(
        self,
        features: int,
        parts: int,
        action_parts: Tensor,
        labels: Tensor,
        config: DecoderConfig,
        sketches: bool,
        pretrained: PretrainedEncoder | None = None,
    ) -> None:
        """For each action, `action_parts` has its parts and `labels` its label's words, padded with 0."""
        super().__init__()
        self.config = config
        word, buffer = config.word_size, 2 * config.buffer_size
        action, state = config.action_size, config.state_size
        self.register_buffer("action_parts", action_parts)
        self.register_buffer("labels", labels.masked_fill(labels == 0, -1))
        self.features = nn.Embedding(features, word, padding_idx=0)
        self.parts = nn.Embedding(parts, action + state, padding_idx=0)
        self.pretrained = pretrained
        self.read_pretrained = nn.Linear(pretrained.size, word) if pretrained else None
        self.buffer = BiLSTM(word, config.buffer_size)
        self.first = nn.Linear(buffer, 2 * state)
        self.read_word = nn.Linear(buffer, 2 * state)
        self.read_mention = nn.Linear(buffer + action, action + 2 * state)
        self.sketch = BiLSTM(action, (action + 1) // 2) if sketches else None
        self.lower = nn.LSTM(2 * action, state, batch_first=True)
        self.from_parent = nn.Linear(state, state, bias=False)
        self.upper = nn.LSTM(state, state, batch_first=True)
        self.output = nn.Linear(2 * state, state)
        self.gates = nn.Linear(state, 2)
        with torch.no_grad():
            self.features.weight.mul_(0.3)
            self.parts.weight[:, :action].mul_(0.3)
            self.parts.weight[:, action:].mul_(0.05)

    def encode(
        self,
        features: Tensor,
        mirror: Tensor,
        spans: Tensor,
        mention_parts: Tensor,
        pretrained: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Encoding]:
        """The first memory, the vectors of all actions and then of all mentions, and the encoding.

        `features` is [questions, words, features], and `spans` [questions, mentions, words] gives each
        word's share in a mention.
        """
        action, state = self.config.action_size, self.config.state_size
        words = self.features(features).sum(2)
        if self.read_pretrained is not None:
            words = words + self.read_pretrained(pretrained)
        buffer = self._drop(self.buffer(self._drop(words), mirror))
        keys, values = self.read_word(buffer).split(state, -1)
        own, own_pointers = self.parts(mention_parts).sum(2).split([action, state], -1)
        mentions = self.read_mention(torch.cat([spans @ buffer, own], -1))
        fed, pointers, pending = mentions.split([action, state, state], -1)
        present = spans.sum(-1, keepdim=True)
        encoding = Encoding(
            keys.transpose(1, 2),
            values,
            (features[:, None, :, 0] == 0) * _NEVER,
            (pointers + own_pointers).transpose(1, 2),
            pending * present * 0.3,
            (present.transpose(1, 2) == 0) * _NEVER,
            (features[:, :, :1, None] == self.labels).any(-1).float(),
        )
        vectors = torch.cat([self._actions()[0], (own + fed).flatten(0, 1)])
        return self.first(buffer[:, 0]).tanh(), vectors, encoding

    def read_sketch(self, actions: Tensor, mirror: Tensor) -> Tensor:
        """The vectors of a sketch's actions [sketches, actions, size], each in its context."""
        assert self.sketch is not None
        return actions + self.sketch(actions, mirror)[..., : self.config.action_size]

    def step(
        self, memory: Tensor, fed: Tensor, above: Tensor, used: Tensor, *encoded: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The next memory and the log-probabilities, for hypotheses laid out as [questions, rows].

        `memory` joins both LSTMs' states, `fed` the vectors of the last action and of the parent.
        `above` is the lower state that chose the parent, and `used` marks the mentions that are spent.
        """
        encoding = Encoding(*encoded)
        lower_memory, upper_memory = memory.split(2 * self.config.state_size, -1)
        lower, lower_memory = lstm_step(self.lower, lower_memory, fed)
        found, attention = self._attend(lower, above, used, encoding)
        upper, upper_memory = lstm_step(self.upper, upper_memory, found)
        scores = self._scores(found, attention, upper, used, encoding)
        return torch.cat([lower_memory, upper_memory], -1), scores

    def forced(self, batch: dict[str, Tensor]) -> Tensor:
        """The log-probabilities [questions, steps, choices] with the gold actions forced."""
        features, parts = batch["features"], batch["mention_parts"]
        if self.training:
            features = features.masked_fill(torch.rand_like(batch["dropout"]) < batch["dropout"], _UNKNOWN)
        pretrained = self.pretrained(batch) if self.pretrained else None
        first, vectors, encoding = self.encode(features, batch["mirror"], batch["spans"], parts, pretrained)
        if self.sketch is not None:
            sketches = self.read_sketch(embedding(batch["sketches"], vectors), batch["sketch_mirror"])
            vectors = torch.cat([vectors, sketches.flatten(0, 1)])
        fed = self._drop(embedding(batch["fed"], vectors).flatten(2))
        lower = self.lower(fed, tuple(half.contiguous() for half in first[None].chunk(2, -1)))[0]
        above = embedding(batch["parents"], lower.flatten(0, 1)) * batch["has_parent"]
        found, attention = self._attend(lower, above, batch["used"], encoding)
        return self._scores(found, attention, self.upper(found)[0], batch["used"], encoding)

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The loss, and for each question whether it prefers all the gold actions.

        Where several mentions give the gold constant, any of them is right.
        """
        scores, gold, real = self.forced(batch), batch["gold"], batch["real"]
        likelihood = (scores.gather(-1, gold.clamp(min=0)) + (gold < 0) * _NEVER).logsumexp(-1)
        losses = -likelihood
        if self.training and self.config.smoothing:
            spread = scores[..., 1 : len(self.action_parts)].mean(-1)
            losses = torch.lerp(losses, -spread, self.config.smoothing)
        preferred = ((likelihood >= scores.detach().amax(-1)) | (real == 0)).all(1)
        return (losses * real).sum() / len(real), preferred

    def _actions(self) -> tuple[Tensor, ...]:
        """Each action's vector as an input, and as an output."""
        sizes = [self.config.action_size, self.config.state_size]
        return self.parts(self.action_parts).sum(1).split(sizes, -1)

    def _attend(
        self, lower: Tensor, above: Tensor, used: Tensor, encoding: Encoding
    ) -> tuple[Tensor, Tensor]:
        query = lower + self.from_parent(above)
        attention = (query @ encoding.keys + encoding.padding).softmax(-1)
        return self._drop(query + attention @ encoding.values + (1 - used) @ encoding.pending), attention

    def _scores(
        self, found: Tensor, attention: Tensor, upper: Tensor, used: Tensor, encoding: Encoding
    ) -> Tensor:
        state = self._drop(self.output(torch.cat([found, upper], -1)).tanh())
        reuse, echo = self.gates(state).split(1, -1)
        mentions = state @ encoding.pointers + used * reuse + encoding.absent
        actions = state @ self._actions()[1].T + (attention * (echo + _ECHO)) @ encoding.labelled
        return torch.cat([actions, mentions], -1).log_softmax(-1)

    def _drop(self, vectors: Tensor) -> Tensor:
        rate = self.config.dropout
        if not (self.training and rate):
            return vectors
        return vectors * torch.rand_like(vectors).ge_(rate).div_(1 - rate)
