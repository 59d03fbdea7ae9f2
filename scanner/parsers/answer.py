"""What a model returns."""

from typing import Any

import msgspec
from msgspec import Struct

from scanner.kb.denotation import QueryResult, Status
from scanner.parsers.parser import Link


class Alternative(Struct, frozen=True):
    """Another way to read the question."""

    funql: str
    reading: str
    confidence: float


class Answer(QueryResult, kw_only=True):
    question: str
    ungrounded: str | None = None
    links: list[Link] = []
    sparql: str | None = None
    reading: str | None = None
    confidence: float = 0.0
    alternatives: list[Alternative] = []
    unplaced: list[str] = []
    """With status `not_understood`, the words that no reading accounted for."""


class Segment(Struct, frozen=True):
    """A span of a text, and the types of thing that it may be."""

    text: str
    start: int
    end: int
    types: tuple[str, ...]


class Parse(Struct, kw_only=True):
    """A question's form, not executed."""

    text: str
    status: Status
    score: float = 0.0
    funql: str | None = None
    ungrounded: str | None = None
    segments: list[Segment] = []
    frame: dict[str, list[str]] = {}
    """For each type, the terms of the segments that have it."""
    message: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)
