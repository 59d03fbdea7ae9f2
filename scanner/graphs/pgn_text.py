"""Plain Graph Notation as text. The grammar is `pgn.lark`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from scanner.errors import DataError, LimitError
from scanner.graphs.blocks import MAX_CHARACTERS, library
from scanner.graphs.graph import Graph, Pairs, Span, Value, located
from scanner.graphs.mrp import header, json_object, json_text, with_header
from scanner.graphs.pgn import Kind, Layout, Token, build, linearise

_SYMBOL = re.compile(r'[^\s"()\[\]{}<>:=^~#!@/]+')
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def read(lines: Iterable[str]) -> Iterator[Graph]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            with located(f"line {number}"):
                fields, tokens = parse(line)
                yield with_header(build(tokens), fields)


def write(graph: Graph, layout: Layout = Layout(), labels_in_ids: bool = True) -> str:  # noqa: B008
    fields, text = header(graph), spell(linearise(graph, layout), labels_in_ids)
    return (f"{json_text(fields)}\t{text}" if fields or not text else text) + "\n"


def spell(tokens: Sequence[Token], labels_in_ids: bool = True) -> str:
    nodes = (token for token in tokens if token.kind == Kind.NODE)
    ids = [place if node.id is None else node.id for place, node in enumerate(nodes)]
    unopened, pieces = iter(ids), []
    for token in tokens:
        name = "" if token.value is None else _name(str(token.value))
        match token.kind:
            case Kind.NODE:
                label = name and ("/" if labels_in_ids else " @label ") + name
                pieces += [
                    f" ({next(unopened)}{label}",
                    *(f" <{start}:{end}>" for start, end in token.anchors),
                ]
            case Kind.TOP:
                pieces.append(" !")
            case Kind.PROPERTY:
                pieces.append(f" :{name}=")
            case Kind.VALUE:
                pieces.append(_value(token.value))
            case Kind.EDGE:
                normal = "" if token.normal is None else f"~{_name(token.normal)}"
                pieces.append(f" {'^' if token.inverted else ':'}{name}{normal}")
                pieces += [f"[{_name(key)}={_value(value)}]" for key, value in token.attributes]
            case Kind.REFERENCE:
                pieces.append(f" #{ids[int(name)]}")
            case Kind.CLOSE:
                pieces.append(")")
    return "".join(pieces).lstrip()


def parse(line: str) -> tuple[dict[str, Any], list[Token]]:
    """A line's header and tokens."""
    if len(line) > MAX_CHARACTERS:
        raise LimitError(f"a graph may have at most {MAX_CHARACTERS:,} characters")
    try:
        head, *waiting = _parser().parse(line.rstrip()).children
    except library("lark").UnexpectedInput as problem:
        ended = getattr(getattr(problem, "token", None), "type", None) == "$END"
        raise DataError(f"not PGN: {'it stops short' if ended else f'see column {problem.column}'}") from None
    tokens = []
    waiting.reverse()
    while waiting:
        if isinstance(item := waiting.pop(), list):
            waiting += reversed(item)
        else:
            tokens.append(item)
    places = {node.id: place for place, node in enumerate(t for t in tokens if t.kind == Kind.NODE)}
    for at, token in enumerate(tokens):
        if token.kind == Kind.REFERENCE:
            if token.value not in places:
                raise DataError(f"#{token.value} is no node")
            tokens[at] = replace(token, value=places[token.value])
    return json_object(str(head)) if head else {}, [*tokens, Token(Kind.END)]


def _name(text: str) -> str:
    return text if _SYMBOL.fullmatch(text) else json_text(text)


def _value(value: Value) -> str:
    return _name(value) if isinstance(value, str) and not _LITERAL.fullmatch(value) else json_text(value)


def _decoded(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError) as problem:
        raise DataError(f"not PGN: {text[:40]} is no JSON value ({problem})") from None


@cache
def _parser() -> Any:
    grammar = Path(__file__).with_name("pgn.lark").read_text(encoding="utf-8")
    return library("lark").Lark(grammar, parser="lalr", transformer=_Rules())


class _Rules:
    """One method a rule. Each gives tokens, in nested lists; a reference holds an id until `parse` ends."""

    def node(self, parts: list[Any]) -> list[Any]:
        id, label, anchors, top, *body = parts
        return [
            Token(Kind.NODE, label, anchors, int(id)),
            [Token(Kind.TOP)] * bool(top),
            body,
            Token(Kind.CLOSE),
        ]

    def anchors(self, parts: list[str]) -> tuple[Span, ...]:
        return tuple((int(start), int(end)) for start, end in (part[1:-1].split(":") for part in parts))

    def property(self, parts: list[Any]) -> list[Token]:
        return [Token(Kind.PROPERTY, parts[1]), Token(Kind.VALUE, parts[2])]

    def edge(self, parts: list[Any]) -> list[Any]:
        way, label, normal, attributes, other = parts
        return [Token(Kind.EDGE, label, inverted=way == "^", normal=normal, attributes=attributes), other]

    def attributes(self, parts: list[Any]) -> Pairs:
        return tuple(zip(parts[::2], parts[1::2], strict=True))

    def reference(self, parts: list[str]) -> Token:
        return Token(Kind.REFERENCE, int(parts[0]))

    def name(self, parts: list[str]) -> str:
        return _decoded(str(parts[0])) if parts[0].startswith('"') else str(parts[0])

    def value(self, parts: list[str]) -> Value:
        return _decoded(str(parts[0])) if _LITERAL.fullmatch(parts[0]) else self.name(parts)
