"""C2 on FunQL. A graph's elements come in the order of its tree's nodes, so the tree system can type them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from scanner.funql.language import Language
from scanner.funql.operators import TERMINALS
from scanner.grounding.utterance import DATE, NUMBER, TEXT
from scanner.transition import tree_system
from scanner.transition.seq2act.converters.funql import operator_of
from scanner.transition.seq2act.graph import (
    ARGUMENT,
    CONDITIONS,
    EDGE,
    IDENTITY,
    OPERATION,
    TYPE,
    VARIABLE,
    Element,
)
from scanner.transition.symbols import Symbol
from scanner.transition.tree_system import TreeSystem


def tree_system_of(language: Language) -> TreeSystem:
    """One with every symbol of a language, each typed only when it is tried."""
    names = [(name, arity) for name, operator in language.general.items() for arity in operator.arity]
    names += [(name, 1) for name in (*language.definitions, *language.names(), *language.schema.properties)]
    names += [(name, 0) for name in (*TERMINALS, NUMBER, DATE, TEXT, *language.constructors)]
    return TreeSystem(language, [Symbol(*name, "predicate") for name in dict.fromkeys(names)], scoped=True)


class FunQLTypes(NamedTuple):
    system: TreeSystem
    tree: tree_system.State
    unfinished: bool = False
    """Whether the newest variable has no edge yet. If it gets none, its innermost argument is `all`."""

    def after(self, elements: Sequence[Element]) -> FunQLTypes | None:
        kind, label = elements[-1][:2]
        if kind in CONDITIONS:
            if not self.unfinished:
                return None
            if kind == EDGE and label == IDENTITY:
                return FunQLTypes(self.system, self.tree)
            return self._with(label, 1, kind == TYPE)
        if (types := self.closed()) is None:
            return None
        if kind == VARIABLE:
            return None if types.tree.finished else FunQLTypes(self.system, types.tree, True)
        if kind == OPERATION:
            return types._with(*operator_of(label, self.system.language))
        return types._with("it" if kind == ARGUMENT else label, 0)

    def closed(self) -> FunQLTypes | None:
        return self._with("all", 0) if self.unfinished else self

    def _with(self, name: str, arity: int, unfinished: bool = False) -> FunQLTypes | None:
        symbol = self.system.numbers.get((name, arity))
        tree = None if symbol is None else self.tree.after(symbol)
        return None if tree is None else FunQLTypes(self.system, tree, unfinished)
