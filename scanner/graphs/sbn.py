"""The Parallel Meaning Bank's Simplified Box Notation (SBN), as `sentence<TAB>SBN` lines.

A box is a node with a `member` edge to each of its concepts, and the first box is the top. A role is an
edge if its argument is a concept (`-1`, `+2`) or a box (`<1`, `>1`), and otherwise a property. So a
pointer to nothing, of which the bank has a few, is kept as a property.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from scanner.errors import DataError
from scanner.graphs.graph import Edge, Graph, Node, Value, located

_ITEM = re.compile(r'"[^\t]*?"(?=\s|$)|\S+')
_SYNSET = re.compile(r'[^"].*\.[nvarx]\.[0-9]+')
_ROLE = re.compile(r"[A-Z][A-Za-z0-9-]*")
_POINTER = re.compile(r"[-+<>][0-9]{1,6}")
_CONNECTIVE = re.compile(r"[A-Z]{4,}")
"""Comparisons, such as EQU and TPR, have three letters."""


def read(lines: Iterable[str]) -> Iterator[Graph]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            with located(f"line {number}"):
                text, tab, notation = line.rpartition("\t")
                if not tab:
                    raise DataError("a line of SBN is a sentence, a tab, and its meaning")
                yield _graph(text, iter(_ITEM.findall(notation)))


def _graph(text: str, items: Iterator[str]) -> Graph:
    labels, boxes = ["box"], [0]
    concepts: list[int] = []
    edges, roles = [], []
    properties: dict[int, list[tuple[str, Value]]] = defaultdict(list)
    for item in items:
        if _SYNSET.fullmatch(item):
            edges.append(Edge(boxes[-1], len(labels), "member"))
            concepts.append(len(labels))
            labels.append(item)
        elif not _ROLE.fullmatch(item):
            raise DataError(f"{item[:40]!r} is neither a synset nor a role")
        elif (argument := next(items, None)) is None:
            raise DataError(f"{item} has no argument")
        elif _CONNECTIVE.fullmatch(item) and _POINTER.fullmatch(argument):
            back = abs(int(argument[1:]))
            if back > len(boxes):
                properties[len(labels)].append((item, argument))
            elif back:
                edges.append(Edge(boxes[-back], len(labels), item))
            boxes.append(len(labels))
            labels.append("box")
        elif concepts:
            roles.append((len(concepts) - 1, len(boxes) - 1, item, argument))
        else:
            raise DataError(f"the role {item} comes before any concept")
    for concept, box, role, argument in roles:
        among, here = (boxes, box) if argument[0] in "<>" else (concepts, concept)
        steps = (
            int(argument[1:]) * (-1 if argument[0] in "-<" else 1) if _POINTER.fullmatch(argument) else None
        )
        if steps is not None and 0 <= here + steps < len(among):
            edges.append(Edge(concepts[concept], among[here + steps], role))
        else:
            properties[concepts[concept]].append((role, argument.removeprefix('"').removesuffix('"')))
    nodes = tuple(Node(id, label, tuple(properties[id])) for id, label in enumerate(labels))
    return Graph(nodes, tuple(edges), (0,), text, framework="drs")
