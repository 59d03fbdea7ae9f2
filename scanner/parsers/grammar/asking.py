"""What a reading asks for, where the question leaves that open, and whether it is what the question does."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import PERIODS
from scanner.parsers.grammar.query import Mark, Node, Nodes, ancestry, holder, is_single, neighbours, route
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features


def focused(lexicon: Lexicon, state: State, marks: list[Mark]) -> Iterator[tuple[list[Mark], Features]]:
    """With no noun to ask for, as in "who directed it", the question is about what it leaves open."""
    nodes = state.nodes
    fixed = {
        mark.node
        for mark in marks
        if (mark.is_name and (len(mark.tests) == 1 or nodes[mark.node].attribute))
        or mark.role == "rival"
        or (mark.aggregate and mark.node != mark.owner)
    }
    fixed = set() if "everything" in state.cues else fixed
    people = (
        {sense.step.target if sense.step else sense.sorts for sense in lexicon.listed("people")}
        if "who" in state.cues
        else set()
    )
    for at, node in enumerate(nodes):
        if at in fixed or ancestry(nodes, at)[-1] or any(nodes[n].joint for n in ancestry(nodes, at)):
            continue
        if node.attribute and (
            not node.said or any(mark.node == at and mark.role != "guess" for mark in marks)
        ):
            continue
        if node.attribute and node.attribute.operator in PERIODS.values():
            continue  # "Rent of 900 a month" asks for no month.
        if node.said == "having" or (node.said == "guess" and "vector_far" in state.features):
            continue
        is_open = (
            node.said and len(list(neighbours(nodes, at))) == 1 and all(mark.node != at for mark in marks)
        )
        is_odd = bool(node.sorts) and (
            not node.sorts & ~lexicon.graph.mediators
            or (bool(people) and not is_open and not any(node.sorts & sorts for sorts in people))
        )
        is_alone = "skip_verb" not in state.features and all(
            n.attribute or n.joint or n is node for n in nodes
        )
        is_unsaid = not (node.said or is_alone)
        is_odd = is_odd or "unasked" in state.features or ("request" not in state.cues and is_unsaid)
        features = ("implicit_focus",) * (1 + is_unsaid) + ("odd_focus",) * is_odd
        yield [*(m for m in marks if m != Mark("guess", at)), Mark("ask", at)], features


def asked_for(lexicon: Lexicon, state: State, marks: Sequence[Mark], groups: Sequence[int]) -> list[Mark]:
    """The columns of the answer, with the aggregates that other words of the question give them."""
    nodes, cues = state.nodes, state.cues | ({"avg"} if "on_average" in state.features else set())
    asked = [mark for mark in marks if mark.role == "ask"]
    if "restart" in cues and asked and _is_replaced(state, *asked):
        asked = asked[1:]
    if cues.isdisjoint(("sum", "avg")):
        asked = [
            replace(mark, aggregate=_implied(lexicon, state, marks, mark, groups))
            if not mark.aggregate
            else mark
            for mark in asked
        ]
    for function in cues & {"sum", "avg"}:
        for number, mark in enumerate(asked):
            if mark.aggregate in ("", "amount") and is_quantity(nodes[mark.node]):
                asked[number] = replace(mark, aggregate=function)
            elif function == "avg" and mark.aggregate == "count":
                asked[number] = replace(mark, outer=function)
    periods = [step for at in groups if (step := nodes[at].attribute) and step.operator in PERIODS.values()]
    if len(asked) == len(periods) == len(groups) == 1 and "per" in state.features:
        # "Average sales per month" is one figure, where "average price per month" is one for each.
        step = nodes[asked[0].node].attribute
        if asked[0].aggregate == "avg" and step and lexicon.is_additive(step):
            asked = [replace(asked[0], aggregate="sum", outer="avg")]
    # "How many people" is a stored number of one thing, and a sum of several.
    starts = [m.node for m in marks if m.is_name and len(m.tests) == 1 and not nodes[m.node].attribute]
    starts += [mark.owner for mark in marks if mark.role == "rank"]
    starts += groups or [subject_of(lexicon.graph, nodes, m.node) for m in asked if not m.aggregate]
    for number, mark in enumerate(asked):
        if mark.aggregate == "amount":
            routes = (route(nodes, start, holder(nodes, mark.node)) for start in starts)
            is_stored = any(is_single(lexicon.graph, steps) for steps in routes)
            asked[number] = replace(mark, aggregate="" if is_stored else "sum")
    return list(dict.fromkeys(asked))


def _implied(lexicon: Lexicon, state: State, marks: Sequence[Mark], mark: Mark, groups: Sequence[int]) -> str:
    """ "Tickets per team" is a count. "Revenue in 2020" is one sum, where "prices in 2020" are several."""
    nodes, cues = state.nodes, state.cues
    step = nodes[mark.node].attribute
    others = [m for m in marks if m.role in ("ask", "rank") and m.node not in (mark.node, *groups)]
    if step is None or (
        subject_of(lexicon.graph, nodes, mark.node) != mark.node and not is_quantity(nodes[mark.node])
    ):
        is_many = not all(is_single(lexicon.graph, route(nodes, group, mark.node)) for group in groups)
        return "count" * ("per" in state.features and is_many and not others)
    if not is_quantity(nodes[mark.node]):
        return ""
    if "amount" in cues or "how_much" in state.features:
        return "amount" * ("additive" in state.features or lexicon.is_additive(step))
    is_plain = any(m.node == mark.node and m.role in ("test", "rank") for m in marks) or any(
        not m.aggregate and not is_quantity(nodes[m.node]) for m in others
    )
    if is_plain or not lexicon.is_additive(step):
        return ""
    is_whole = not nodes[holder(nodes, mark.node)].said and cues.isdisjoint(("listing", "sorted"))
    is_whole = is_whole and not any(m.role == "order" for m in marks)
    return "amount" * (bool(groups) or is_whole)


def _is_replaced(state: State, first: Mark, *later: Mark) -> bool:
    """ "Which makers ...? List their ids" takes back what was first asked for."""
    if first.aggregate or state.nodes[first.node].attribute or state.marks.count(first) != 1:
        return False
    return any(holder(state.nodes, mark.node) == first.node and not mark.aggregate for mark in later)


def subject_of(graph: Graph, nodes: Nodes, at: int) -> int:
    """A name or a key stands for the thing that has it."""
    step = nodes[at].attribute
    is_name = (
        step is not None and not step.operands and (step.entry.role == "label" or graph.is_single(step.back))
    )
    return holder(nodes, at) if is_name else at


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
    is_time = step and (step.operands or step.kind == "date")
    if is_time and asked[0].aggregate == "count" and holder(nodes, asked[0].node) in named:
        yield "asks_what_it_says"  # One thing's date is of one day.
    if len(asked) == 1 and step and step.entry.role == "label" and holder(nodes, asked[0].node) in named:
        yield "asks_its_name"
    has_number = len(plain) < len(asked) or any(is_quantity(nodes[at]) for at in plain)
    if cues & {"amount", "avg"} and not has_number and all(mark.aggregate != "avg" for mark in marks):
        yield "not_a_number"
    if "sum" in cues and not has_number and not any(mark.aggregate for mark in marks):
        yield "idle_sum"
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
    step = node.attribute
    return _is_figure(node) and step is not None and step.kind == "number" and step.operator != "year"


def _is_figure(node: Node) -> bool:
    step = node.attribute
    return step is not None and step.kind != "text" and step.entry.role != "key"
