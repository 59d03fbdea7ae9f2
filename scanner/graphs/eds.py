"""Elementary Dependency Structures, from their native text or from a treebank of MRS, through PyDelphin.

A node's constant is its property `carg`, as in MRP. Its variable's `type` and features are properties too.
"""

import warnings
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path
from typing import Any

from scanner.errors import DataError
from scanner.graphs.blocks import blocks, is_comment, library
from scanner.graphs.graph import Edge, Graph, Node, located


def read(lines: Iterable[str]) -> Iterator[Graph]:
    """Native EDS has no text. A `#` line before a graph is its id, or if it has spaces, its input."""
    codec, errors = library("delphin.codecs.eds"), library("delphin.exceptions")
    for first, block in blocks(lines, "{}"):
        comments = [line.strip()[1:].strip() for line in block if is_comment(line)]
        text = next((comment for comment in comments if len(comment.split()) > 1), "")
        id = next((comment for comment in comments if len(comment.split()) == 1), None)
        with located(f"line {first}"):
            try:
                # The library stops quietly where the text does, so it must get as far as this last one.
                structures = codec.loads("\n".join([*filterfalse(is_comment, block), "{end: end:end[]}"]))
            except (errors.PyDelphinException, ValueError) as problem:
                raise DataError(f"not EDS: {getattr(problem, 'message', problem)}") from None
            if not structures or structures.pop().top != "end":
                raise DataError("not EDS: it stops short")
            for structure in structures:
                yield _graph(structure, text, structure.identifier or id)


def read_profile(folder: Path) -> Iterator[Graph]:
    """The analyses of an [incr tsdb()] profile. Items that have none are left out."""
    tsdb, eds = library("delphin.tsdb"), library("delphin.eds")
    codec, errors = library("delphin.codecs.simplemrs"), library("delphin.exceptions")
    try:
        tables = tsdb.Database(folder)
        texts = dict(tables.select_from("item", ("i-id", "i-input")))
        items = dict(tables.select_from("parse", ("parse-id", "i-id")))
        for parse, mrs in tables.select_from("result", ("parse-id", "mrs")):
            with located(f"item {items[parse]}"), warnings.catch_warnings(action="ignore"):
                graph = _graph(eds.from_mrs(codec.decode(mrs)), texts[items[parse]], items[parse])
            yield graph
    except (errors.PyDelphinException, OSError, EOFError, KeyError, ValueError) as problem:
        raise DataError(f"not a readable [incr tsdb()] profile: {' '.join(str(problem).split())}") from None


def _graph(structure: Any, text: str, id: str | None) -> Graph:
    ids = {node.id: number for number, node in enumerate(structure.nodes)}
    nodes, edges = [], []
    for node in structure.nodes:
        features = {"carg": node.carg, "type": node.type, **node.properties}
        properties = tuple((name, value) for name, value in features.items() if value is not None)
        anchors = ((node.cfrom, node.cto),) if node.cfrom >= 0 else ()
        nodes.append(Node(ids[node.id], node.predicate, properties, anchors))
        for role, target in node.edges.items():
            if target not in ids:
                raise DataError(f"{role} of {node.id} is {target}, which is no node")
            edges.append(Edge(ids[node.id], ids[target], role))
    if structure.top is not None and structure.top not in ids:
        raise DataError(f"the top is {structure.top}, which is no node")
    tops = () if structure.top is None else (ids[structure.top],)
    return Graph(tuple(nodes), tuple(edges), tops, text, id, "eds")
