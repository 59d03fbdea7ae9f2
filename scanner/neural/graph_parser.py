"""The graph parser's network.

`encode` reads the words. The decoder then opens nodes one `step` at a time: it points at a word, and
chooses a rule that makes a label of that word. When all are open, `relate` finds where each anchor ends,
the properties, and which nodes are joined; `name` labels the edges that are chosen.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding

from scanner.config.graph import GraphConfig
from scanner.neural.biaffine import DISTANCES, Biaffine, Distance
from scanner.neural.buffer import BiLSTM
from scanner.neural.dropout import SharedDropout
from scanner.neural.transformer import BARRED, TransformerDecoder
from scanner.transition.pgn import MAX_COUNT, View

IGNORED = -100
"""A target that is padding."""
_EVIDENCE = (BARRED, -1.0, 0.0, 2.5, 3.5, 4.5, 5.0)
"""What each grade of `parsers/graph/inventory.py` adds at first to a rule's score."""
_WORDS_TRIED = 3
_PROPERTY_WEIGHT = 0.5
_RARE_EDGES = 3.0
"""Taken off every pair's score, since most pairs are not joined."""


class Sizes(NamedTuple):
    features: int
    rules: int
    links: int
    properties: Sequence[int]
    """How many rules each property has."""
    anchored: bool
    trees: bool
    """Whether every node has just one source, so that only the choice among sources is learned."""


def pick(vectors: Tensor, places: Tensor) -> Tensor:
    """`vectors[row, places[row, n]]`."""
    rows = torch.arange(vectors.shape[0], device=places.device)[:, None]
    return embedding(places + rows * vectors.shape[1], vectors.flatten(0, 1))


def _places(vectors: Tensor) -> Tensor:
    return torch.arange(vectors.shape[1], device=vectors.device)[None]


def _mirror(vectors: Tensor, lengths: Tensor) -> Tensor:
    places, rows = _places(vectors), torch.arange(vectors.shape[0], device=vectors.device)[:, None]
    return (
        torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places) + rows * places.shape[1]
    )


def _table(rows: int, size: int, spread: float = 0.3) -> nn.Embedding:
    table = nn.Embedding(rows, size)
    nn.init.normal_(table.weight, std=spread)
    return table


class WordEncoder(nn.Module):
    """BiLSTMs over each word's features and, if there is one, a pretrained encoder's vector."""

    def __init__(self, features: int, given_size: int, config: GraphConfig) -> None:
        super().__init__()
        size, hidden = config.size, config.lstm_size
        self.features = _table(features, size, 0.1 if given_size else 0.2)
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
        mirror, read = _mirror(words, lengths), words
        for number, layer in enumerate(self.layers):
            read = self.dropout(layer(read, mirror)) + (read if number else 0)
        return self.norms[1](self.output(read) + 0.3 * words)


class NodeDecoder(nn.Module):
    def __init__(self, rules: int, config: GraphConfig) -> None:
        super().__init__()
        size, self.rules = config.size, rules
        self.transformer = TransformerDecoder(size, config.layers, config.heads, config.dropout / 2)
        self.words = nn.Linear(4 * size, size)
        self.symbols = _table(3 * rules + 2 * (MAX_COUNT + 1), size)
        self.distance, self.nearness = Distance(), _table(DISTANCES, config.heads, 1.0)
        self.pointer = Biaffine(size, 3)
        self.label = nn.Sequential(
            nn.Linear(2 * size, size), nn.ReLU(), SharedDropout(config.dropout), nn.Linear(size, rules)
        )
        self.evidence = nn.Parameter(torch.ones(len(_EVIDENCE), 1))
        self.dropout = SharedDropout(config.dropout / 2)

    def forward(self, text: Tensor, lengths: Tensor, views: Tensor) -> tuple[Tensor, Tensor]:
        """With gold steps: each step's state, and its log-probabilities of the words."""
        view = View(*views.unbind(-1))
        steps, bias, distances = self._inputs(text, lengths, view)
        states = self.transformer(steps, text, bias)
        return states, self._point(states, text, view, distances, self._opened(text, view).cumsum(1))

    def step(
        self, count: int, text: Tensor, lengths: Tensor, grades: Tensor, views: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        """The best actions (word x rules + rule) of each hypothesis, their scores, and the new cache.

        `past` starts with the row of the cache that each hypothesis continues.
        """
        used, *cache = (part.index_select(0, past[0]) for part in past[1:])
        view = View(*views.unbind(-1))
        steps, bias, distances = self._inputs(text, lengths, view)
        states, cache = self.transformer.step(steps, text, bias, cache)
        used = used.reshape(distances.shape) + self._opened(text, view)
        tried = min(count, _WORDS_TRIED)
        word_scores, words = self._point(states, text, view, distances, used).topk(tried)
        chosen = words.flatten(1)
        repeated = states[:, :, None].expand(-1, -1, tried, -1).flatten(1, 2)
        rule_scores = self.choose(repeated, pick(text, chosen), pick(grades, chosen).long())
        joint = (rule_scores + word_scores.flatten(1)[:, :, None]).reshape(
            words.shape[0], -1, tried * self.rules
        )
        scores, best = joint.topk(min(count, tried * self.rules))
        actions = words.gather(2, best // self.rules) * self.rules + best % self.rules
        return scores, actions, used.flatten(0, 1), *cache

    def choose(self, states: Tensor, words: Tensor, grades: Tensor) -> Tensor:
        """The log-probabilities of the rules, given the word that each step points at."""
        weights = self.evidence.abs().clamp(min=0.1) * torch.tensor(_EVIDENCE, device=grades.device)[:, None]
        evidence = weights[:, 0].index_select(0, grades.flatten()).reshape(grades.shape)
        return (self.label(torch.cat([states, words], -1)) + evidence).log_softmax(-1)

    def _inputs(self, text: Tensor, lengths: Tensor, view: View[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        rules, counts = self.rules, MAX_COUNT + 1
        words = torch.stack([view.word, view.word + 1, view.parent_word, view.sibling_word], -1)
        symbols = [view.rule, view.parent_rule + rules, view.sibling_rule + 2 * rules]
        symbols += [view.depth + 3 * rules, view.rank + 3 * rules + counts]
        vectors = pick(text, words.flatten(1)).reshape(text.shape[0], -1, self.words.in_features)
        steps = self.words(vectors) + self.symbols(torch.stack(symbols, -1)).sum(2)
        distances = self.distance.between(view.word, _places(text))
        padding = BARRED * (_places(text) >= lengths[:, None])
        bias = self.nearness(distances).permute(0, 3, 1, 2) + padding[:, None, None]
        return self.dropout(steps), bias, distances

    def _opened(self, text: Tensor, view: View[Tensor]) -> Tensor:
        return ((_places(text)[:, None] == view.word[:, :, None]) & (view.rule > 0)[:, :, None]).long()

    def _point(
        self, states: Tensor, text: Tensor, view: View[Tensor], distances: Tensor, used: Tensor
    ) -> Tensor:
        places = _places(text)
        features = [distances, self.distance.between(view.parent_word, places), used.clamp(max=4)]
        barred = (places[:, None] < view.lowest[:, :, None]) | (places[:, None] > view.highest[:, :, None])
        return (self.pointer(states, text, features) + BARRED * barred).log_softmax(-1)


class Relater(nn.Module):
    """Sees all the nodes at once. Node 0 is the root, whose edges lead to the tops."""

    def __init__(self, sizes: Sizes, config: GraphConfig) -> None:
        super().__init__()
        size, self.rules = config.size, sizes.rules
        self.symbols = _table(sizes.rules + MAX_COUNT + 1, size, 0.7)
        self.distance, self.anchor, self.span = Distance(), Biaffine(size, 1), nn.Linear(size, size)
        self.context, self.norm = BiLSTM(size, size // 2), nn.LayerNorm(size)
        self.properties = nn.Linear(size, max(sum(sizes.properties), 1))
        self.source, self.edge = nn.Sequential(nn.Linear(size, size), nn.ReLU()), Biaffine(size, 3)
        self.ends = nn.ModuleList(nn.Linear(size, size) for _ in range(2))
        self.apart, self.link = _table(DISTANCES, size), nn.Linear(2 * size, sizes.links)
        self.dropout = SharedDropout(config.dropout)

    def read(self, text: Tensor, nodes: Tensor, counts: Tensor) -> Tensor:
        """`nodes` gives each node's word, rule and rank among its siblings."""
        words, rules, ranks = nodes.unbind(-1)
        vectors = self.dropout(pick(text, words) + self.symbols(rules) + self.symbols(ranks + self.rules))
        return self.dropout(self.norm(vectors + 3 * self.context(vectors, _mirror(vectors, counts))))

    def anchors(self, text: Tensor, lengths: Tensor, vectors: Tensor, words: Tensor) -> Tensor:
        """Scores for the last word of each node's anchor. Word 0 is for no anchor."""
        places = _places(text)
        before = (places[:, None] < words[:, :, None]) | (words == 0)[:, :, None]
        barred = (before | (places >= lengths[:, None] - 1)[:, None]) & (places > 0)[:, None]
        return self.anchor(vectors, text, [self.distance.between(words, places)]) + BARRED * barred

    def edges(self, text: Tensor, vectors: Tensor, words: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
        """The nodes' vectors with their anchors' ends, and the scores [texts, targets, sources]."""
        vectors = vectors + self.span(pick(text, ends))
        order = _places(vectors).expand_as(words)
        features = [self.distance.between(places, places) for places in (words, ends, order)]
        return vectors, self.edge(vectors, self.source(vectors), features) - _RARE_EDGES

    def name(self, sources: Tensor, targets: Tensor, distances: Tensor) -> Tensor:
        """Scores for the labels of edges, given the vectors of their ends and the words between."""
        source, target = self.ends[0](sources), self.ends[1](targets)
        both = (source + target + self.apart(self.distance(distances))).relu()
        return self.link(torch.cat([both, source * target], -1))


class GraphNetwork(nn.Module):
    def __init__(
        self, sizes: Sizes, config: GraphConfig, pretrained: nn.Module | None, given_size: int
    ) -> None:
        super().__init__()
        self.sizes, self.config, self.pretrained = sizes, config, pretrained
        self.encode = WordEncoder(sizes.features, given_size, config)
        self.decoder, self.relater = NodeDecoder(sizes.rules, config), Relater(sizes, config)

    def forward(self, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The loss for each step, and whether each step and each edge is right."""
        features = batch["features"]
        if self.training:
            features = (
                features * torch.rand_like(features, dtype=torch.float).ge_(self.config.word_dropout).long()
            )
        text = self.encode(features, batch["lengths"], self.pretrained(batch) if self.pretrained else None)
        step_loss, steps_right = self._step_loss(text, batch)
        relation_loss, edges_right = self._relation_loss(text, batch)
        return (step_loss + relation_loss) / len(steps_right), torch.cat([steps_right, edges_right])

    def relate(self, text: Tensor, lengths: Tensor, nodes: Tensor, counts: Tensor) -> tuple[Tensor, ...]:
        """Each node's vector, its anchor's last word, and scores for its properties and its sources."""
        relater, words = self.relater, nodes[:, :, 0]
        vectors = relater.read(text, nodes, counts)
        ends = relater.anchors(text, lengths, vectors, words).argmax(-1) * int(self.sizes.anchored)
        vectors, edges = relater.edges(text, vectors, words, ends)
        return vectors, ends, relater.properties(vectors), edges

    def _step_loss(self, text: Tensor, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        states, pointed = self.decoder(text, batch["lengths"], batch["views"])
        words, rules = batch["words"], batch["rules"]
        real, grades = rules != IGNORED, batch["grades"].long()
        chosen = self.decoder.choose(states, pick(text, words), grades)[real]
        # Where a node could be a copy of several words, any of them is right.
        pointed, allowed = pointed[real], batch["allowed"][real]
        loss = -(pointed + BARRED * ~allowed).logsumexp(-1).sum()
        loss = loss + nn.functional.nll_loss(chosen, rules[real], reduction="sum")
        word_right = allowed.gather(1, pointed.argmax(-1, keepdim=True))[:, 0]
        return loss, word_right & (chosen.argmax(-1) == rules[real])

    def _relation_loss(self, text: Tensor, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        relater, words, ends = self.relater, batch["nodes"][:, :, 0], batch["ends"]
        vectors = relater.read(text, batch["nodes"], batch["counts"])
        loss = text.new_zeros(())
        if self.sizes.anchored:
            scores = relater.anchors(text, batch["lengths"], vectors, words)
            loss = cross_entropy(scores.flatten(0, 1), ends.flatten(), reduction="sum")
        vectors, edges = relater.edges(text, vectors, words, ends.clamp(min=0))
        if self.sizes.properties:
            parts = relater.properties(vectors).flatten(0, 1).split(list(self.sizes.properties), -1)
            for scores, gold in zip(parts, batch["properties"].flatten(0, 1).T, strict=True):
                loss = loss + _PROPERTY_WEIGHT * cross_entropy(scores, gold, reduction="sum")
        joined, asked = batch["joined"], batch["asked"]
        if not self.sizes.trees:
            loss = loss + binary_cross_entropy_with_logits(
                edges[asked], joined[asked].float(), reduction="sum"
            )
        reached = (joined & asked).any(-1)
        sources = (edges + BARRED * ~asked)[reached].log_softmax(-1)
        loss = loss - (sources + BARRED * ~joined[reached]).logsumexp(-1).sum() * (
            1 if self.sizes.trees else 0.5
        )
        found = joined[reached].gather(1, sources.argmax(-1, keepdim=True))[:, 0]
        row, source, target, link = batch["links"].unbind(-1)
        flat, width = vectors.flatten(0, 1), vectors.shape[1]
        start, end = (embedding(row * width + node, flat) for node in (source, target))
        names = relater.name(start, end, words[row, target] - words[row, source])
        loss = loss + cross_entropy(names, link, reduction="sum")
        return loss, torch.cat([found, names.argmax(-1) == link])
