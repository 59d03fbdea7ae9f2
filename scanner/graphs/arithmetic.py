"""Math word problems. An equation is a tree of operators, with `left` and `right` edges, over numbers.

A number is labelled as it is written, and anchored if the problem's text has it.
"""

import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scanner.errors import DataError, LimitError
from scanner.graphs.blocks import records
from scanner.graphs.graph import Edge, Graph, Node, Span, located
from scanner.text.numbers import CURRENCY_SIGNS

FRAMEWORK = "arithmetic"
MAX_EQUATION = 2_000
NUMBER = re.compile(r"\([0-9]+/[0-9]+\)|(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+\b|[0-9]+)(?:\.[0-9]+)?%?")
OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_SPELLINGS = str.maketrans("[]（）×÷−", "()()*/-")
_MIXED = re.compile(r"([0-9]+)(\(\([0-9]+\)/\([0-9]+\)\))")

Tree = str | tuple[str, "Tree", "Tree"]


def read(lines: Iterable[str]) -> Iterator[Graph]:
    for line, record in records("".join(lines)):
        with located(f"line {line}"):
            yield problem_graph(record)


def problem_graph(record: dict[str, Any]) -> Graph:
    """The graph of an object with Math23K's fields, or with `question`, `equation` and perhaps `answer`."""
    text = record.get("original_text") or record.get("question") or record.get("text")
    if not isinstance(text, str) or not isinstance(record.get("equation"), str):
        raise DataError('a math problem needs "question" (or "original_text") and "equation"')
    written: dict[str, Span] = {}
    for match in NUMBER.finditer(text):
        written.setdefault(match[0], match.span())
    by_value = {_number(label): label for label in reversed(written)}
    nodes: list[Node] = []
    edges = []
    waiting: list[tuple[Tree, int, str]] = [(_Equation(record["equation"], written).tree(), -1, "")]
    while waiting:
        tree, parent, side = waiting.pop()
        edges += [Edge(parent, len(nodes), side)] * bool(side)
        if isinstance(tree, str):
            label = tree if tree in written else by_value.get(_number(tree), tree)
            nodes.append(Node(len(nodes), label, anchors=(written[label],) if label in written else ()))
        else:
            waiting += [(tree[2], len(nodes), "right"), (tree[1], len(nodes), "left")]
            nodes.append(Node(len(nodes), tree[0]))
    answer, id = record.get("ans", record.get("answer")), record.get("id")
    extras = {} if answer is None else {"answer": str(answer)}
    return Graph(tuple(nodes), tuple(edges), (0,), text, None if id is None else str(id), FRAMEWORK, extras)


def value_of(graph: Graph) -> float | None:
    """What an expression comes to. None if the graph is no expression, or has no finite value."""
    labels = {node.id: node.label or "" for node in graph.nodes}
    operands: dict[int, list[Edge]] = defaultdict(list)
    for edge in sorted(graph.edges, key=lambda edge: edge.label or ""):
        operands[edge.source].append(edge)
    values: dict[int, float] = {}
    started: set[int] = set()
    waiting = list(graph.tops)
    try:
        while waiting:
            node = waiting[-1]
            below = [edge.target for edge in operands[node]]
            if node not in started:
                started.add(node)
                waiting += below
            elif [edge.label for edge in operands[waiting.pop()]] == ["left", "right"]:
                values[node] = OPERATORS[labels[node]](values[below[0]], values[below[1]])
            elif not below and NUMBER.fullmatch(labels[node]):
                values[node] = _number(labels[node])
        (top,) = graph.tops
        return values[top] if math.isfinite(values[top]) else None
    except (KeyError, ValueError, ArithmeticError):  # A cycle, or a stray label, leaves a node with no value.
        return None


def answer_of(graph: Graph) -> float | None:
    """A problem's stated answer, such as `20%` or `7((2)/(3))`; without one, its equation's value."""
    if "answer" not in graph.extras:
        return value_of(graph)
    stated = _MIXED.sub(r"(\1+\2)", str(graph.extras["answer"]).strip(f" {CURRENCY_SIGNS}"))
    return value_of(problem_graph({"text": "?", "equation": stated}))


def _number(label: str) -> float:
    if label.startswith("("):
        above, below = map(float, label[1:-1].split("/"))
        return above / below if below else math.nan
    return float(label.removesuffix("%").replace(",", "")) / (100 if label.endswith("%") else 1)


class _Equation:
    """Recursive descent. `(1/6)` is one number if the text has it, and otherwise a division."""

    def __init__(self, equation: str, written: dict[str, Span]) -> None:
        if len(equation) > MAX_EQUATION:
            raise LimitError(f"an equation may have at most {MAX_EQUATION:,} characters")
        self.equation = equation
        text = re.sub(r"^\s*[A-Za-z]\s*=", "", equation).translate(_SPELLINGS).replace("**", "^")
        items: list[str] = []
        for item in re.findall(rf"{NUMBER.pattern}|\S", text):
            items += [item] if item in written or item[0] != "(" else re.findall(r"[0-9]+|.", item)
        self.items = ["", *reversed(items)]

    def tree(self) -> Tree:
        tree = self._sum()
        self._expect("")
        return tree

    def _sum(self) -> Tree:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._power))

    def _chain(self, operators: tuple[str, str], operand: Callable[[], Tree]) -> Tree:
        tree = operand()
        while self.items[-1] in operators:
            tree = (self.items.pop(), tree, operand())
        return tree

    def _power(self) -> Tree:
        if self.items[-1] == "-":
            return (self.items.pop(), "0", self._power())
        if NUMBER.fullmatch(self.items[-1]):
            base: Tree = self.items.pop()
        else:
            self._expect("(")
            base = self._sum()
            self._expect(")")
        return (self.items.pop(), base, self._power()) if self.items[-1] == "^" else base

    def _expect(self, item: str) -> None:
        if (found := self.items.pop()) != item:
            problem = f"has {found!r} out of place" if found else "stops short"
            raise DataError(f"{self.equation[:80]!r} is not arithmetic: it {problem}")
