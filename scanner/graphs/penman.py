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
from scanner.graphs.blocks import blocks, is_comment, library
from scanner.graphs.graph import Edge, Graph, Node, Span, Value, located
from scanner.graphs.mrp import header, json_object, json_text, with_header
from scanner.graphs.pgn import Kind, Token, linearise

MAX_DEPTH = 200
_NAMES = {"id": "id", "snt": "input"}
_NOT_INVERTED = ("consist-of", "prep-on-behalf-of", "prep-out-of")
_NUMBER_OR_SIGN = re.compile(r"[-+]|-?[0-9]+(\.[0-9]+)?")
_NUMBERED = re.compile(r"n(0|-?[1-9][0-9]{0,17})")
_SYMBOL = re.compile(r'[^\s"()/:~#][^\s"()/:~]*')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*$")
_LINK = re.compile(r'"<([0-9]{1,9}):([0-9]{1,9})>"')


def read(lines: Iterable[str]) -> Iterator[Graph]:
    penman = library("penman")
    for first, block in blocks(lines, "()"):
        body = "\n".join("" if is_comment(line) else line for line in block)
        with located(f"line {first}"):
            fields = _header([line for line in block if is_comment(line)])
            if not body.strip() and "input" not in fields:
                continue
            try:
                # The library stops quietly at text that begins no graph, so it must get as far as "(end)".
                *trees, last = [*penman.iterparse(body + "\n(end)")] or [None]
            except penman.DecodeError as problem:
                raise DataError(
                    f"not PENMAN: {problem.message.lower()}, {_place(problem, first, block)}"
                ) from None
            if last is None or last.node != ("end", []):
                raise DataError("not PENMAN: there is text outside the graph's brackets")
            if not trees:
                raise DataError("a sentence has no graph")
            for tree in trees:
                yield _Reading(tree.node).graph(fields)


def write(graph: Graph) -> str:
    if len(graph.tops) != 1 and graph.nodes:
        raise DataError(f"it has {len(graph.tops)} tops, and PENMAN has one")
    listed = graph.extras.get("requoted")
    body = _spelt(linearise(graph), names(graph), set(map(str, listed if isinstance(listed, list) else ())))
    return "\n".join([*_comments(graph), body or "()"]) + "\n\n"


def names(graph: Graph) -> dict[int, str]:
    """Each node's variable."""
    ids, given = sorted(node.id for node in graph.nodes), graph.extras.get("variables")
    if isinstance(given, list) and len(set(map(str, given))) == len(given) == len(ids):
        return dict(zip(ids, map(str, given), strict=True))
    return {id: f"n{id}" for id in ids}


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
        self.branches: dict[str, list[Any]] = {}
        self.requoted: list[str] = []
        self.alignments: list[str] = []
        self.edges: list[Edge] = []
        if root[0] is not None:
            self._collect(root, 1)
        self.numbered = all(map(_NUMBERED.fullmatch, self.branches))
        """Whether the variables are node ids, as `write` makes them."""
        self.ids = {name: int(name[1:]) if self.numbered else at for at, name in enumerate(self.branches)}

    def graph(self, fields: dict[str, Any]) -> Graph:
        nodes = tuple(self._node(variable, id) for variable, id in self.ids.items())
        own = {"variables": [] if self.numbered else list(self.ids), "requoted": self.requoted}
        own["alignments"] = self.alignments
        graph = Graph(nodes, tuple(self.edges), tuple(node.id for node in nodes[:1]))
        return with_header(graph, {key: value for key, value in own.items() if value} | fields)

    def _collect(self, tree: tuple[str | None, list[Any]], depth: int) -> None:
        variable, branches = tree
        if depth > MAX_DEPTH:
            raise LimitError(f"PENMAN may be nested at most {MAX_DEPTH} deep")
        if variable is None:
            raise DataError("a node has no variable")
        if variable in self.branches:
            raise DataError(f"the variable {variable} names two nodes")
        self.branches[variable] = branches
        for _, target in branches:
            if isinstance(target, tuple):
                self._collect(target, depth + 1)

    def _node(self, variable: str, id: int) -> Node:
        label = None
        properties: list[tuple[str, Value]] = []
        anchors: list[Span] = []
        for written, target in self.branches[variable]:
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
    """What the `# ::key value` comments say. Other comments, and keys that come again, are `notes`."""
    metadata: dict[str, str] = {}
    notes, rest = [], {}
    for comment in (comment.strip().removeprefix("#").strip() for comment in comments):
        if comment.startswith("::mrp "):
            rest = json_object(comment.removeprefix("::mrp "))
        elif comment.startswith("::"):
            for item in [comment[2:]] if re.match(r"::snt\s", comment) else re.split(r"\s::", comment[2:]):
                key, value = (item.split(maxsplit=1) + [""] * 2)[:2]
                if key not in metadata:
                    metadata[key] = value.strip()
                elif key == "snt":
                    raise DataError("a sentence has no graph")
                else:
                    notes.append(f"::{item}")
        elif comment:
            notes.append(comment)
    named = {name: metadata.pop(key) for key, name in _NAMES.items() if key in metadata}
    others = {name: value for name, value in (("metadata", metadata), ("notes", notes)) if value}
    return {"framework": "amr"} | named | others | rest


def _comments(graph: Graph) -> list[str]:
    """The header as comments. What they cannot say goes in one of JSON, `# ::mrp {...}`."""
    fields = {"framework": None} | header(graph)
    notes, metadata = fields.get("notes"), fields.get("metadata")
    pairs = [(name, fields[key]) for name, key in _NAMES.items() if key in fields]
    pairs += metadata.items() if isinstance(metadata, dict) else []
    lines = [f"# ::{key} {value}".rstrip() for key, value in pairs]
    lines += [f"# {note}" for note in notes] if isinstance(notes, list) else []
    lines = [re.sub(r"[\r\n]", " ", line) for line in lines]
    said = _header(lines) | {key: fields.get(key) for key in ("variables", "requoted")}
    rest = {key: value for key, value in fields.items() if said.get(key) != value}
    return lines + [f"# ::mrp {json_text(rest)}"] * bool(rest)
