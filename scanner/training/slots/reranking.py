"""Trains the slot reranker, on hypotheses from taggers that had not seen the sentences."""

import math
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from scanner.config import Config, Progress
from scanner.config.slots import NO_ENCODER
from scanner.errors import DataError
from scanner.extras import require
from scanner.parsers.slots.reranker import HYPOTHESES, SlotReranker, contenders, readings_of
from scanner.rerank.ranker import Judged, Leaves
from scanner.slots.features import Gazetteer
from scanner.slots.scoring import compare
from scanner.slots.spans import Hypothesis, Tagged
from scanner.slots.usage import Usage
from scanner.text.tokens import fold
from scanner.training.kernels import instructive, kernel_of
from scanner.training.loop import reporter
from scanner.training.slots.tagger import train_tagger

Lists = Sequence[Sequence[Hypothesis]]

_FEWEST_TO_TRY = 500
"""With fewer examples, a gain could not be told from chance."""
_SIGNIFICANT = 1.645
_MODULES = ("numba", "scipy")


class Reranking(NamedTuple):
    files: dict[str, bytes] = {}
    record: dict[str, Any] | None = None
    """The errors in cross-validation, with the reranker and without it."""


def train_reranker(
    sentences: Sequence[Tagged], config: Config, seed: int, progress: Progress, gazetteer: Gazetteer | None
) -> Reranking:
    """A kernel that the config names is always kept; "auto" is kept only if it helps."""
    settings, optional = config.kernels, config.kernels.kernel == "auto"
    worth_trying = config.encoder.name == NO_ENCODER and len(sentences) >= _FEWEST_TO_TRY
    if settings.kernel == "none" or (optional and not (worth_trying and all(map(find_spec, _MODULES)))):
        return Reranking()
    require("slots", *_MODULES)
    from scanner.rerank.preference import Preferences

    kernel, leaves = kernel_of(settings, [[fold(word) for word in s.words] for s in sentences])
    lists = cross_validated(sentences, config, seed, progress, gazetteer)
    judged = instructive(
        judged_lists(sentences, lists, settings.folds, leaves, gazetteer), settings.pairs, seed
    )
    if not judged:
        return Reranking()
    ranker, choices = Preferences(judged, kernel).learn(settings.cost, leaves, settings.flat)
    saved = [errors[0] - errors[choice] for (_, errors, _), choice in zip(judged, choices, strict=True)]
    kept = not optional or sum(saved) > _SIGNIFICANT * math.hypot(*saved)
    errors = sum(compare(s.spans, best.spans).errors for s, (best, *_) in zip(sentences, lists, strict=True))
    record = {"kept": kept, "errors_without": errors, "errors_with": errors - sum(saved)}
    return Reranking(SlotReranker(ranker, Usage.of(sentences), gazetteer).files() if kept else {}, record)


def cross_validated(
    sentences: Sequence[Tagged], config: Config, seed: int, progress: Progress, gazetteer: Gazetteer | None
) -> Lists:
    folds, lists = config.kernels.folds, list[list[Hypothesis]]([] for _ in sentences)
    if sum(bool(sentence.spans) for sentence in sentences) < 2 * folds:
        raise DataError(f"the reranker needs at least {2 * folds} examples with slots")
    with reporter(progress is True, folds) as report:
        for held in range(folds):
            tagger = train_tagger(_without(sentences, held, folds), config, seed, False, gazetteer)
            lists[held::folds] = tagger.n_best([s.words for s in sentences[held::folds]], HYPOTHESES)
            report(None)
    return lists


def judged_lists(
    sentences: Sequence[Tagged], lists: Lists, folds: int, leaves: Leaves, gazetteer: Gazetteer | None
) -> Iterator[Judged]:
    """The SVM has the tagger's folds. With others, it would seem to help just by having seen more."""
    usages = [Usage.of(_without(sentences, held, folds)) for held in range(folds)]
    for number, ((words, gold, _), hypotheses) in enumerate(zip(sentences, lists, strict=True)):
        first, held = contenders(words, hypotheses), number % folds
        readings = readings_of(words, first, leaves, usages[held], gazetteer)
        yield Judged(readings, [compare(gold, spans).errors for spans, _ in first], held)


def _without(sentences: Sequence[Tagged], held: int, folds: int) -> list[Tagged]:
    return [sentence for number, sentence in enumerate(sentences) if number % folds != held]
