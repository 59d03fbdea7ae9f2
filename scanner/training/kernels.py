"""What the tree-kernel rerankers of slots and of FunQL are both trained with."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from scanner.config.kernels import KernelsConfig
from scanner.errors import DataError, LimitError
from scanner.files import read_lines
from scanner.rerank.kernel import TreeKernel
from scanner.rerank.ranker import Judged, Leaves
from scanner.text.clusters import brown_clusters
from scanner.text.lsa import learn_lsa
from scanner.text.tokens import tokenize

MAX_TEXT_WORDS = 10_000_000


def kernel_of(config: KernelsConfig, sentences: Sequence[Sequence[str]]) -> tuple[TreeKernel, Leaves]:
    """What the kernel knows of words is learned from `sentences` and the config's text."""
    if config.kernel == "ptk":
        return TreeKernel(config.decay, config.depth_decay), Leaves()
    text = [*sentences, *(_read_text(Path(config.text)) if config.text else ())]
    clusters = brown_clusters(text, config.clusters) if config.kernel == "sk+bc" else {}
    return TreeKernel(config.decay, config.depth_decay, learn_lsa(text, config.dimensions)), Leaves(clusters)


def _read_text(path: Path) -> list[list[str]]:
    lines, words = [], 0
    for line in read_lines(path, DataError):
        lines.append([token.text for token in tokenize(line)])
        if (words := words + len(lines[-1])) > MAX_TEXT_WORDS:
            raise LimitError(f"{path} has more than {MAX_TEXT_WORDS:,} words: give a part of it")
    if not words:
        raise DataError(f"{path} has no words")
    return lines


def instructive(lists: Iterable[Judged], pairs: int, seed: int) -> list[Judged]:
    """The lists in which one hypothesis beats another; a sample of them, if they have too many pairs."""
    kept = [judged for judged in lists if len(set(judged.errors)) > 1]
    random.Random(seed).shuffle(kept)
    return [judged for judged in kept if (pairs := pairs - len(judged.errors) + 1) >= 0]
