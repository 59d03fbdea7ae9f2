"""From examples, a knowledge base and settings to a model."""

from __future__ import annotations

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import replace
from tqdm import tqdm

from scanner.config import Config
from scanner.data.datasets import hold_out
from scanner.data.examples import Example
from scanner.errors import DataError, LimitError, ScannerError
from scanner.funql.language import Language
from scanner.funql.lowering import lower
from scanner.funql.tree import Form
from scanner.grounding.linker import Linker
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.training.derivations import Derivation, derive
from scanner.training.loop import fit, seeded
from scanner.training.nesting import nested
from scanner.training.swapping import swapped
from scanner.training.two_stage import Trainee
from scanner.transition.symbols import inventory, name_of
from scanner.transition.tree_system import TreeSystem, oracle

log = logging.getLogger("scanner")

_USUAL_PASSES = 75_000
"""Unless the config sets the epochs, they are chosen so that training sees about this many examples."""
_EPOCHS = range(3, 201)
_POOLED_EPOCHS = 8
"""Recombined examples are made for this many epochs, and drawn from afresh for each."""
_MAX_POOL = 20_000
_MIN_CONFIDENCE = (0.2, 0.005)
"""Without real examples and with them. Synthesis covers its own wording well, so doubt there means more."""
_MIN_HELD_OUT, _MAX_HELD_OUT = 10, 500

Recombination = Callable[
    [Sequence[tuple[Utterance, Form]], Language, random.Random], Iterator[tuple[str, Form]]
]


class Corpus:
    """Examples, turned into derivations."""

    def __init__(self, kb: KnowledgeBase, examples: Sequence[Example]) -> None:
        self.linker, language = Linker(kb), kb.language
        forms = dict.fromkeys(_form_of(example, kb) for example in examples)
        nodes = (
            action.node for form in forms for action in oracle(form, language) if action.node is not None
        )
        self.system = TreeSystem(
            language, inventory(language, dict.fromkeys(name_of(n, language) for n in nodes))
        )
        self.skipped: dict[str, list[str]] = defaultdict(list)
        """For each reason, where the examples that cannot be learned came from."""

    def derive(self, question: str, form: Form) -> Derivation | str:
        try:
            return derive(self.linker.link(question), form, self.system)
        except LimitError as problem:
            return str(problem)

    def derivations(self, examples: Iterable[Example]) -> list[tuple[Derivation, Form]]:
        found = []
        for example in examples:
            assert example.form is not None
            derivation = self.derive(example.question, example.form)
            if isinstance(derivation, Derivation):
                found.append((derivation, example.form))
            elif example.origin:
                self.skipped[derivation].append(example.origin)
        return found

    def recombined(
        self, method: Recombination, pairs: Sequence[tuple[Derivation, Form]], count: int, rng: random.Random
    ) -> list[tuple[Derivation, Form]]:
        made = method([(d.utterance, form) for d, form in pairs], self.system.language, rng) if count else ()
        return self.derivations(Example(question, form) for question, form in islice(made, count))


def train_model(
    kb: KnowledgeBase,
    examples: Sequence[Example],
    synthetic: Sequence[Example],
    config: Config,
    seed: int,
    progress: bool,
) -> Model:
    """Train, choosing the weights on a held-out part of `examples` or, if they are few, of `synthetic`."""
    started, settings, rng = time.perf_counter(), config.training, random.Random(seed)
    corpus = Corpus(kb, [*examples, *synthetic])
    given, held = hold_out(examples, min(settings.held_out, _MAX_HELD_OUT / max(len(examples), 1)))
    made = list(synthetic)
    if len(held) < _MIN_HELD_OUT:
        given = list(examples)
        made, held = hold_out(made, min(settings.held_out, _MAX_HELD_OUT / max(len(made), 1)))
    pairs = corpus.derivations(given)
    real, held_out = [d for d, _ in pairs], [d for d, _ in corpus.derivations(held)]
    invented = [d for d, _ in corpus.derivations(made)]
    for reason, origins in corpus.skipped.items():
        where = "; ".join(origins[:3]) + ("; ..." if len(origins) > 3 else "")
        log.warning(f"skipped {len(origins)} of {len(examples)} examples, each because {reason} ({where})")
    if (examples and not real) or not (real or invented):
        raise DataError("there are no examples that the parser can learn from")

    # A user's examples outweigh synthesised ones: they make at least a fifth of an epoch.
    repeated = real * min(max(len(invented) // (4 * len(real) or 1), 1), 50)
    counts = [
        min(round(share * len(real) * _POOLED_EPOCHS), _MAX_POOL)
        for share in (settings.swapped, settings.nested)
    ]
    swaps = corpus.recombined(swapped, pairs, counts[0], rng)
    pool = [d for d, _ in swaps + corpus.recombined(nested, pairs + swaps[: len(pairs)], counts[1], rng)]
    extra = len(pool) // _POOLED_EPOCHS
    size = len(repeated) + len(invented) + extra
    epochs = settings.epochs or min(max(round(_USUAL_PASSES / size), _EPOCHS[0]), _EPOCHS[-1])

    if config.search.min_confidence is None:
        config = replace(config, search=replace(config.search, min_confidence=_MIN_CONFIDENCE[bool(real)]))
    with seeded(seed, settings.threads):
        trainee = Trainee(corpus.system, [*real, *held_out, *invented], config, seed)
        steps = epochs * trainee.steps(size)
        refit_steps = round(settings.refit * steps) if real and held_out and held[0].origin else 0

        def epoch(*more: Derivation) -> Any:
            return trainee.batches([*repeated, *invented, *rng.sample(pool, extra), *more])

        with tqdm(total=steps + refit_steps, desc="training", unit="batch", disable=not progress) as bar:
            check = fit(trainee.network, epoch, steps, list(trainee.batches(held_out)), settings, bar)
            if refit_steps:
                gentler = replace(settings, learning_rate=settings.learning_rate / 2)
                fit(trainee.network, lambda: epoch(*held_out * 2), refit_steps, [], gentler, bar)
    parser = TwoStageParser(trainee.files([*real, *held_out, *invented]), kb.language)
    record = {
        "seed": seed,
        "examples": len(examples),
        "skipped": sum(map(len, corpus.skipped.values())),
        "synthesised": len(synthetic),
        "held_out": len(held_out),
        "held_out_exact_match": check and round(100 * check.accuracy, 1),
        "refitted": bool(refit_steps),
        "seconds": round(time.perf_counter() - started, 1),
        "config": msgspec.to_builtins(replace(config, network=replace(config.network, glove=""))),
    }
    return Model(parser, kb, record)


def _form_of(example: Example, kb: KnowledgeBase) -> Form:
    if example.form is None:
        raise DataError(f"{example.origin}: training needs a funql for each question")
    if example.origin:
        try:
            lower(example.form, kb.language)
        except ScannerError as problem:
            raise DataError(f"{example.origin}: {problem}") from None
    return example.form
