"""From sentences to graphs: generate the nodes, relate them, and write the result as PGN tokens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from scanner.graphs.graph import Graph
from scanner.graphs.pgn import Kind, Token, build
from scanner.parsers.arrays import stacked
from scanner.parsers.encoder import WordEncoder
from scanner.parsers.graph.decoder import Nodes, decode
from scanner.parsers.graph.edges import Pair, choose_edges
from scanner.parsers.graph.inventory import FILE, Inventory, Link, Reader
from scanner.parsers.graph.words import Sentence, cut
from scanner.parsers.runtime import open_graph
from scanner.transition.pgn import node_rows

_BATCH_WORDS = 600


class _Related(NamedTuple):
    """What `relate` gives for one sentence. Row 0 is the root's."""

    vectors: NDArray[np.float32]
    ends: NDArray[np.int64]
    properties: NDArray[np.float32]
    edges: NDArray[np.float32]


class GraphParser:
    """Threads can share it."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.inventory = msgspec.json.decode(files[FILE], type=Inventory)
        self._reader, self._pretrained = Reader(self.inventory), WordEncoder.of(files)
        self._encode, self._step, self._relate, self._name = (
            open_graph(files[f"{name}.onnx"]) for name in ("encode", "step", "relate", "name")
        )
        self._is_property = np.array([link[0].kind == Kind.PROPERTY for link in self.inventory.links])
        self._single = set(self.inventory.single_links)

    def sentence(self, text: str) -> Sentence:
        """Raises `LimitError` for a text that is too long."""
        sentence = cut(text, self.inventory.config.word_pattern)
        if self._pretrained:
            self._pretrained.pieces(sentence.words)
        return sentence

    def parse(self, sentences: Sequence[Sentence]) -> list[tuple[Graph, float]]:
        """For each sentence, which must have a word: its graph, and the log-probability of its nodes."""
        batches: list[list[int]] = []
        for number in sorted(range(len(sentences)), key=lambda number: len(sentences[number].words)):
            if not batches or len(batches[-1]) * len(sentences[number].words) > _BATCH_WORDS:
                batches.append([])
            batches[-1].append(number)
        parsed: dict[int, tuple[Graph, float]] = {}
        for batch in batches:
            parsed.update(zip(batch, self._parse([sentences[number] for number in batch]), strict=True))
        return [parsed[number] for number in range(len(sentences))]

    def _parse(self, sentences: list[Sentence]) -> Iterator[tuple[Graph, float]]:
        lengths = np.array([len(sentence.words) + 2 for sentence in sentences], np.int64)
        feed: dict[str, Any] = {"features": stacked([self._reader.features(s) for s in sentences])}
        if self._pretrained:
            feed["given"] = self._pretrained([sentence.words for sentence in sentences])
        texts = {"text": self._encode(feed | {"lengths": lengths})[0], "lengths": lengths}
        grades = stacked([self._reader.all_grades(sentence) for sentence in sentences])
        decoded = decode(self.inventory, self._step, texts | {"grades": grades})
        rows = [np.array(node_rows(nodes), np.int64) for nodes, _ in decoded]
        counts = np.array([len(row) for row in rows], np.int64)
        related = self._relate(texts | {"nodes": stacked(rows), "counts": counts})
        for sentence, (nodes, score), *arrays in zip(sentences, decoded, *related, strict=True):
            graph = build([*self._tokens(sentence, nodes, _Related(*arrays))], sentence.text)
            yield replace(graph, framework=self.inventory.framework), score

    def _tokens(self, sentence: Sentence, nodes: Nodes, related: _Related) -> Iterator[Token]:
        """PGN in which each node is a part, and each edge a reference."""
        inventory, size = self.inventory, len(nodes) + 1
        words, ends = [0, *(word for word, _, _ in nodes)], related.ends.tolist()
        rules = {number: inventory.rules[rule - 1] for number, (_, rule, _) in enumerate(nodes, 1)}
        texts = {number: sentence.source(words[number], ends[number]) for number in rules}
        parents = None if inventory.grammar.in_order else [0, *(parent + 1 for _, _, parent in nodes)]
        # A value that has no node to belong to becomes a node.
        leaves = [number for number, rule in rules.items() if rule.leaf and (not parents or parents[number])]
        leaves = leaves[len(leaves) == len(nodes) :]
        pairs = choose_edges(related.edges[:size, :size].astype(float), inventory.shape, parents, leaves)
        places = {number: place for place, number in enumerate(sorted(rules.keys() - leaves))}
        bodies = defaultdict(list, {target: [Token(Kind.TOP)] for source, target in pairs if not source})
        for (source, target), link in self._links(pairs, words, leaves, related.vectors):
            for token in link:
                if token.kind == Kind.PROPERTY:
                    bodies[source] += [token, Token(Kind.VALUE, rules[target](texts[target]))]
                else:
                    bodies[source] += [token, Token(Kind.REFERENCE, places[target])]
        for number in places:
            anchors = (sentence.span(words[number], ends[number]),) if ends[number] else ()
            yield Token(Kind.NODE, rules[number](texts[number]), anchors)
            yield from bodies[number]
            yield from self._properties(texts[number], related.properties[number])
            yield Token(Kind.CLOSE)
        yield Token(Kind.END)

    def _links(
        self, pairs: list[Pair], words: list[int], leaves: list[int], vectors: NDArray[np.float32]
    ) -> list[tuple[Pair, Link]]:
        """The label of each edge. The surest choose first, since a node may have only one of some."""
        if not (pairs := [pair for pair in pairs if pair[0]]):
            return []
        sources, targets = np.array(pairs).T
        distances = np.array([words[target] - words[source] for source, target in pairs], np.int64)
        (scores,) = self._name(
            {"sources": vectors[sources], "targets": vectors[targets], "distances": distances}
        )
        allowed = self._is_property == np.array([target in leaves for _, target in pairs])[:, None]
        scores = np.where(allowed, scores, -np.inf)
        scores -= np.logaddexp.reduce(scores, 1, keepdims=True)
        chosen, taken = scores.argmax(1).tolist(), set()
        for edge in np.argsort(-scores.max(1), kind="stable").tolist():
            source = pairs[edge][0]
            if (source, chosen[edge]) in taken:
                ranked = np.argsort(-scores[edge])[: allowed[edge].sum()].tolist()
                chosen[edge] = next((link for link in ranked if (source, link) not in taken), chosen[edge])
            if chosen[edge] in self._single:
                taken.add((source, chosen[edge]))
        return [(pair, self.inventory.links[link]) for pair, link in zip(pairs, chosen, strict=True)]

    def _properties(self, text: str, scores: NDArray[np.float32]) -> Iterator[Token]:
        start = 0
        for name, rules in self.inventory.properties:
            own, start = scores[start : start + len(rules) + 1], start + len(rules) + 1
            while (best := int(own.argmax())) and not rules[best - 1].fits(text):
                own[best] = -np.inf
            if best:
                yield from (Token(Kind.PROPERTY, name), Token(Kind.VALUE, rules[best - 1](text)))
