"""Reads one Chinese question, by way of a parser of English."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from msgspec.structs import replace

from scanner.grounding.linker import Linker
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.chinese.order import reordered
from scanner.parsers.chinese.segments import UNKNOWN, Segment, Segmenter
from scanner.parsers.parser import Interpretation, Link, Parser
from scanner.text.tokens import tokenize


class ChineseReader:
    def __init__(self, parser: Parser, kb: KnowledgeBase) -> None:
        self.parser, self._linker = parser, Linker(kb)
        self._segmenter = Segmenter(self._linker.names)

    def interpret(self, utterance: Utterance, limit: int) -> Interpretation | None:
        """None if the question is not in Chinese after all."""
        question = utterance.question
        segments = self._segmenter.segments(question, tokenize(question))
        if any(segment.kind == UNKNOWN and segment.text.isascii() for segment in segments):
            return None  # English, about things with Chinese names.
        runs = [list(run) for unknown, run in groupby(segments, lambda s: s.kind == UNKNOWN) if unknown]
        if runs or (words := reordered(segments)) is None:
            return Interpretation(utterance, (), [question[run[0].start : run[-1].end] for run in runs])
        reworded = Utterance(text := " ".join(word.text for word in words), self._linker.link(text).words)
        (reading,) = self.parser.interpret([reworded], limit)
        candidates = [
            replace(candidate, links=tuple(_as_typed(link, words, question) for link in candidate.links))
            for candidate in reading.candidates
        ]
        unplaced = [
            question[w.start : w.end] for w in words if w.end and any(u in w.text for u in reading.unplaced)
        ]
        return Interpretation(utterance, candidates, unplaced)


def _as_typed(link: Link, words: Sequence[Segment], question: str) -> Link:
    ends = accumulate(len(word.text) + 1 for word in words)
    start, stop = link.span or (0, 0)
    under = (
        w for w, end in zip(words, ends, strict=True) if w.end and start < end and end - len(w.text) <= stop
    )
    if word := next(under, None):
        return replace(link, word=question[word.start : word.end], span=(word.start, word.end))
    return replace(link, span=None)
