"""The three parts together, and their losses."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding

from scanner.config.graph import GraphConfig
from scanner.neural.graph.nodes import NodeDecoder
from scanner.neural.graph.relations import Relater, Sizes
from scanner.neural.graph.rows import pick
from scanner.neural.graph.text import TextEncoder
from scanner.neural.transformer import BARRED

IGNORED = -100
"""A target that is padding."""
_PROPERTY_WEIGHT = 0.5


class GraphNetwork(nn.Module):
    def __init__(
        self, sizes: Sizes, config: GraphConfig, pretrained: nn.Module | None, given_size: int
    ) -> None:
        super().__init__()
        self.sizes, self.config, self.pretrained = sizes, config, pretrained
        self.encode = TextEncoder(sizes.features, given_size, config)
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
