"""Which node of the tree a phrase hangs from, and how likely each choice is."""

from __future__ import annotations

from collections.abc import Iterator

from scanner.parsers.grammar.query import Nodes, ancestry, holder
from scanner.parsers.grammar.state import Move, State
from scanner.parsers.grammar.weights import Features

_ANCHORS = 5
PARALLEL = frozenset(["and", "or", "nor", "comma", "stop"])
FINITE = frozenset(["have", "be", "do", "verb", "begin"])
RELATIVE = frozenset(["that", "who", "wh"])


def anchors(state: State, move: Move) -> Iterator[tuple[int, Features]]:
    """The latest noun is the likeliest, but a main verb or an "and" may go back to the subject."""
    if not state.nodes:
        yield -1, ()
        return
    nodes, cues, sense = state.nodes, move.cues, move.sense
    named = {mark.node for mark in state.marks if mark.is_name}
    is_parallel = not PARALLEL.isdisjoint(cues)
    is_predicate = is_parallel or (not FINITE.isdisjoint(cues) and RELATIVE.isdisjoint(cues))
    passed = 0
    for head in state.heads[:_ANCHORS]:
        node = nodes[head]
        is_other_attribute = node.attribute is not None and node.attribute is not sense.step
        if is_other_attribute and not (move.has_scope or "and" in cues):
            continue  # Its holder is a head too, and gives the same tree.
        if is_other_attribute and move.is_negated and node.attribute and node.attribute.kind != "text":
            continue  # "The amounts of unpaid bills" are not those that no paid bill has.
        if "or" in cues and not _has_condition(state, head):
            continue
        far = min(passed, int("have" in cues and not is_parallel)) if is_predicate else passed
        far += 2 * (is_parallel and (is_enclosed(nodes, head) or _is_measured(state, head)))
        features: Features = ("far_anchor",) * far
        if is_other_attribute and nodes[node.parent].said and (move.has_scope or not sense.name):
            features += ("unsaid_anchor",) * 2
        elif move.has_scope and head in named and len(state.heads) > 1:
            features += ("name_anchor",)
        elif move.has_scope and not node.said:
            features += ("unsaid_anchor",) * (3 if is_parallel and "have" in cues else 1)
        if "their" in cues and ancestry(nodes, head)[-1]:
            features += ("correlated",)  # "Than their manager's salary" cannot be written.
        is_subject = not node.attribute or (move.has_scope and not nodes[node.parent].said)
        passed += is_subject and bool(node.said) and head not in named
        yield head, features + ("borrowed",) * _is_borrowed(state, move, head)


def is_enclosed(nodes: Nodes, at: int) -> bool:
    """Whether a node is under a negation or an "or", or in the tree of a comparison."""
    line = ancestry(nodes, at)
    return line[-1] != 0 or any(nodes[number].joint for number in line)


def _is_measured(state: State, at: int) -> bool:
    return any(mark.node == at and mark.aggregate and mark.owner >= 0 for mark in state.marks)


def _has_condition(state: State, anchor: int) -> bool:
    """Whether the condition just before an "or" is one on this node."""
    nodes, latest = state.nodes, state.heads[0]
    last = state.marks[-1] if state.marks else None
    if last and last.role == "test":
        is_near = last.node in ancestry(nodes, latest) or latest in ancestry(nodes, last.node)
        if state.role == "condition" or is_near:
            return anchor in ancestry(nodes, last.owner if last.owner >= 0 else holder(nodes, last.node))
    return anchor in ancestry(nodes, latest)[1:]


def _is_borrowed(state: State, move: Move, anchor: int) -> bool:
    """Where several classes have an attribute, it is that of the things being spoken of."""
    nodes, phrase, sense = state.nodes, move.phrase, move.sense
    subjects = [mark.node for mark in state.marks if mark.role in ("each", "ask") and not mark.aggregate]
    if move.role == "ask" and subjects:
        anchor = subjects[-1 if state.role == "ask" else 0]
    here = nodes[holder(nodes, anchor)]
    if here.sorts & sense.sorts:
        return False
    if state.role in ("ask", "noun") and "of" in move.cues and not sense.step:
        # "The population of Peru" is not that of its cities.
        last = next(phrase for phrase, chosen in reversed(state.used) if chosen)
        return any(s.sorts & sense.sorts and not (s.name or (s.step and s.step.target)) for s in last.senses)
    if not (here.said or move.role == "ask") or phrase.operator == "unstated":
        return False
    return phrase.operator == "label" or move.could_be_of(here.sorts)
