"""Labelled trees, and forests in which identical subtrees are one node."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]


class Tree(NamedTuple):
    """An inner node. A child that is a string is a word."""

    label: str
    children: tuple[Tree | str, ...] = ()


class Forest(NamedTuple):
    """Trees as one graph of their distinct subtrees, numbered so that children come before parents."""

    names: list[str]
    """Each node's label, or its word."""
    is_word: NDArray[np.bool_]
    starts: Numbers
    """Node n has the children `children[starts[n] : starts[n + 1]]`."""
    children: Numbers
    roots: Numbers
    """The node of each tree."""

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Forest:
        numbers: dict[Tree | str, int] = {}
        starts, children = [0], list[int]()

        def number(node: Tree | str) -> int:
            found = numbers.get(node)
            if found is None:
                children.extend(() if isinstance(node, str) else [number(child) for child in node.children])
                starts.append(len(children))
                found = numbers[node] = len(numbers)
            return found

        roots = [number(tree) for tree in trees]
        return cls(
            [node if isinstance(node, str) else node.label for node in numbers],
            np.array([isinstance(node, str) for node in numbers], bool),
            *(np.array(part, np.int32) for part in (starts, children, roots)),
        )

    def occurrences(self) -> tuple[Numbers, Numbers]:
        """A tree and a node, for each time that a tree has a node."""
        trees, nodes = [np.arange(len(self.roots), dtype=np.int32)], [self.roots]
        while len(nodes[-1]):
            starts, ends = self.starts[nodes[-1]], self.starts[nodes[-1] + 1]
            counts = ends - starts
            trees.append(trees[-1].repeat(counts))
            nodes.append(self.children[(ends - counts.cumsum()).repeat(counts) + np.arange(counts.sum())])
        return np.concatenate(trees), np.concatenate(nodes)
