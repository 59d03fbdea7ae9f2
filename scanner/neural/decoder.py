"""The attention decoder of Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine.

A bi-LSTM reads the question, and an LSTM reads the actions so far and attends over the words. The choices
at a step are the vocabulary's actions, followed by the question's mentions.

The LSTM is not fed what it attended to, so with the gold actions known it is one call for a whole batch.
What is still to be said is counted instead: the words predict which actions they *call* for, and those
actions and the mentions are *pending*, and part of the state, until they are used.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, embedding

from scanner.config.decoder import DecoderConfig
from scanner.neural.buffer import BiLSTM
from scanner.neural.dropout import Dropout
from scanner.neural.pretrained import PretrainedEncoder
from scanner.neural.stack import lstm_step

_NEVER = -1e4
_UNKNOWN = 1
_UNCALLED, _LABELLED = -3.0, 3.0
"""At first, the log-odds that a word calls for an action, and what being in its label adds."""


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
    calls: Tensor
    """[questions, words, actions]: how strongly a word calls for an action."""
    called: Tensor
    """[questions, 1, actions]: the log-odds that an action is needed, by the word that calls for it most."""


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
        word, buffer = config.word_size, 2 * config.buffer_size + config.word_size
        action, state = config.action_size, config.state_size
        self.register_buffer("action_parts", action_parts)
        self.register_buffer("labels", labels.masked_fill(labels == 0, -1))
        self.features = nn.Embedding(features, word, padding_idx=0)
        self.parts = nn.Embedding(parts, 2 * action + state, padding_idx=0)
        self.pretrained = pretrained
        self.read_pretrained = nn.Linear(pretrained.size, word) if pretrained else None
        self.buffer = BiLSTM(word, config.buffer_size)
        self.first = nn.Linear(buffer, 2 * state)
        self.read_word = nn.Linear(buffer, 2 * state + action)
        self.read_mention = nn.Linear(buffer + action, action + 2 * state)
        self.read_action = nn.Linear(action, state, bias=False)
        self.sketch = BiLSTM(action, (action + 1) // 2) if sketches else None
        self.lstm = nn.LSTM(2 * action, state, batch_first=True)
        self.from_parent = nn.Linear(state, state, bias=False)
        self.output = nn.Linear(2 * state, state)
        self.gates = nn.Linear(state, 4)
        self.dropout = Dropout(config.dropout)
        with torch.no_grad():
            self.features.weight.mul_(0.3)
            self.parts.weight[:, :action].mul_(0.3)
            self.parts.weight[:, action:].mul_(0.1)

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
        words = self.dropout(words)
        buffer = torch.cat([self.dropout(self.buffer(words, mirror)), words], -1)
        keys, values, callers = self.read_word(buffer).split([state, state, action], -1)
        padding = (features[:, None, :, 0] == 0) * _NEVER

        actions, callees, _ = self._vectors(self.action_parts)
        calls = callers @ callees.T + (features[:, :, :1, None] == self.labels).any(-1) * _LABELLED
        called = (calls + padding.transpose(1, 2)).max(1, keepdim=True).values + _UNCALLED

        own, _, own_pointers = self._vectors(mention_parts)
        mentions = self.read_mention(torch.cat([spans @ buffer, own], -1))
        fed, pointers, pending = mentions.split([action, state, state], -1)
        present = spans.sum(-1, keepdim=True)
        encoding = Encoding(
            keys.transpose(1, 2),
            values,
            padding,
            (pointers + own_pointers).transpose(1, 2),
            pending * present * 0.3,
            (present.transpose(1, 2) == 0) * _NEVER,
            calls,
            called,
        )
        return self.first(buffer[:, 0]).tanh(), torch.cat([actions, (own + fed).flatten(0, 1)]), encoding

    def read_sketch(self, actions: Tensor, mirror: Tensor) -> Tensor:
        """The vectors of a sketch's actions [sketches, actions, size], each in its context."""
        assert self.sketch is not None
        return actions + self.sketch(actions, mirror)[..., : self.config.action_size]

    def step(
        self, memory: Tensor, fed: Tensor, above: Tensor, used: Tensor, *encoded: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The next memory and the log-probabilities, for hypotheses laid out as [questions, rows].

        `memory` joins the LSTM's state and cell, and `fed` the vectors of the last action and of the
        parent. `above` is the state that chose the parent, and `used` marks the choices that are spent.
        """
        state, memory = lstm_step(self.lstm, memory, fed)
        return memory, self._scores(state, above, used, Encoding(*encoded))

    def forced(self, batch: dict[str, Tensor]) -> tuple[Tensor, Encoding]:
        """The log-probabilities [questions, steps, choices] with the gold actions forced."""
        features, parts = batch["features"], batch["mention_parts"]
        if self.training:
            features = features.masked_fill(torch.rand_like(batch["dropout"]) < batch["dropout"], _UNKNOWN)
        pretrained = self.pretrained(batch) if self.pretrained else None
        first, vectors, encoding = self.encode(features, batch["mirror"], batch["spans"], parts, pretrained)
        if "sketches" in batch:
            sketches = self.read_sketch(embedding(batch["sketches"], vectors), batch["sketch_mirror"])
            vectors = torch.cat([vectors, sketches.flatten(0, 1)])
        fed = embedding(batch["fed"], vectors).flatten(2)
        states = self.lstm(fed, tuple(half.contiguous() for half in first[None].chunk(2, -1)))[0]
        above = embedding(batch["parents"], states.flatten(0, 1)) * batch["has_parent"]
        return self._scores(states, above, batch["used"], encoding), encoding

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The loss, and for each question whether it prefers all the gold actions.

        Where several choices give the gold constant, any of them is right.
        """
        (scores, encoding), gold, real = self.forced(batch), batch["gold"], batch["real"]
        likelihood = (scores.gather(-1, gold.clamp(min=0)) + (gold < 0) * _NEVER).logsumexp(-1)
        loss = -(likelihood * real).sum()
        if self.training:
            spread = -(scores[..., : len(self.action_parts)].mean(-1) * real).sum()
            calling = binary_cross_entropy_with_logits(
                encoding.called[:, 0], batch["needed"], reduction="sum"
            )
            loss = torch.lerp(loss, spread, self.config.smoothing) + self.config.calling * calling
        preferred = ((likelihood >= scores.detach().amax(-1)) | (real == 0)).all(1)
        return loss / len(real), preferred

    def _vectors(self, parts: Tensor) -> list[Tensor]:
        """What actions are fed as, called by, and chosen by."""
        action = self.config.action_size
        return self.parts(parts).sum(-2).split([action, action, self.config.state_size], -1)

    def _scores(self, state: Tensor, above: Tensor, used: Tensor, encoding: Encoding) -> Tensor:
        _, callees, outputs = self._vectors(self.action_parts)
        taken, spent = used[..., : len(outputs)], used[..., len(outputs) :]
        pending = self.read_action(((1 - taken) * encoding.called.sigmoid()) @ callees)
        query = state + self.from_parent(above) + pending + (1 - spent) @ encoding.pending
        attention = (query @ encoding.keys + encoding.padding).softmax(-1)
        state = self.dropout(self.output(torch.cat([query, attention @ encoding.values], -1)).tanh())
        by_word, by_question, again, reuse = self.gates(state).split(1, -1)
        actions = state @ outputs.T + (attention * by_word.sigmoid()) @ encoding.calls
        actions = actions + torch.where(taken > 0, again, by_question.sigmoid() * encoding.called)
        mentions = state @ encoding.pointers + spent * reuse + encoding.absent
        return torch.cat([actions, mentions], -1).log_softmax(-1)
