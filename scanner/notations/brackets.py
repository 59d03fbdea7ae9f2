"""The tree of both notations, and the bracketed lists that they are written in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeAlias, cast

from scanner.errors import LimitError, ScannerError
from scanner.funql.reader import MAX_DEPTH, MAX_LENGTH
from scanner.funql.tree import Call, subforms

Tree = Call
"""A leaf is a name with no arguments. There are no literals."""
Brackets: TypeAlias = str | tuple["Brackets", ...]
_TOKEN = re.compile(r"[()]|[^\s()]+")


class NotationError(ScannerError):
    """Text or a tree that is no form of its notation."""


def children(tree: Tree) -> tuple[Tree, ...]:
    return cast("tuple[Tree, ...]", tree.args)


def nodes(tree: Tree) -> Iterator[Tree]:
    """A tree and all that it contains, parents first."""
    return cast("Iterator[Tree]", subforms(tree))


def read_brackets(text: str) -> Brackets:
    """The one word or list that `text` spells."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a form may have at most {MAX_LENGTH:,} characters")
    lists: list[list[Brackets]] = [[]]
    for token in _TOKEN.finditer(text):
        if len(lists) == 1 and (lists[0] or token[0] == ")"):
            raise NotationError(f"unexpected {token[0][:30]!r} at column {token.start() + 1}")
        if token[0] == "(":
            lists.append([])
            if len(lists) > MAX_DEPTH:
                raise LimitError(f"a form may be nested at most {MAX_DEPTH} deep")
        else:
            item = tuple(lists.pop()) if token[0] == ")" else token[0]
            lists[-1].append(item)
    if len(lists) > 1 or not lists[0]:
        raise NotationError("a bracket is never closed" if len(lists) > 1 else "the form is empty")
    return lists[0][0]


def write_brackets(item: Brackets) -> str:
    return item if isinstance(item, str) else " ".join(["(", *map(write_brackets, item), ")"])
