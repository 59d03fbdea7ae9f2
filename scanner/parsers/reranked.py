"""A parser whose beam is executed and put in a new order."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scanner.config import RerankConfig
from scanner.errors import LimitError
from scanner.funql.tree import Call, Form, call
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Executed
from scanner.parsers.parser import Candidate, Interpretation
from scanner.parsers.two_stage.parser import NO_WORD, TwoStageParser
from scanner.rerank.features import Describer, Question
from scanner.rerank.forms import tree_of
from scanner.rerank.linear import dot
from scanner.rerank.ranker import KERNEL_FILE, KernelRanker, Leaves, Reading


class Reranker(Struct, frozen=True):
    config: RerankConfig
    lexical: dict[str, float] = {}
    general: dict[str, float] = {}


class RerankedParser:
    name = TwoStageParser.name

    def __init__(self, parser: TwoStageParser, kb: KnowledgeBase, reranker: Reranker) -> None:
        self.parser, self.kb, self.reranker, self.knows = parser, kb, reranker, parser.knows
        self.describer = Describer(kb.language)
        kernel = parser.files().get(KERNEL_FILE)
        self.kernel = KernelRanker.from_bytes(kernel) if kernel else None
        parser.explained = reranker.config.beam

    @classmethod
    def load(cls, parser: TwoStageParser, kb: KnowledgeBase, saved: bytes) -> RerankedParser:
        return cls(parser, kb, msgspec.json.decode(saved, type=Reranker))

    def files(self) -> Mapping[str, bytes]:
        """The reranker's is among those that the parser was made from."""
        return self.parser.files()

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        beams = self.parser.interpret(utterances, self.reranker.config.beam)
        return [replace(beam, candidates=list(islice(self._ranked(beam), limit))) for beam in beams]

    def execute(self, candidate: Candidate, question: Question) -> Executed | None:
        """None if the answer is too large, or is only the topic where that is to be left out."""
        try:
            return self._executed(candidate, question)
        except LimitError:
            return None

    def _executed(self, candidate: Candidate, question: Question) -> Executed | None:
        result = self.kb.query(candidate.form)
        for topic in question.constants(candidate.form) if self.reranker.config.exclude_topic else ():
            if not result.columns and not set(self.kb.query(topic).ids).isdisjoint(result.ids):
                candidate = _without(topic, candidate)
                if not (result := self.kb.query(candidate.form)).answer:
                    return None
        return Executed.of(candidate, result)

    def general(self, question: Question, candidate: Candidate, lexical: float) -> dict[str, float]:
        features = question.general(candidate.form, candidate.confidence, lexical)
        if self.reranker.config.answers and (executed := self.execute(candidate, question)):
            features |= question.of_answer(candidate.form, executed.result)
        return features

    def reading(self, utterance: Utterance, candidate: Candidate, score: float, leaves: Leaves) -> Reading:
        """A candidate as the tree kernel sees it."""
        starts = {link.node: link.span[0] for link in candidate.links if link.span}
        return Reading(tree_of(utterance, candidate.form, starts, self.kb.language, leaves), score)

    def _ranked(self, beam: Interpretation) -> Iterator[Candidate]:
        """Best first. They share out the probability that the parser gave to the beam."""
        question, weights = Question(beam.utterance, self.describer), self.reranker
        scores = [
            dot(weights.general, self.general(question, c, dot(weights.lexical, question.lexical(c.form))))
            for c in beam.candidates
        ]
        if kernel := self.kernel:
            pairs = zip(beam.candidates, scores, strict=True)
            scores = list(
                kernel.scores([self.reading(beam.utterance, *pair, kernel.leaves) for pair in pairs])
            )
        odds = [math.exp(score - max(scores)) for score in scores]
        mass = min(sum(candidate.confidence for candidate in beam.candidates), 1)
        for share, candidate in sorted(zip(odds, beam.candidates, strict=True), key=lambda pair: -pair[0]):
            try:
                executed: Candidate | None = self._executed(candidate, question)
            except LimitError:
                executed = candidate  # So that the limit is reported, and not another reading's answer.
            if executed:
                yield replace(executed, confidence=mass * share / sum(odds))


def _without(topic: Form, candidate: Candidate) -> Candidate:
    def excluding(form: Form | None, leaf: Form) -> Call:
        assert isinstance(form, Call)
        return call(form.name, call("exclude", *form.args, leaf))

    return replace(
        candidate,
        form=excluding(candidate.form, topic),
        ungrounded=excluding(candidate.ungrounded, Call(NO_WORD)),
        links=tuple(replace(link, node=link.node + 1) for link in candidate.links),
    )
