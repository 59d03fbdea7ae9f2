"""PGN's grammar as a transition system, with the tokens of one node fused into one step.

A step either opens a node, given as a word of the text and a label rule, or closes the innermost open
node. A node whose rule always had the same number of children in training closes by itself, at no step.
Words are counted from 1. Word 0 is for a node that rests on no word, and the word after the last closes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

CLOSE = 0
"""The rule of a step that closes a node. It is also the rule of the root, which holds the graph's parts."""
ANY = -1
"""The arity of a node that is closed by a step."""
MAX_NODES = 1_000
SPARE_NODES = 16
MAX_COUNT = 15
"""Depths and ranks above this look alike to the network."""


N = TypeVar("N")
"""A number, or in the network a tensor of them."""


class Open(Struct, frozen=True, gc=False):
    """An open node, and through `parent` the stack."""

    word: int = 0
    rule: int = CLOSE
    number: int = -1
    depth: int = 0
    parent: Open | None = None
    children: int = 0
    last_word: int = 0
    last_rule: int = CLOSE
    """With `last_word`, its latest child."""


class State(Struct, frozen=True, gc=False):
    words: int
    top: Open = Open()
    nodes: int = 0
    word: int = 0
    rule: int = CLOSE
    """With `word`, the latest step."""
    finished: bool = False


class View(NamedTuple, Generic[N]):
    """What the network sees of a state. The next word must be from `lowest` to `highest`."""

    word: N
    rule: N
    parent_word: N
    parent_rule: N
    sibling_word: N
    sibling_rule: N
    depth: N
    rank: N
    lowest: N
    highest: N


class Grammar(Struct, frozen=True):
    arities: Sequence[int]
    """For each rule."""
    in_order: bool
    """Whether nodes must follow the order of their words."""
    wordless: bool
    """Whether a node may rest on no word."""
    nodes_a_word: float
    """With `SPARE_NODES`, the size at which a graph is closed whatever the network says."""

    def view(self, state: State) -> View[int]:
        top, end = state.top, state.words + 1
        lowest = max(state.word if self.in_order else 0, not self.wordless)
        may_close = self.arities[top.rule] == ANY and state.nodes > 0
        if state.nodes >= min(self.nodes_a_word * state.words + SPARE_NODES, MAX_NODES):
            lowest, may_close = end, True
        return View(
            state.word,
            state.rule,
            top.word,
            top.rule,
            top.last_word,
            top.last_rule,
            min(top.depth, MAX_COUNT),
            min(top.children, MAX_COUNT),
            lowest,
            end if may_close else end - 1,
        )

    def advance(self, state: State, word: int, rule: int) -> State:
        top: Open | None
        old = state.top
        if rule == CLOSE:
            top, word = old.parent, old.word
        else:
            parent = Open(old.word, old.rule, old.number, old.depth, old.parent, old.children + 1, word, rule)
            top = Open(word, rule, state.nodes, old.depth + 1, parent)
        while top is not None and top.children == self.arities[top.rule]:
            top = top.parent
        return State(state.words, top or old, state.nodes + (rule != CLOSE), word, rule, top is None)


class Step(NamedTuple):
    view: View[int]
    word: int
    rule: int


def oracle(grammar: Grammar, words: int, nodes: Sequence[tuple[int, int, int]]) -> list[Step]:
    """The steps that open `nodes`: each a word, a rule and its parent's number or -1, parents first."""
    state, steps = State(words), []

    def take(word: int, rule: int) -> None:
        nonlocal state
        steps.append(Step(grammar.view(state), word, rule))
        state = grammar.advance(state, word, rule)

    for word, rule, parent in nodes:
        while state.top.number != parent and not state.finished:
            take(words + 1, CLOSE)
        take(word, rule)
    while not state.finished:
        take(words + 1, CLOSE)
    return steps


def node_rows(nodes: Sequence[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """The root and each node as a word, a rule, and its rank among the children of a node."""
    children = [0] * len(nodes)
    rows = [(0, CLOSE, 0)]
    for word, rule, parent in nodes:
        if parent >= 0:
            children[parent] += 1
        rows.append((word, rule, min(children[parent], MAX_COUNT) if parent >= 0 else 0))
    return rows
