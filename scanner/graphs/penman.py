"""PENMAN, the notation of AMR.

As in MRP, a constant is a property, without its quotes, and an edge points the way that it was written.
The extras keep what only PENMAN has: `variables`, `metadata`, and the constants that were `requoted`
against AMR's custom. Anchors are written as PyDelphin writes them, `:lnk "<0:3>"`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from scanner.errors import DataError, LimitError
from scanner.graphs.blocks import blocks, library
from scanner.graphs.graph import Edge, Graph, Node, Span, Value, located
from scanner.graphs.mrp import header, json_object, json_text, with_header
from scanner.graphs.pgn import Kind, Token, linearise

MAX_DEPTH = 200
_NAMES = {"id": "id", "snt": "input"}
_NOT_INVERTED = ("consist-of", "prep-on-behalf-of", "prep-out-of")
_NUMBER_OR_SIGN = re.compile(r"[-+]|-?[0-9]+(\.[0-9]+)?")
_SYMBOL = re.compile(r'[^\s"()/:~#][^\s"()/:~]*')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*$")
_LINK = re.compile(r'"<([0-9]{1,9}):([0-9]{1,9})>"')


def read(lines: Iterable[str]) -> Iterator[Graph]:
    penman = library("penman")
    for first, block in blocks(lines, "()"):
        body = "\n".join("" if line.lstrip().startswith("#") else line for line in block)
        if not body.strip():
            continue
        with located(f"line {first}"):
            fields = _header([line for line in block if line.lstrip().startswith("#")])
            try:
                # The library stops quietly at text that begins no graph, so it must get as far as "(end)".
                *trees, last = [*penman.iterparse(body + "\n(end)")] or [None]
            except penman.DecodeError as problem:
                raise DataError(
                    f"not PENMAN: {problem.message.lower()}, {_place(problem, first, block)}"
                ) from None
            if last is None or last.node != ("end", []) or not trees:
                raise DataError("not PENMAN: there is text outside the graph's brackets")
            for tree in trees:
                yield _Reading(tree.node).graph(fields)


def write(graph: Graph) -> str:
    if len(graph.tops) != 1 and graph.nodes:
        raise DataError(f"it has {len(graph.tops)} tops, and PENMAN has one")
    tokens = linearise(graph)
    names = graph.extras.get("variables")
    if not isinstance(names, list) or len(set(map(str, names))) != len(graph.nodes):
        names = [f"n{node.id}" for node in graph.sorted().nodes]
    variables = dict(zip(sorted(node.id for node in graph.nodes), map(str, names), strict=False))
    requoted = graph.extras.get("requoted")
    body = _spelt(tokens, variables, set(map(str, requoted)) if isinstance(requoted, list) else set())
    return "\n".join([*_comments(graph), body or "()"]) + "\n\n"


def normal_of(role: str) -> str | None:
    """The role that an inverted one stands for."""
    if role == "mod":
        return "domain"
    return role.removesuffix("-of") if role.endswith("-of") and role not in _NOT_INVERTED else None


def _place(problem: Any, first: int, block: list[str]) -> str:
    if (problem.lineno or 0) > len(block):
        return "where a bracket is left open"
    return f"at line {first + (problem.lineno or 1) - 1}, column {(problem.offset or 0) + 1}"


def _is_bare(role: str, constant: str) -> bool:
    """AMR quotes every constant but numbers, signs and moods."""
    return bool(_SYMBOL.fullmatch(constant) if role == "mode" else _NUMBER_OR_SIGN.fullmatch(constant))


def _unquoted(atom: str) -> str:
    if not _STRING.fullmatch(atom):
        return atom
    try:
        return json.loads(atom, strict=False).encode().decode()
    except ValueError:
        return atom[1:-1]


class _Reading:
    """One tree, read into a graph."""

    def __init__(self, root: tuple[str | None, list[Any]]) -> None:
        self.ids: dict[str, int] = {}
        self.branches: list[list[Any]] = []
        self.requoted: list[str] = []
        self.alignments: list[str] = []
        self.edges: list[Edge] = []
        if root[0] is not None:
            self._collect(root, 1)

    def graph(self, fields: dict[str, Any]) -> Graph:
        nodes = tuple(self._node(variable, id) for variable, id in self.ids.items())
        plain = all(variable == f"n{id}" for variable, id in self.ids.items())
        own = {"variables": [] if plain else list(self.ids), "requoted": self.requoted}
        own["alignments"] = self.alignments
        graph = Graph(nodes, tuple(self.edges), (0,) if nodes else ())
        return with_header(graph, {key: value for key, value in own.items() if value} | fields)

    def _collect(self, tree: tuple[str | None, list[Any]], depth: int) -> None:
        variable, branches = tree
        if depth > MAX_DEPTH:
            raise LimitError(f"PENMAN may be nested at most {MAX_DEPTH} deep")
        if variable is None:
            raise DataError("a node has no variable")
        if variable in self.ids:
            raise DataError(f"the variable {variable} names two nodes")
        self.ids[variable] = len(self.ids)
        self.branches.append(branches)
        for _, target in branches:
            if isinstance(target, tuple):
                self._collect(target, depth + 1)

    def _node(self, variable: str, id: int) -> Node:
        label = None
        properties: list[tuple[str, Value]] = []
        anchors: list[Span] = []
        for written, target in self.branches[id]:
            if target is None:
                raise DataError(f"{written} of {variable} has no value")
            target = target[0] if isinstance(target, tuple) else target
            role, atom = _ALIGNMENT.sub("", written).removeprefix(":"), _ALIGNMENT.sub("", target)
            if _ALIGNMENT.search(written) or atom != target:
                self.alignments.append(f"{variable} {written} {target}")
            if written == "/":
                label = _unquoted(atom)
            elif atom in self.ids:
                self.edges.append(Edge(id, self.ids[atom], role or None, normal=normal_of(role)))
            elif role == "lnk" and (link := _LINK.fullmatch(atom)):
                anchors.append((int(link[1]), int(link[2])))
            else:
                if _is_bare(role, _unquoted(atom)) == atom.startswith('"'):
                    self.requoted.append(f"{variable} {len(properties)}")
                properties.append((role, _unquoted(atom)))
        return Node(id, label, tuple(properties), tuple(anchors))


def _spelt(tokens: list[Token], variables: dict[int, str], requoted: set[str]) -> str:
    pieces: list[str] = []
    opened: list[str] = []
    depth = count = 0
    for token, following in pairwise(tokens):
        text, indent = "" if token.value is None else str(token.value), "\n" + "      " * depth
        if token.kind == Kind.NODE:
            if opened and not depth:
                raise DataError("it has parts that are not connected, and PENMAN has one")
            opened.append(variables[token.id or 0])
            depth, count = depth + 1, 0
            if depth > MAX_DEPTH:
                raise LimitError(f"PENMAN may be nested at most {MAX_DEPTH} deep")
            concept = text if _SYMBOL.fullmatch(text) else json_text(text)
            pieces.append(f"({opened[-1]}" + f" / {concept}" * (token.value is not None))
            pieces += [f' :lnk "<{start}:{end}>"' for start, end in token.anchors]
        elif token.kind == Kind.PROPERTY:
            constant = following.value if isinstance(following.value, str) else json_text(following.value)
            bare = _is_bare(text, constant) != (f"{opened[-1]} {count}" in requoted)
            pieces.append(f"{indent}:{text} {constant if bare else json_text(constant)}")
            count += 1
        elif token.kind == Kind.EDGE:
            pieces.append(f"{indent}:{(token.normal or f'{text}-of') if token.inverted else text} ")
        elif token.kind == Kind.REFERENCE:
            pieces.append(opened[int(text)])
        elif token.kind == Kind.CLOSE:
            pieces.append(")")
            depth -= 1
    return "".join(pieces)


def _header(comments: list[str]) -> dict[str, Any]:
    """What the `# ::key value` comments say. A sentence runs to the end of its line."""
    fields: dict[str, Any] = {"framework": "amr"}
    for comment in comments:
        rest = comment.strip().removeprefix("#").strip()
        if rest.startswith("::mrp "):
            fields |= json_object(rest.removeprefix("::mrp "))
        elif rest.startswith("::"):
            for item in [rest[2:]] if rest.startswith("::snt ") else rest[2:].split(" ::"):
                key, _, value = item.partition(" ")
                if key in _NAMES:
                    fields[_NAMES[key]] = value.strip()
                elif isinstance(metadata := fields.setdefault("metadata", {}), dict):
                    metadata[key] = value.strip()
        elif rest and isinstance(notes := fields.setdefault("notes", []), list):
            notes.append(rest)
    return fields


def _comments(graph: Graph) -> list[str]:
    """The header as comments. What they cannot say goes in one of JSON, `# ::mrp {...}`."""
    fields = {"framework": None} | header(graph)
    notes, metadata = fields.get("notes"), fields.get("metadata")
    pairs = [(name, fields[key]) for name, key in _NAMES.items() if key in fields]
    pairs += metadata.items() if isinstance(metadata, dict) else []
    lines = [f"# {note}" for note in notes] if isinstance(notes, list) else []
    lines += [f"# ::{key} {value}".rstrip() for key, value in pairs]
    lines = [re.sub(r"[\r\n]", " ", line) for line in lines]
    said = _header(lines) | {key: fields.get(key) for key in ("variables", "requoted")}
    rest = {key: value for key, value in fields.items() if said.get(key) != value}
    return lines + [f"# ::mrp {json_text(rest)}"] * bool(rest)
