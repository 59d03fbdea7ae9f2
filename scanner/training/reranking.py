"""Trains the two-stage parser together with what stands round it: a ranked linker and the reranker.

The parser is too sure of the questions that it has learned. So the reranker's general weights, which
say how far to trust it, come from questions that were kept from it. Then it is trained on them all.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from scanner.config import Config, Progress
from scanner.config.kernels import KernelsConfig
from scanner.data.examples import Example, hold_out, links_of
from scanner.evaluation.metrics import answer_f1
from scanner.extras import require
from scanner.grounding.ranked_linker import COUNTS_FILE, RankedLinker, word_counts
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers import loading
from scanner.parsers.model import Model
from scanner.parsers.parser import Candidate
from scanner.parsers.reranked import RerankedParser, Reranker
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.rerank import ranker
from scanner.rerank.features import Question
from scanner.rerank.forms import words_of
from scanner.rerank.linear import PARSER, Beam, dot, fit
from scanner.training.kernels import instructive, kernel_of
from scanner.training.train import train_model

_LEXICAL_PENALTY = 0.3
_GENERAL_PENALTY = 1.0


class Judged(NamedTuple):
    """A question's beam, with the F1 of each reading's answer."""

    utterance: Utterance
    question: Question
    candidates: list[Candidate]
    rewards: list[float]


def train_reranked(
    kb: KnowledgeBase, examples: Sequence[Example], config: Config, seed: int, progress: Progress
) -> Model:
    """It has a reranker if the config asks for one, and a ranked linker if the examples come with links."""
    files, linker = {}, None
    if links := links_of(examples):
        counts = word_counts(example.question for example in examples)
        linker, files[COUNTS_FILE] = RankedLinker(kb, counts, links), msgspec.json.encode(counts)
    examples = [_labelled(example, kb) for example in examples]
    if config.rerank.beam:
        config = replace(
            config, search=replace(config.search, beam=max(config.search.beam, config.rerank.beam))
        )
        seen, unseen = hold_out(examples, config.rerank.held_out)
        trial = train_model(kb, seen, [], config, seed, progress, linker)
        files |= learn_reranker(trial, seen, unseen, config)
    model = train_model(kb, examples, [], config, seed, progress, linker)
    model.training["refitted"] |= bool(config.rerank.beam)
    return Model(loading.two_stage(kb, {**model.parser.files(), **files}), kb, model.training)


def learn_reranker(
    model: Model, seen: Sequence[Example], unseen: Sequence[Example], config: Config
) -> dict[str, bytes]:
    """The reranker's files. `model` has the two-stage parser alone, trained on `seen`."""
    assert isinstance(model.parser, TwoStageParser)
    parser = RerankedParser(model.parser, model.kb, Reranker(config.rerank))
    old, new = (list(_judged(model, parser, part)) for part in (seen, unseen))
    weights, beams = _lexical(old), []
    for _, question, candidates, rewards in new:
        readings = [parser.general(question, c, dot(weights, question.lexical(c.form))) for c in candidates]
        beams.append(Beam(readings, rewards))
    reranker = Reranker(config.rerank, _lexical(old + new), fit(beams, _GENERAL_PENALTY, {PARSER: 1.0}))
    files = {loading.RERANKER_FILE: msgspec.json.encode(reranker)}
    if config.kernels.kernel in ("auto", "none"):
        return files
    scores = [[dot(reranker.general, features) for features in beam.readings] for beam in beams]
    return files | _learn_kernel(parser, old, new, scores, config.kernels)


def _learn_kernel(
    parser: RerankedParser,
    old: list[Judged],
    new: list[Judged],
    scores: list[list[float]],
    config: KernelsConfig,
) -> dict[str, bytes]:
    """The tree kernel is mixed with the log-linear `scores` of the `new` questions."""
    require("slots", "numba", "scipy")
    from scanner.rerank.preference import Preferences

    kernel, leaves = kernel_of(config, [words_of(judged.utterance) for judged in old + new])
    lists = [
        ranker.Judged(
            [parser.reading(utterance, *pair, leaves) for pair in zip(candidates, own, strict=True)],
            [1 - reward for reward in rewards],
            number % config.folds,
        )
        for number, ((utterance, _, candidates, rewards), own) in enumerate(zip(new, scores, strict=True))
    ]
    if not (lists := instructive(lists, config.pairs, 0)):
        return {}
    return {ranker.KERNEL_FILE: Preferences(lists, kernel).learn(config.cost, leaves)[0].to_bytes()}


def _lexical(judged: Sequence[Judged]) -> dict[str, float]:
    """Only the features of some good reading get a weight."""
    wanted = {
        name
        for _, question, found, rewards in judged
        for candidate, reward in zip(found, rewards, strict=True)
        if 2 * reward > max(rewards)
        for name in question.lexical(candidate.form)
    }

    def features(question: Question, candidate: Candidate) -> dict[str, float]:
        return {name: value for name, value in question.lexical(candidate.form).items() if name in wanted}

    beams = (Beam([features(question, c) for c in found], rewards) for _, question, found, rewards in judged)
    return fit(beams, _LEXICAL_PENALTY)


def _judged(model: Model, parser: RerankedParser, examples: Sequence[Example]) -> Iterator[Judged]:
    beams = model.candidates([example.question for example in examples], parser.reranker.config.beam)
    for example, beam in zip(examples, beams, strict=True):
        question, gold = Question(beam.utterance, parser.describer), example.answer_on(model.kb)
        results = [(c, executed.result) for c in beam.candidates if (executed := parser.execute(c, question))]
        yield Judged(
            beam.utterance, question, [c for c, _ in results], [answer_f1(r.answer, gold) for _, r in results]
        )


def _labelled(example: Example, kb: KnowledgeBase) -> Example:
    """Training compares answers by label, so gold identifiers get the labels that this KB has for them."""
    found = [entity.label for entity in map(kb.backend.identified, example.ids) if entity]
    return replace(example, answer=found) if example.ids else example
