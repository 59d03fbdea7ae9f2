"""A graph parser as a model."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from scanner.errors import LimitError
from scanner.graphs.mrp import to_mrp
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.answer import Parse
from scanner.parsers.graph.parser import GraphParser
from scanner.parsers.model import several
from scanner.parsers.structure import StructureModel


class GraphModel(StructureModel):
    def __init__(self, files: Mapping[str, bytes], training: dict[str, Any] | None = None) -> None:
        super().__init__("graph", None, files, training)
        self.graphs = GraphParser(files)

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        """Each text's graph, as MRP. Its score is the probability of its sequence of nodes."""
        parses, waiting, sentences = [], [], []
        for text in several(texts):
            parses.append(
                parse := Parse(text=text, status="not_understood", message="found nothing to parse")
            )
            try:
                sentence = self.graphs.sentence(text)
            except LimitError as problem:
                parse.message = str(problem)
                continue
            if sentence.words:
                waiting.append(parse)
                sentences.append(sentence)
        for parse, (graph, score) in zip(waiting, self.graphs.parse(sentences), strict=True):
            parse.status, parse.message = "answered", None
            parse.graph, parse.score = to_mrp(graph), math.exp(score)
        return parses


def load(
    name: str, kb: KnowledgeBase | None, files: Mapping[str, bytes], training: dict[str, Any]
) -> GraphModel:
    return GraphModel(files, training)
