"""Trains the slot reranker, on hypotheses from taggers that had not seen the sentences."""

import math
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from scanner.config import Config, Progress
from scanner.config.slots import NO_ENCODER
from scanner.errors import DataError
from scanner.extras import require
from scanner.parsers.slots.reranker import HYPOTHESES, contenders, readings_of
from scanner.rerank.ranker import KERNEL_FILE, Judged, Leaves
from scanner.slots.features import Gazetteer
from scanner.slots.scoring import compare
from scanner.slots.spans import Hypothesis, Tagged
from scanner.text.tokens import fold
from scanner.training.kernels import instructive, kernel_of
from scanner.training.loop import reporter
from scanner.training.slots.tagger import train_tagger

Lists = Sequence[Sequence[Hypothesis]]

SVM_FOLDS = 5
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
    judged = instructive(judged_lists(sentences, lists, leaves, gazetteer), settings.pairs, seed)
    if not judged:
        return Reranking()
    preferences = Preferences(judged, kernel)
    choices = preferences.held_out_choices(settings.cost, SVM_FOLDS, settings.flat)
    saved = [errors[0] - errors[choice] for (_, errors), choice in zip(judged, choices, strict=True)]
    kept = not optional or sum(saved) > _SIGNIFICANT * math.hypot(*saved)
    errors = sum(compare(s.spans, best.spans).errors for s, (best, *_) in zip(sentences, lists, strict=True))
    record = {"kept": kept, "errors_without": errors, "errors_with": errors - sum(saved)}
    if not kept:
        return Reranking({}, record)
    return Reranking(
        {KERNEL_FILE: preferences.ranker(settings.cost, leaves, settings.flat).to_bytes()}, record
    )


def cross_validated(
    sentences: Sequence[Tagged], config: Config, seed: int, progress: Progress, gazetteer: Gazetteer | None
) -> Lists:
    folds, lists = config.kernels.folds, list[list[Hypothesis]]([] for _ in sentences)
    if sum(bool(sentence.spans) for sentence in sentences) < 2 * folds:
        raise DataError(f"the reranker needs at least {2 * folds} examples with slots")
    with reporter(progress is True, folds) as report:
        for held in range(folds):
            seen = [sentence for number, sentence in enumerate(sentences) if number % folds != held]
            tagger = train_tagger(seen, config, seed, False, gazetteer)
            lists[held::folds] = tagger.n_best([s.words for s in sentences[held::folds]], HYPOTHESES)
            report(None)
    return lists


def judged_lists(
    sentences: Sequence[Tagged], lists: Lists, leaves: Leaves, gazetteer: Gazetteer | None
) -> Iterator[Judged]:
    for (words, gold, _), hypotheses in zip(sentences, lists, strict=True):
        first = contenders(words, hypotheses)
        yield Judged(
            readings_of(words, first, leaves, gazetteer), [compare(gold, h.spans).errors for h in first]
        )
