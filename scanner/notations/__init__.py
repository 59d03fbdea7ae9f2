"""Logical forms that are not FunQL: the lambda calculus of ATIS and the lambda-DCS of Overnight.

Both are read into FunQL's own node, a name with arguments, so that one decoder can build all three.
"""

from collections.abc import Callable
from typing import NamedTuple

from scanner.notations import lambda_calculus, lambda_dcs
from scanner.notations.brackets import NotationError, Tree, children, nodes

__all__ = ["NOTATIONS", "Notation", "NotationError", "Tree", "children", "nodes"]


class Notation(NamedTuple):
    read: Callable[[str], Tree]
    write: Callable[[Tree], str]
    canonical: Callable[[Tree], Tree]
    """One tree for all that count as an exact match of each other."""
    constant_type: Callable[[Tree], str | None]
    """The type of a leaf that a question may mention: an entity, number, date or time. None for others."""
    negating: tuple[str, ...]
    """The symbols that can say "not", as in "not red" or "not more than"."""

    def same(self, first: Tree, second: Tree) -> bool:
        return self.canonical(first) == self.canonical(second)


NOTATIONS = {
    "lambda": Notation(
        lambda_calculus.read,
        lambda_calculus.write,
        lambda_calculus.canonical,
        lambda_calculus.constant_type,
        ("_not",),
    ),
    "dcs": Notation(
        lambda_dcs.read, lambda_dcs.write, lambda tree: tree, lambda_dcs.constant_type, lambda_dcs.NEGATING
    ),
}
