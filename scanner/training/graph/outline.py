"""A training graph as the parser is to generate it: its nodes in order, and what links them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from scanner.config.graph import GraphConfig
from scanner.graphs.graph import Graph, Span, Value
from scanner.graphs.pgn import Kind, Layout, Token, linearise
from scanner.parsers.graph.inventory import Link
from scanner.parsers.graph.rules import Use
from scanner.parsers.graph.words import Sentence, cut

ROOT = -1


class Item(Struct):
    """A node, or in graphs without anchors a leaf that holds a property's value."""

    label: Value
    parent: int
    leaf: bool = False
    word: int = 0
    last: int = 0
    """The last word of its anchor, or 0."""
    alternatives: tuple[int, ...] = ()
    """Other words that it could as well be a copy of."""
    borrowed: bool = False
    """Whether its word is only a neighbour's."""
    properties: dict[str, Value] = {}


class Outline(Struct):
    sentence: Sentence
    items: list[Item]
    links: dict[tuple[int, int], Link]
    """By source and target. A top has an empty link from `ROOT`."""

    def uses(self) -> list[Use]:
        return [(self.sentence.source(item.word, item.last), item.label, item.leaf) for item in self.items]

    def word(self, item: Item) -> str:
        return self.sentence.source(item.word, 0)


def usual_layout(graphs: Sequence[Graph]) -> str:
    """Nested where leaves have anchors and the nodes above them do not: those have no place in the text."""
    anchored = [
        bool(node.anchors)
        for graph in graphs
        if any(node.anchors for node in graph.nodes) and (sources := {edge.source for edge in graph.edges})
        for node in graph.nodes
        if node.id in sources
    ]
    return "nested" if 2 * sum(anchored) < len(anchored) else "flat"


def outline_of(graph: Graph, config: GraphConfig, anchored: bool) -> Outline:
    """The graph's PGN, with each node's tokens gathered into an item."""
    sentence, nested = cut(graph.input, config.word_pattern), config.layout == "nested"
    items: list[Item] = []
    links: dict[tuple[int, int], Link] = defaultdict(tuple)
    stack, nodes = [ROOT], []
    tokens = linearise(graph, Layout(order="text" if anchored else "given"))
    for before, token in pairwise([Token(Kind.END), *tokens]):
        top = stack[-1]
        if token.kind == Kind.NODE:
            nodes.append(len(items))
            stack.append(len(items))
            items.append(Item(token.value, top, False, *_words(sentence, token.anchors * anchored)))
        elif token.kind == Kind.CLOSE:
            stack.pop()
        elif token.kind == Kind.TOP:
            links[ROOT, top] = ()
        elif token.kind == Kind.VALUE and before.value not in config.ignored_properties:
            if anchored:
                items[top].properties.setdefault(str(before.value), token.value)
            else:
                links[top, len(items)] = (before,)
                items.append(Item(token.value, top, leaf=True))
        if before.kind == Kind.EDGE:
            other = stack[-1] if token.kind == Kind.NODE else nodes[int(token.value or 0)]
            if before.inverted and not (nested and token.kind == Kind.NODE):
                top, other, before = other, top, replace(before, inverted=False)
            links[top, other] += (before,)
    return Outline(sentence, items, dict(links))


def flattened(outline: Outline) -> Outline:
    """Each item a part of its own, in the order of the text, and wider anchors first."""

    def place(number: int) -> tuple[int, int, bool, bool, str]:
        item = outline.items[number]
        return item.word, -item.last, not item.borrowed, item.leaf, str(item.label)

    order = sorted(range(len(outline.items)), key=place)
    moved = {ROOT: ROOT} | {old: new for new, old in enumerate(order)}
    items = [replace(outline.items[old], parent=ROOT, alternatives=()) for old in order]
    links = {(moved[source], moved[target]): link for (source, target), link in outline.links.items()}
    return Outline(outline.sentence, items, links)


def _words(sentence: Sentence, anchors: tuple[Span, ...]) -> tuple[int, int]:
    """The first and last word that the anchors touch."""
    if not anchors:
        return 0, 0
    first = bisect_right(sentence.spans, min(anchors)[0], key=lambda span: span[1]) + 1
    last = bisect_left(sentence.spans, max(end for _, end in anchors), key=lambda span: span[0])
    first = min(first, len(sentence.words))
    return first, max(first, last)
