"""The transition system that builds a FunQL tree from the root down.

    answer(state(next_to_2(stateid('texas'))))
    NT(answer)  NT(state)  NT(next_to_2)  TER(stateid)  REDUCE  REDUCE  REDUCE

NT opens a node on the stack, TER adds a leaf, and REDUCE closes the open node into a subtree. Arity
decides when to reduce, so `State.after` does it at once, and a parser chooses only NTs and TERs. The
schema's types decide which of those are legal, so every finished tree can be executed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, NamedTuple
from typing import Literal as Choice

import numpy as np

from scanner.funql import types
from scanner.funql.language import Language
from scanner.funql.tree import Call, Form, Literal
from scanner.funql.types import ANYTHING, NOTHING, Type
from scanner.grounding.utterance import DATE, NUMBER, TEXT
from scanner.transition.symbols import Symbol, name_of

ANSWER = 0
"""The number of the symbol `answer`."""
MAX_NODES = 48
_MAX_REMEMBERED_STATES = 100_000
_LITERAL_TYPES = {NUMBER: Type(types.NUMBER), DATE: Type(types.DATE), TEXT: Type(types.TEXT)}

Subtree = tuple[int, tuple["Subtree", ...]]
"""A symbol's number, and the subtrees under it."""


class Action(NamedTuple):
    kind: Choice["NT", "TER", "REDUCE"]
    node: Form | None = None
    """The sub-form that an NT opens or a TER adds."""

    def __str__(self) -> str:
        if self.node is None:
            return self.kind
        opened = isinstance(self.node, Call) and self.kind == "NT" and self.node.name
        return f"{self.kind}({opened or self.node})"


def oracle(form: Form, language: Language) -> Iterator[Action]:
    """The actions that build a form."""
    if isinstance(form, Literal) or language.is_leaf(form):
        yield Action("TER", form)
        return
    yield Action("NT", form)
    for argument in form.args:
        yield from oracle(argument, language)
    yield Action("REDUCE")


def build(nodes: Sequence[tuple[str, int] | Form]) -> Form:
    """The tree of these NTs, as (name, arity), and TERs, as forms: the inverse of `oracle`."""
    stack: list[Form] = []
    for node in reversed(nodes):
        if isinstance(node, tuple):
            node = Call(node[0], tuple([stack.pop() for _ in range(node[1])]))
        stack.append(node)
    return stack[0]


class _Open(NamedTuple):
    """A node on the stack that waits for arguments."""

    below: _Open | None
    symbol: int
    wanted: Type
    item: Type
    """The type of `it` at this node."""
    types: tuple[Type, ...]
    children: tuple[Subtree, ...]
    resumes: int
    """How many nodes the tree had when this one's next argument began."""


class State:
    """A partial tree. It never changes, and remembers its successors, since questions share most states."""

    __slots__ = (
        "_successors",
        "_system",
        "_top",
        "beneath",
        "finished",
        "item",
        "legal",
        "nodes",
        "parent",
        "pushed",
        "wanted",
    )

    def __init__(
        self, system: TreeSystem, top: _Open | None, nodes: int, pushed: Subtree, beneath: int
    ) -> None:
        self._system, self._top = system, top
        self._successors: dict[int, State | None] = {}
        self.nodes = nodes
        self.pushed = pushed
        """What is on top of the stack: a symbol that was just opened, or a subtree that was just closed."""
        self.beneath = beneath
        """The rest of the stack is as it was when the tree had this many nodes."""
        self.finished = top is None
        self.parent = ANSWER if top is None else top.symbol
        """The symbol whose argument comes next."""
        self.wanted = self.item = NOTHING
        if top is not None:
            operator = system.language.operator(system.symbols[top.symbol].name)
            self.wanted = operator.signature.expects(top.wanted, top.types)
            self.item = Type(top.types[0].values) if operator.binds and top.types else top.item
        self.legal = system.legal(self.wanted, self.item)
        """For each symbol, 1 if it may come next."""

    def after(self, symbol: int) -> State | None:
        """The state after an NT or TER and any REDUCEs that follow; None if the tree would be ill-typed."""
        if symbol not in self._successors:
            self._system.remembered += 1
            allowed = self.legal[symbol] and self.nodes < MAX_NODES
            self._successors[symbol] = self._apply(symbol) if allowed else None
        return self._successors[symbol]

    def _apply(self, symbol: int) -> State | None:
        system, top, nodes = self._system, self._top, self.nodes + 1
        if system.symbols[symbol].arity:
            opened = _Open(top, symbol, self.wanted, self.item, (), (), nodes)
            return State(system, opened, nodes, (symbol, ()), self.nodes)
        subtree: Subtree = (symbol, ())
        found = system.leaf_type(symbol, self.item)
        while top is not None:
            arguments, children = (*top.types, found), (*top.children, subtree)
            if len(children) < system.symbols[top.symbol].arity:
                waiting = top._replace(types=arguments, children=children, resumes=nodes)
                return State(system, waiting, nodes, subtree, top.resumes)
            found = system.language.operator(system.symbols[top.symbol].name).signature.result(arguments)
            if not found.meet(top.wanted):
                return None
            subtree, top = (top.symbol, children), top.below
        return State(system, None, nodes, subtree, 0)


class _OnDemand(dict[int, bool]):
    def __init__(self, fits: Callable[[int], bool]) -> None:
        self._fits = fits

    def __missing__(self, symbol: int) -> bool:
        self[symbol] = self._fits(symbol)
        return self[symbol]


class TreeSystem:
    def __init__(self, language: Language, symbols: Sequence[Symbol], scoped: bool = False) -> None:
        """If `scoped`, each question has its own `Scope`, and the general symbols must come first."""
        self.language, self.symbols, self.scoped = language, symbols, scoped
        self.shared = len(list(takewhile(lambda symbol: not scoped or symbol.role == "general", symbols)))
        """How many symbols, from the first on, are actions of every question."""
        self.numbers = {(symbol.name, symbol.arity): number for number, symbol in enumerate(symbols)}
        self.legal = lru_cache(maxsize=1 << 14)(self._legal)
        self.remembered = 0
        self._start: State | None = None

    def start(self) -> State:
        """The state after NT(answer), with which every tree begins."""
        if self._start is None or self.remembered > _MAX_REMEMBERED_STATES:
            root = _Open(None, ANSWER, ANYTHING, NOTHING, (), (), 1)
            self._start, self.remembered = State(self, root, 1, (ANSWER, ()), 0), 0
        return self._start

    def number(self, form: Form) -> int | None:
        """The number of the symbol at the root of a form."""
        return self.numbers.get(name_of(form, self.language))

    def leaf_type(self, symbol: int, item: Type) -> Type:
        name = self.symbols[symbol].name
        return item if name == "it" else _LITERAL_TYPES.get(name) or self.language.type_of(Call(name))

    def _legal(self, wanted: Type, item: Type) -> Any:
        """An array over the symbols; if `scoped`, a mapping that types only those that are looked up."""
        fits = partial(self._fits, wanted, item)
        return _OnDemand(fits) if self.scoped else np.fromiter(map(fits, range(self.shared)), np.float32)

    def _fits(self, wanted: Type, item: Type, number: int) -> bool:
        symbol = self.symbols[number]
        if not wanted or symbol.name == "answer":
            return False
        if not symbol.arity:
            return bool(self.leaf_type(number, item).meet(wanted))
        return bool(self.language.operator(symbol.name).signature.expects(wanted, ()))
