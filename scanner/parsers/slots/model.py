"""A request in; its segments, its frame and, with a knowledge base, its answer out."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from scanner.errors import LimitError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers import folder
from scanner.parsers.answer import Answer, Parse, Segment
from scanner.parsers.model import batches
from scanner.parsers.slots.answering import FRAMES_FILE, Answerers
from scanner.parsers.slots.gazetteer import gazetteer_of
from scanner.parsers.slots.reranker import HYPOTHESES, SlotReranker
from scanner.parsers.slots.tagger import Tagger
from scanner.parsers.structure import StructureModel
from scanner.slots.features import Words
from scanner.slots.spans import MAX_WORDS, Hypothesis
from scanner.slots.words import Extent, cut

MAX_CHARACTERS = 20_000


class SlotModel(StructureModel):
    def __init__(
        self, name: str, kb: KnowledgeBase | None, files: Mapping[str, bytes], training: dict[str, Any]
    ) -> None:
        super().__init__(name, kb, files, training)
        gazetteer = gazetteer_of(self.kb)
        self.tagger = Tagger(files, gazetteer)
        self.reranker = SlotReranker.load(files, gazetteer)
        self._answerers = Answerers(self.kb if self.has_facts else None, files)

    def ask_many(self, questions: Iterable[str]) -> list[Answer]:
        if not self.has_facts:
            parses = self._tagged(questions)
            answers = super().ask_many(parse.text for parse in parses)
            return [replace(a, segments=parse.segments) for a, parse in zip(answers, parses, strict=True)]
        return list(map(self._answerers.current(self.lessons.places).answer, self._tagged(questions)))

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        """A parse's score is the probability of its segmentation."""
        return list(map(self._answerers.current(self.lessons.places).parse, self._tagged(texts)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """With the rules as they are now, which may be those beside the KB."""
        frames = msgspec.json.encode(self._answerers.current(self.lessons.places).saved)
        files = {**self.parser.files(), FRAMES_FILE: frames}
        folder.write(Path(path), self.parser.name, files, self.kb, self.training)

    def _tagged(self, texts: Iterable[str]) -> list[Parse]:
        return [parse for batch in batches(texts) for parse in self._parses(batch)]

    def best(self, sentences: Sequence[Words]) -> list[Hypothesis]:
        lists = self.tagger.n_best(sentences, HYPOTHESES if self.reranker else 1)
        reranked = map(self.reranker.rerank, sentences, lists) if self.reranker else lists
        return [first for first, *_ in reranked]

    def cut(self, text: str) -> list[Extent]:
        """Raises `LimitError` for a text that is too long."""
        extents = cut(text[:MAX_CHARACTERS], self.tagger.vocabulary.knows)
        if len(extents) > MAX_WORDS or len(text) > MAX_CHARACTERS:
            raise LimitError(f"the limit is {MAX_WORDS} words and {MAX_CHARACTERS:,} characters")
        if self.tagger.encoder:
            self.tagger.encoder.pieces([text[start:end] for start, end in extents])
        return extents

    def _parses(self, texts: Sequence[str]) -> list[Parse]:
        extents: list[list[Extent]] = [[] for _ in texts]
        refusals = {}
        for number, text in enumerate(texts):
            try:
                extents[number] = self.cut(text)
            except LimitError as problem:
                refusals[number] = str(problem)
        sentences = [
            [text[start:end] for start, end in words] for text, words in zip(texts, extents, strict=True)
        ]
        return [
            _parse(*found, refusals.get(number))
            for number, found in enumerate(zip(texts, extents, self.best(sentences), strict=True))
        ]


def _parse(text: str, extents: Sequence[Extent], best: Hypothesis, refusal: str | None) -> Parse:
    if not best.spans:
        return Parse(text=text, status="not_understood", message=refusal or "found no slots")
    segments = []
    for first, last, label in best.spans:
        start, end = extents[first][0], extents[last - 1][1]
        segments.append(Segment(text[start:end], start, end, (label,)))
    score = math.exp(best.log_probability)
    return Parse(text=text, status="answered", score=score, segments=segments)


load = SlotModel
