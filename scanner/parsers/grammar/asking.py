"""Global features for a reading that asks for something other than its question does."""

from collections.abc import Iterator, Sequence

from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.query import Mark, Node, holder
from scanner.parsers.grammar.state import State


def misasked(graph: Graph, state: State, marks: Sequence[Mark], asked: Sequence[Mark]) -> Iterator[str]:
    nodes, cues = state.nodes, state.cues
    named = {mark.node for mark in marks if mark.is_name and len(mark.tests) == 1 and mark.rival < 0}
    plain = [mark.node for mark in asked if not mark.aggregate]
    counted = [nodes[mark.node] for mark in asked if mark.aggregate == "count" and mark.node in named]
    if named.issuperset(plain) and len(plain) == len(asked) and "named" not in cues:
        yield "asks_what_it_says"
    elif counted:
        # Several things may share a name, but one value is always one.
        yield "asks_what_it_says" if any(node.attribute for node in counted) else "counts_what_it_says"
    step = nodes[asked[0].node].attribute
    if len(asked) == 1 and step and step.entry.role == "label" and holder(nodes, asked[0].node) in named:
        yield "asks_its_name"
    has_number = len(plain) < len(asked) or any(is_quantity(nodes[at]) for at in plain)
    if cues & {"amount", "avg"} and not has_number and all(mark.aggregate != "avg" for mark in marks):
        yield "not_a_number"
    if "person" in cues and all(_is_figure(nodes[at]) for at in plain):
        yield "not_a_person"
    if (
        {"unasked", "hinted"}.issubset(state.features)
        and plain
        and all(_is_figure(nodes[at]) for at in plain)
    ):
        yield "asks_its_verb"  # "Which members did she recruit" is not when.
    if any(nodes[at].sorts and not nodes[at].sorts & ~graph.nameless for at in plain):
        yield "asks_nameless"


def is_quantity(node: Node) -> bool:
    return _is_figure(node) and node.attribute is not None and node.attribute.kind == "number"


def _is_figure(node: Node) -> bool:
    step = node.attribute
    return step is not None and step.kind != "text" and step.entry.role != "key"
