"""Finds the anchors, properties and edges of the nodes."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from scanner.config.graph import GraphConfig
from scanner.neural.biaffine import DISTANCES, Biaffine, Distance
from scanner.neural.buffer import BiLSTM
from scanner.neural.dropout import SharedDropout
from scanner.neural.graph.rows import mirror_of, pick, places_of, table
from scanner.neural.transformer import BARRED
from scanner.transition.pgn import MAX_COUNT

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


class Relater(nn.Module):
    """Sees all the nodes at once. Node 0 is the root, whose edges lead to the tops."""

    def __init__(self, sizes: Sizes, config: GraphConfig) -> None:
        super().__init__()
        size, self.rules = config.size, sizes.rules
        self.symbols = table(sizes.rules + MAX_COUNT + 1, size, 0.7)
        self.distance, self.anchor, self.span = Distance(), Biaffine(size, 1), nn.Linear(size, size)
        self.context, self.norm = BiLSTM(size, size // 2), nn.LayerNorm(size)
        self.properties = nn.Linear(size, max(sum(sizes.properties), 1))
        self.source, self.edge = nn.Sequential(nn.Linear(size, size), nn.ReLU()), Biaffine(size, 3)
        self.ends = nn.ModuleList(nn.Linear(size, size) for _ in range(2))
        self.apart, self.link = table(DISTANCES, size), nn.Linear(2 * size, sizes.links)
        self.dropout = SharedDropout(config.dropout)

    def read(self, text: Tensor, nodes: Tensor, counts: Tensor) -> Tensor:
        """`nodes` gives each node's word, rule and rank among its siblings."""
        words, rules, ranks = nodes.unbind(-1)
        vectors = self.dropout(pick(text, words) + self.symbols(rules) + self.symbols(ranks + self.rules))
        return self.dropout(self.norm(vectors + 3 * self.context(vectors, mirror_of(vectors, counts))))

    def anchors(self, text: Tensor, lengths: Tensor, vectors: Tensor, words: Tensor) -> Tensor:
        """Scores for the last word of each node's anchor. Word 0 is for no anchor."""
        places = places_of(text)
        before = (places[:, None] < words[:, :, None]) | (words == 0)[:, :, None]
        barred = (before | (places >= lengths[:, None] - 1)[:, None]) & (places > 0)[:, None]
        return self.anchor(vectors, text, [self.distance.between(words, places)]) + BARRED * barred

    def edges(self, text: Tensor, vectors: Tensor, words: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
        """The nodes' vectors with their anchors' ends, and the scores [texts, targets, sources]."""
        vectors = vectors + self.span(pick(text, ends))
        order = places_of(vectors).expand_as(words)
        features = [self.distance.between(places, places) for places in (words, ends, order)]
        return vectors, self.edge(vectors, self.source(vectors), features) - _RARE_EDGES

    def name(self, sources: Tensor, targets: Tensor, distances: Tensor) -> Tensor:
        """Scores for the labels of edges, given the vectors of their ends and the words between."""
        source, target = self.ends[0](sources), self.ends[1](targets)
        both = (source + target + self.apart(self.distance(distances))).relu()
        return self.link(torch.cat([both, source * target], -1))
