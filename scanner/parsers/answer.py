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


class Segment(Struct, frozen=True):
    """A span of a text, and the types of thing that it may be."""

    text: str
    start: int
    end: int
    types: tuple[str, ...]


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
    segments: list[Segment] = []
    frame: dict[str, list[str]] = {}
    mongodb: dict[str, Any] | None = None
    """A slot parser's request as a MongoDB filter."""
    graph: dict[str, Any] | None = None
    """Seq2Act's semantic graph, in MRP's shape."""

    def to_svg(self) -> str | None:
        """Its graph, or else its ungrounded and grounded trees, if it has any. Jupyter shows them."""
        return _drawing(self.graph, self.funql, self.links)

    _repr_svg_ = to_svg

    def _repr_html_(self) -> str:
        from scanner.export.drawing import answer_html

        caption = "; ".join(filter(None, [self.reading, self.message]))
        return answer_html(caption, self.columns, self.answer, self.to_svg())


class Parse(Struct, kw_only=True):
    """A question's form, not executed."""

    text: str
    status: Status
    score: float = 0.0
    funql: str | None = None
    ungrounded: str | None = None
    form: str | None = None
    """A form in another notation than FunQL."""
    graph: dict[str, Any] | None = None
    """In MRP JSON."""
    segments: list[Segment] = []
    frame: dict[str, list[str]] = {}
    """For each type, the terms of the segments that have it."""
    mongodb: dict[str, Any] | None = None
    message: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def to_svg(self) -> str | None:
        """Its graph, or else its tree, if it has one. Jupyter shows it."""
        return _drawing(self.graph, self.funql, [])

    _repr_svg_ = to_svg


def _drawing(graph: dict[str, Any] | None, funql: str | None, links: list[Link]) -> str | None:
    from scanner.export.drawing import draw_trees
    from scanner.export.graph_drawing import draw_graph
    from scanner.graphs.mrp import from_mrp

    return draw_graph(from_mrp(graph)) if graph else draw_trees(funql, links) if funql else None
