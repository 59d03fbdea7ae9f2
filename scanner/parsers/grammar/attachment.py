"""Puts one sense of a phrase into the query tree, by a join from a node that is already there."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from scanner.parsers.grammar.joins import Graph, Path, Step, join_features
from scanner.parsers.grammar.query import Node, Nodes, holder
from scanner.parsers.grammar.weights import Features


class Site(Struct, frozen=True):
    """Where a phrase has been put."""

    nodes: Nodes
    node: int
    """What the phrase stands for; of a verb, its object."""
    source: int
    """The other end of its property, if it has one."""
    features: Features
    forward: bool = True
    """Whether the rest of the question is joined to the property's subject."""


def sites(
    graph: Graph, nodes: Nodes, anchor: int, sorts: int, step: Step | None, apart: bool
) -> Iterator[Site]:
    """With `apart`, things that are already in the tree may be met anew, as in "and singers under 30"."""
    if anchor < 0:
        yield _ended(
            graph, Site((*nodes, Node(-1, None, sorts)), len(nodes), len(nodes), ()), sorts, step, False
        )
        return
    here = nodes[anchor]
    if here.attribute and here.attribute is step:
        yield Site(nodes, anchor, here.parent if here.step else anchor, ())
        return
    lead: Path = (here.attribute.back,) if here.attribute else ()
    start = here.attribute.source if here.attribute and not here.step else nodes[holder(nodes, anchor)].sorts
    apart = apart and not (here.attribute and here.attribute.kind != "text")
    for forward, wanted in (
        ((True, sorts), (False, step.target)) if step and step.target else ((True, sorts),)
    ):
        paths = graph.paths(start, wanted)
        for path in paths:
            for anew in (False, True) if apart else (False,):
                walked, at, features, could_part = _walk(graph, nodes, anchor, lead + path, anew)
                if paths[0] and len(path) > len(paths[0]) and len(walked) - len(nodes) > len(paths[0]):
                    features += ("join_detour",)
                if walked[at].sorts & wanted:
                    reached = Site(walked, at, at, features + ("join_apart",) * anew, forward)
                    yield (site := _ended(graph, reached, sorts, step, anew))
                    could_part = could_part or (step is not None and len(site.nodes) == len(walked))
                if not could_part:
                    break


def _walk(graph: Graph, nodes: Nodes, at: int, path: Path, anew: bool) -> tuple[Nodes, int, Features, bool]:
    """Follows a path, along the tree's own edges while it can. The flag says if it could have parted."""
    features: Features = ()
    before, could_part = None, False
    for step in path:
        known = _along(nodes, at, step)
        if known >= 0 and not (anew and not graph.is_single(step)):
            could_part = could_part or not graph.is_single(step)
            features, at, before = features + ("join_shared",) * bool(step.source), known, None
        else:
            features += join_features(before, step, nodes[at].sorts) if step.source else ()
            nodes, at, before = (*nodes, Node(at, step, step.target)), len(nodes), step
    return nodes, at, features, could_part


def _along(nodes: Nodes, at: int, step: Step) -> int:
    if nodes[at].step is step.back:
        return nodes[at].parent
    for number in range(len(nodes) - 1, at, -1):
        if nodes[number].parent == at and nodes[number].step is step:
            return number
    return -1


def _ended(graph: Graph, reached: Site, sorts: int, step: Step | None, anew: bool) -> Site:
    """Adds the phrase's own property, from the node that the join led to."""
    nodes, at, features = reached.nodes, reached.node, reached.features
    if step is None:
        is_wider = nodes[at].sorts & ~sorts
        return (
            replace(reached, nodes=changed(nodes, at, sorts=nodes[at].sorts & sorts)) if is_wider else reached
        )
    step = step if reached.forward else step.back
    other = _along(nodes, at, step)
    if other < 0 or (anew and not graph.is_single(step)):
        other = len(nodes)
        nodes += (Node(at, step, step.target, None if step.target else step, stated=True),)
    elif step.target:
        features += ("join_repeated",) if nodes[max(at, other)].stated else ("join_confirmed",)
        nodes = changed(nodes, max(at, other), stated=True)
    return Site(nodes, other, at, features) if reached.forward else Site(nodes, at, other, features, False)


def changed(nodes: Nodes, at: int, **changes: object) -> Nodes:
    return (*nodes[:at], replace(nodes[at], **changes), *nodes[at + 1 :])
