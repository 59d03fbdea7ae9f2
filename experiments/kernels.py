"""The table of Saleh et al. (2014) on MIT Restaurant: the feature-based semi-CRF, and each reranker.

    python -m experiments.kernels [--reviews] [--test] [--lists FILE]
    python -m experiments.kernels --speed MODEL

Dev F1 is cross-validated over the whole training part: neither the tagger nor the SVM has seen the sentence.
p is from a paired, two-sided approximate randomisation test of F1 against the baseline.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

import scanner
from scanner.config import Config
from scanner.data.defaults import settings
from scanner.data.restaurants import read_reviews
from scanner.data.slots import read_corpus
from scanner.parsers.slots.reranker import HYPOTHESES, SlotReranker
from scanner.rerank.preference import Preferences
from scanner.slots.scoring import compare, count
from scanner.slots.spans import Hypothesis, Spans, Tagged
from scanner.slots.usage import Usage
from scanner.text.tokens import fold
from scanner.training.kernels import instructive, kernel_of
from scanner.training.slots.reranking import cross_validated, judged_lists
from scanner.training.slots.tagger import train_tagger

NAME = "mit-restaurant"
Lists = list[list[Hypothesis]]

_SHUFFLES = 10_000


def p_value(sentences: Sequence[Tagged], one: Sequence[Spans], other: Sequence[Spans]) -> float:
    a, b = (
        np.array([compare(s.spans, p) for s, p in zip(sentences, ps, strict=True)]) for ps in (one, other)
    )
    changes = (b - a)[(a != b).any(1)]
    swapped = np.random.default_rng(0).integers(0, 2, (_SHUFFLES, len(changes))) @ changes

    def gap(moved: np.ndarray) -> np.ndarray:
        first, second = (c[..., 0] / (c[..., 1] + c[..., 2]) for c in (a.sum(0) + moved, b.sum(0) - moved))
        return abs(first - second)

    return (1 + (gap(swapped) >= gap(np.zeros(3)) - 1e-12).sum()) / (1 + _SHUFFLES)


def cell(sentences: Sequence[Tagged], lists: Lists, chosen: Sequence[Spans]) -> str:
    baseline = [hypotheses[0].spans for hypotheses in lists]
    return f"{count(sentences, chosen).f1:.2f} (p = {p_value(sentences, baseline, chosen):.4f})"


def n_best(train: list[Tagged], test: list[Tagged], config: Config, path: Path) -> tuple[Lists, Lists]:
    if not path.exists():
        of_test = train_tagger(train, config).n_best([s.words for s in test], HYPOTHESES)
        path.write_bytes(msgspec.json.encode([cross_validated(train, config, 0, False, None), of_test]))
    return msgspec.json.decode(path.read_bytes(), type=tuple[Lists, Lists])


def table(config: Config, kernels: Sequence[str], path: Path, with_test: bool) -> None:
    train, _, test = read_corpus(NAME)
    of_train, of_test = n_best(train, test, config, path)
    baseline = [hypotheses[0].spans for hypotheses in of_train]
    on_test = cell(test, of_test, [hypotheses[0].spans for hypotheses in of_test]) if with_test else ""
    print(f"| baseline | {count(train, baseline).f1:.2f} | {on_test} |", flush=True)
    for name in kernels:
        started, own = time.process_time(), replace(config.kernels, kernel=name)
        kernel, leaves = kernel_of(own, [[fold(word) for word in s.words] for s in train])
        every = list(judged_lists(train, of_train, own.folds, leaves, None))
        judged = instructive(every, own.pairs, 0)
        preferences, seconds = Preferences(judged, kernel), time.process_time() - started
        for flat in (False, True):
            ranker, held_out = preferences.learn(own.cost, leaves, flat)
            choices = dict(zip(map(id, judged), held_out, strict=True))
            chosen = [hs[choices.get(id(one), 0)].spans for hs, one in zip(of_train, every, strict=True)]
            if with_test:
                reranker = SlotReranker(ranker, Usage.of(train), None)
                best = [reranker.rerank(s.words, hs)[0].spans for s, hs in zip(test, of_test, strict=True)]
                on_test = cell(test, of_test, best)
            row = f"{name}{' + flat' * flat} | {cell(train, of_train, chosen)} | {on_test} | {seconds:.0f} s"
            print(f"| {row} |", flush=True)
        del preferences


def speed(folder: Path) -> None:
    model, sentences = scanner.load(folder), [s.words for s in read_corpus(NAME).test]
    lists, times = model.tagger.n_best(sentences, HYPOTHESES), []
    for words, hypotheses in [*zip(sentences, lists, strict=True)] * 2:
        started = time.process_time()
        model.reranker.rerank(words, hypotheses)
        times.append(1000 * (time.process_time() - started))
    warm = times[len(sentences) :]
    print(f"reranking, CPU ms a sentence: mean {np.mean(warm):.2f}, worst {max(warm):.2f}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--reviews", action="store_true", help="learn of words from restaurant-reviews too")
    options.add_argument("--test", action="store_true", help="score the test part as well")
    options.add_argument("--kernels", nargs="+", default=["ptk", "sk", "sk+bc"])
    options.add_argument("--lists", type=Path, help="keep the n-best lists in this file, and use them again")
    options.add_argument("--speed", type=Path, metavar="MODEL", help="only time this model's reranker")
    arguments, config = options.parse_args(), settings(NAME, "slots", "none")
    if arguments.speed:
        return speed(arguments.speed)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.reviews:
            (text := Path(folder, "reviews.txt")).write_text("\n".join(read_reviews()), encoding="utf-8")
            config = replace(config, kernels=replace(config.kernels, text=str(text)))
        return table(config, arguments.kernels, arguments.lists or Path(folder, "lists.json"), arguments.test)


if __name__ == "__main__":
    main()
