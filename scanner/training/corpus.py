"""The examples of one training run as derivations: given, held out, synthesised and recombined."""

from __future__ import annotations

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from scanner.config import TrainingConfig
from scanner.data.datasets import hold_out
from scanner.data.examples import Example
from scanner.errors import DataError, LimitError, ScannerError
from scanner.funql.language import Language
from scanner.funql.lowering import lower
from scanner.funql.tree import Form
from scanner.grounding.linker import Linker
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.training.derivations import Derivation, derive
from scanner.training.nesting import nested
from scanner.training.swapping import swapped
from scanner.transition.symbols import inventory, name_of
from scanner.transition.tree_system import TreeSystem, oracle

Recombination = Callable[
    [Sequence[tuple[Utterance, Form]], Language, random.Random], Iterator[tuple[str, Form]]
]

_POOLED_EPOCHS = 8
"""Recombined examples are made for this many epochs, and drawn from afresh for each."""
_MAX_POOL = 20_000
_MIN_HELD_OUT, _MAX_HELD_OUT = 10, 500
_MAX_REPEATS = 50


class Corpus:
    def __init__(
        self,
        kb: KnowledgeBase,
        examples: Sequence[Example],
        synthetic: Sequence[Example],
        config: TrainingConfig,
        seed: int,
    ) -> None:
        """The held-out part comes from `examples` or, if they are too few, from `synthetic`."""
        for example in examples:
            _check(example, kb.language)
        self._linker, self._random = Linker(kb), random.Random(seed)
        self.system = _system(kb.language, [*examples, *synthetic])
        self.skipped: dict[str, list[str]] = defaultdict(list)
        """For each reason, where the examples that cannot be learned came from."""

        given, held = _split(examples, config.held_out)
        self.holds_examples_out = len(held) >= _MIN_HELD_OUT
        if not self.holds_examples_out:
            given, (synthetic, held) = list(examples), _split(synthetic, config.held_out)
        self.given, self.held_out, self.synthetic = map(self._derivations, (given, held, synthetic))
        for reason, origins in self.skipped.items():
            where = "; ".join(origins[:3]) + ("; ..." if len(origins) > 3 else "")
            message = f"skipped {len(origins)} of {len(examples)} examples, each because {reason} ({where})"
            logging.getLogger("scanner").warning(message)
        if not (self.given or (self.synthetic and not examples)):
            raise DataError("there are no examples that the parser can learn from")

        swaps = self._recombined(swapped, self.given, config.swapped)
        self._pool = swaps + self._recombined(nested, self.given + swaps[: len(self.given)], config.nested)
        # Real examples count for more than synthesised ones: they are repeated to make a fifth of an epoch.
        self._repeats = min(max(len(self.synthetic) // (4 * len(self.given) or 1), 1), _MAX_REPEATS)

    @property
    def attested(self) -> list[Derivation]:
        """All but the recombined examples, whose wording may be wrong."""
        return [*self.given, *self.held_out, *self.synthetic]

    def epoch(self) -> list[Derivation]:
        drawn = self._random.sample(self._pool, len(self._pool) // _POOLED_EPOCHS)
        return [*self.given * self._repeats, *self.synthetic, *drawn]

    def _derivations(self, examples: Iterable[Example]) -> list[Derivation]:
        found = []
        for example in examples:
            assert example.form is not None
            try:
                derivation = derive(self._linker.link(example.question), example.form, self.system)
            except LimitError as problem:
                derivation = str(problem)
            if isinstance(derivation, Derivation):
                found.append(derivation)
            elif example.origin:
                self.skipped[derivation].append(example.origin)
        return found

    def _recombined(
        self, method: Recombination, sources: Sequence[Derivation], share: float
    ) -> list[Derivation]:
        count = min(round(share * len(self.given) * _POOLED_EPOCHS), _MAX_POOL)
        made = method([(d.utterance, d.form) for d in sources], self.system.language, self._random)
        return self._derivations(Example(question, form) for question, form in islice(made, count))


def _split(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    return hold_out(examples, min(share, _MAX_HELD_OUT / max(len(examples), 1)))


def _check(example: Example, language: Language) -> None:
    if example.form is None:
        raise DataError(f"{example.origin}: training from forms needs a funql for each question")
    try:
        lower(example.form, language)
    except ScannerError as problem:
        raise DataError(f"{example.origin}: {problem}") from None


def _system(language: Language, examples: Sequence[Example]) -> TreeSystem:
    actions = (action for example in examples if example.form for action in oracle(example.form, language))
    used = dict.fromkeys(name_of(action.node, language) for action in actions if action.node is not None)
    return TreeSystem(language, inventory(language, used))
