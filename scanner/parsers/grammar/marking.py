"""Writes into the tree what a phrase says, once its place there is found."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.parsers.grammar.anchors import is_enclosed
from scanner.parsers.grammar.attachment import Site, changed
from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.phrases import Category, Sense
from scanner.parsers.grammar.query import Mark, Node, Nodes, holder, is_single, route
from scanner.parsers.grammar.state import Move, State
from scanner.parsers.grammar.weights import Features

_ROLES = {Category.VERB: "verb", Category.NOUN: "noun", Category.CONDITION: "condition"}


def marked(
    graph: Graph, state: State, move: Move, site: Site, anchor: int
) -> Iterator[tuple[State, Features]]:
    phrase, sense, role, at = move.phrase, move.sense, move.role, site.node
    nodes, marks = _said(move, site), list(state.marks)
    aggregate = sense.aggregates[0] if sense.aggregates else ""
    aggregate = "" if aggregate == "amount" and role in ("order", "each") else aggregate
    owner = anchor if anchor >= 0 else site.source
    if sense.rank and not aggregate and phrase.plural and not is_single(graph, route(nodes, owner, at)):
        aggregate = "sum"  # The club with the most goals has its players' goals.
    elif sense.rank and not aggregate:
        owner = holder(nodes, owner)
    features: Features = ("added_up",) * (
        aggregate == "sum" and not sense.aggregates and "additive" in sense.features
    )
    if aggregate not in ("", "amount") and (sense.tests or sense.rank or role == "order"):
        is_one = owner == at or (is_single(graph, route(nodes, owner, at)) and not is_enclosed(nodes, owner))
        if (
            is_one
            and aggregate == "count"
            and (owner == at or nodes[owner].attribute or (sense.step is None and not sense.name))
        ):
            return
        features += ("aggregate_of_one",) * is_one

    heads = [holder(nodes, at)] if phrase.category is Category.CONDITION else [at, site.source]
    if phrase.category is Category.VERB and not site.forward:
        heads.reverse()
    if sense.tests:
        marks.append(Mark("test", at, owner if aggregate else -1, aggregate, "", sense.tests, sense.every))
        if sense.tests[0].rival is not None and not sense.tests[0].peers:
            nodes, heads = _with_rival(graph, nodes, marks, sense, owner)
    elif sense.rank or role == "order":
        function = aggregate.replace("amount", "")
        marks.append(Mark("order" if role == "order" else "rank", at, owner, function, rank=sense.rank))
    if not role and phrase.category is Category.NOUN and sense.is_guess and "derived" not in sense.features:
        marks.append(Mark("guess", at))
    if role == "each":
        marks.append(Mark("each", at))
    elif role == "ask":
        asked = [Mark("ask", at, -1, function, sense.outer) for function in sense.aggregates or ("",)]
        features += ("asked_twice",) * (
            asked[0] in marks and "restart" not in state.cues and not aggregate and "and" in move.cues
        )
        parts = [s for s in graph.attributes if s.entry.role == "label" and s.source & nodes[at].sorts]
        if phrase.operator == "label" and not aggregate and len(parts) == 2:
            # A name that is stored as a first and a last one is shown so.
            asked = [Mark("ask", len(nodes) + number) for number in range(len(parts))]
            nodes += tuple(Node(at, step, 0, step) for step in parts)
        marks += asked

    ends = None
    if sense.step and sense.step.target and phrase.category is not Category.CONDITION:
        far = at if site.forward else site.source
        ends = (far, far) if phrase.category is Category.VERB else (site.source, far)
    joint = [anchor] if anchor >= 0 and nodes[anchor].joint else []
    made = replace(
        state,
        nodes=nodes,
        marks=tuple(marks),
        heads=tuple(dict.fromkeys([*heads, *joint, *state.heads])),
        role="ask" if role == "ask" else _ROLES[phrase.category],
        ends=ends,
        used=(*state.used, (phrase, sense)),
    )
    yield made, features
    if shared := _shared_aggregates(state, move, at):
        yield replace(made, marks=state.marks + shared), ("shared_aggregate",)


def asked_again(state: State, move: Move) -> Iterator[State]:
    """ "The count" is the one that the question already has, or else of the things that it is about."""
    function, outer = move.sense.aggregates[0], move.sense.outer
    earlier = [mark.node for mark in state.marks if mark.aggregate == function]
    grouped = {mark.node for mark in state.marks if mark.role in ("each", "ask")}
    things = [at for at in state.heads if at not in grouped and not state.nodes[at].attribute]
    things = sorted(things, key=lambda at: not state.nodes[at].name) if outer else things
    for at in earlier[-1:] or things[: function == "count"]:
        if move.role == "ask":
            yield replace(
                state, marks=(*state.marks, Mark("ask", at, -1, function, outer)), role="ask", ends=None
            )
        elif move.role == "order":
            mark = Mark("order", at, min(grouped, default=0), function)
            yield replace(state, marks=(*state.marks, mark), role="noun", ends=None)


def _shared_aggregates(state: State, move: Move, at: int) -> tuple[Mark, ...]:
    """ "The average age and weight" asks for two averages."""
    sense = move.sense
    if not move.role == state.role == "ask" or "the" in move.cues or sense.aggregates or sense.rank:
        return ()
    previous = state.marks[-1]
    is_count = (
        previous.aggregate == "count" and sense.name and move.phrase.plural and move.cues <= {"and", "comma"}
    )
    if not (is_count or (sense.kind == "number" and previous.aggregate in ("avg", "sum", "min", "max"))):
        return ()
    return tuple(replace(m, node=at) for m in state.marks if m.role == "ask" and m.node == previous.node)


def _with_rival(
    graph: Graph, nodes: Nodes, marks: list[Mark], sense: Sense, owner: int
) -> tuple[Nodes, list[int]]:
    """Starts the separate tree for what a comparison is with."""
    root, step = len(nodes), sense.step
    marks[-1] = replace(marks[-1], rival=root)
    if sense.aggregates or step is None:
        return (*nodes, Node(-1, None, nodes[owner].sorts, nodes[owner].attribute)), [root]
    sorts = step.source
    for other in graph.attributes:
        sorts |= other.source if other.name == step.name else 0
    marks.append(Mark("rival", root + 1))
    measure = Node(root, step, step.target, None if step.target else step)
    return (*nodes, Node(-1, None, sorts), measure), [root]


def _said(move: Move, site: Site) -> Nodes:
    """Notes on the phrase's nodes that words name them."""
    nodes, phrase, sense = site.nodes, move.phrase, move.sense
    if phrase.category is Category.VERB:
        for at in (site.node, site.source):
            nodes = nodes if nodes[at].said else changed(nodes, at, said="verb")
        return nodes
    if phrase.operator in ("label", "superlative") or (
        phrase.category is Category.CONDITION and not sense.aggregates
    ):
        return nodes
    node = nodes[site.node]
    is_had = node.attribute is not None and not move.cues.isdisjoint(("have", "not", "nor"))
    said = "guess" if sense.is_guess else "having" if is_had else "noun"
    name = sense.name if sense.name and node.sorts == sense.sorts else node.name or sense.name
    return changed(
        nodes, site.node, said=said if node.said in ("", "verb", "guess") else node.said, name=name
    )
