"""How far a predicted graph agrees with the gold one: MRP's tuples, Smatch's triples, and attachments."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from scanner.evaluation.graph_matching import Pair, best_matching, check_size
from scanner.graphs.blocks import library
from scanner.graphs.conllu import ENHANCED, is_empty
from scanner.graphs.graph import Graph, Node
from scanner.graphs.penman import normal_of

TUPLES = ("tops", "labels", "properties", "anchors", "edges", "attributes")
_TIE = 1e-4
"""Of equally good correspondences, the one that pairs more labels and properties is taken."""
_PUNCTUATION = ".?!;,:“\"”‘'’()[]{} \t\n\f"

Fact = tuple[tuple[str, Hashable], tuple[int, ...]]
"""A tuple: its kind and content, and the one or two nodes that it is about."""


class Counts(NamedTuple):
    gold: int = 0
    system: int = 0
    correct: int = 0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.system) if self.gold + self.system else 1.0


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def mrp_counts(gold: Graph, system: Graph) -> dict[str, Counts]:
    """For each kind of tuple, as the MRP shared tasks count them (Oepen et al. 2019)."""
    check_size(len(gold.nodes), len(system.nodes))
    wanted, found = _facts(gold, gold.input), _facts(system, gold.input)
    holders = defaultdict(list)
    for content, nodes in found:
        holders[content].append(nodes)
    unary: dict[Pair, float] = defaultdict(float)
    binary: Counter[tuple[Pair, Pair]] = Counter()
    for content, nodes in wanted:
        for others in holders[content]:
            if len(nodes) == 1:
                unary[nodes[0], others[0]] += 1 + _TIE * (content[0] in ("labels", "properties"))
            else:
                binary[(nodes[0], others[0]), (nodes[1], others[1])] += 1
    matching = best_matching(unary, binary)
    right = {(content, tuple(matching.get(node) for node in nodes)) for content, nodes in wanted} & found
    kinds = [Counter(kind for (kind, _), _ in facts) for facts in (wanted, found, right)]
    return {kind: Counts(*(counted[kind] for counted in kinds)) for kind in TUPLES}


def smatch_counts(gold: Graph, system: Graph) -> Counts:
    """By smatchpp, ignoring case. As in the original Smatch, a top is right only with its concept."""
    check_size(len(gold.nodes), len(system.nodes))
    wanted, found = _triples(gold), _triples(system)
    if not (wanted and found):
        return Counts(len(wanted), len(found))
    scorer = library("smatchpp").Smatchpp(graph_reader=_Exact, alignmentsolver=_Exact)
    matched, *_ = scorer.process_pair(found, wanted)[0]["main"]
    return Counts(len(wanted), len(found), round(matched))


def attachment_counts(gold: Graph, system: Graph, labelled: bool = True) -> Counts:
    """As in CoNLL 2018: words are aligned by their spans, and subtypes of relations are ignored."""
    wanted, found = _attachments(gold, labelled), _attachments(system, labelled)
    return Counts(wanted.total(), found.total(), (wanted & found).total())


def _facts(graph: Graph, text: str) -> set[Fact]:
    facts: set[Fact] = {(("tops", None), (top,)) for top in graph.tops}
    for node in graph.nodes:
        said: list[tuple[str, Hashable]] = [("properties", _lower(*pair)) for pair in node.properties]
        said += [("labels", _lower(node.label))] * (node.label is not None)
        said += [("anchors", _characters(node, text))] * bool(node.anchors)
        facts.update((content, (node.id,)) for content in said)
    for edge in (edge.normalised() for edge in graph.edges):
        said = [("attributes", _lower(edge.label, *pair)) for pair in edge.attributes if pair[1] is not False]
        facts.update(
            (content, (edge.source, edge.target)) for content in [("edges", _lower(edge.label)), *said]
        )
    return facts


def _lower(*values: object) -> tuple[str, ...]:
    return tuple(str(value).lower() for value in values)


def _characters(node: Node, text: str) -> frozenset[int]:
    """What a node's anchors cover, less spaces and the punctuation at their ends."""
    covered: set[int] = set()
    for start, end in node.anchors:
        span = text[start:end]
        first = start + len(span) - len(span.lstrip(_PUNCTUATION))
        covered.update(at for at, c in enumerate(span.strip(_PUNCTUATION), first) if not c.isspace())
    return frozenset(covered)


def _triples(graph: Graph) -> list[tuple[str, str, str]]:
    """Variables are in upper case, so that no constant is taken for one."""
    triples = []
    for node in graph.nodes:
        pairs = [("instance", node.label), *[("<top>", node.label)] * (node.id in graph.tops)]
        pairs += [(f"={name}", str(value)) for name, value in node.properties]
        triples += [(f"N{node.id}", f":{role.lower()}", str(value).lower()) for role, value in pairs]
    for edge in graph.edges:
        normal = edge.normal or normal_of(edge.label or "")
        source, target = (edge.target, edge.source) if normal else (edge.source, edge.target)
        triples.append((f"N{source}", f":>{normal or edge.label}".lower(), f"N{target}"))
    return list(dict.fromkeys(triples))


class _Exact:
    """smatchpp's reader, for triples that are already read, and its solver."""

    string2graph = list

    @staticmethod
    def solve(
        unary: Mapping[Pair, float], binary: Mapping[tuple[int, int, int, int], float], size: int
    ) -> tuple[Any, int, int]:
        matching = best_matching(unary, {(key[:2], key[2:]): gain for key, gain in binary.items()})
        return np.array([matching.get(node, -1) for node in range(size)]), 0, 0


def _attachments(graph: Graph, labelled: bool) -> Counter[Hashable]:
    """A word is known by its span, and by its rank among the words of a multiword token that share it."""
    words: dict[int, Hashable] = {}
    sharing: Counter[Hashable] = Counter()
    for node in graph.sorted().nodes:
        if not is_empty(node):
            words[node.id] = (node.anchors, sharing[node.anchors])
            sharing[node.anchors] += 1
    heads = [(top, None, "root") for top in graph.tops]
    arcs = [(e.target, words.get(e.source), e.label or "") for e in graph.edges if e.attributes != ENHANCED]
    loose = [(word, "none", "") for word in words.keys() - {word for word, _, _ in [*heads, *arcs]}]
    return Counter(
        (words[word], head, labelled and relation.partition(":")[0])
        for word, head, relation in [*heads, *arcs, *loose]
        if word in words
    )
