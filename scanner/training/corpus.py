"""The examples of one training run as derivations: given, held out, synthesised and recombined."""

from __future__ import annotations

import logging
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from scanner.config import TrainingConfig
from scanner.data.examples import Example, hold_out_few
from scanner.errors import DataError, LimitError, ScannerError
from scanner.funql.language import Language
from scanner.funql.lowering import lower
from scanner.funql.tree import Form
from scanner.grounding.linker import Linker
from scanner.grounding.reach import Limits, Reach
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.training.answers.agreement import Pair
from scanner.training.answers.finding import Finder, Likely
from scanner.training.derivations import Derivation, derive
from scanner.training.grafting import grafted
from scanner.training.nesting import nested
from scanner.training.swapping import swapped
from scanner.transition.scope import Scope
from scanner.transition.symbols import inventory, is_general, name_of
from scanner.transition.tree_system import TreeSystem, oracle

Recombination = Callable[
    [Sequence[tuple[Utterance, Form]], Language, random.Random], Iterator[tuple[str, Form]]
]

_POOLED_EPOCHS = 8
"""Recombined examples are made for this many epochs, and drawn from afresh for each."""
_MAX_POOL = 20_000
_MIN_ALIGNED = 100
"""Fewer examples do not show which word stands for which symbol, as grafting needs."""
_MIN_HELD_OUT = 10
_MAX_REPEATS = 50
_MAX_KNOWN = 2_000
"""This many examples with forms help to choose among the forms that are found for an answer."""
NO_FORM = "no form was found that gives its answer"


class Corpus:
    def __init__(
        self,
        kb: KnowledgeBase,
        examples: Sequence[Example],
        synthetic: Sequence[Example],
        config: TrainingConfig,
        seed: int,
        linker: Linker | None = None,
        progress: bool = False,
    ) -> None:
        """The held-out part comes from `examples` or, if they are too few, from `synthetic`.

        For an example that has an answer and no form, the likely forms are searched for.
        """
        for example in examples:
            _check(example, kb.language)
        self._linker, self._random = linker or Linker(kb), random.Random(seed)
        self._reach = Reach(kb, Limits(config.hops, config.backward)) if config.open_domain else None
        self._found = self._search(kb, [*examples, *synthetic], config, progress)
        self.without_form = sum(not self._found[id(example)] for example in examples if example.form is None)
        """How many examples have an answer that no form was found for."""
        forms = [example.form for example in (*examples, *synthetic) if example.form is not None]
        forms += [form for likely in self._found.values() for _, form in likely]
        self.system = _system(kb.language, forms, config.open_domain)
        self.skipped: dict[str, list[str]] = defaultdict(list)
        """For each reason, where the examples that cannot be learned came from."""

        given, held = hold_out_few(examples, config.held_out)
        self.holds_examples_out = len(held) >= _MIN_HELD_OUT
        if not self.holds_examples_out:
            given, (synthetic, held) = list(examples), hold_out_few(synthetic, config.held_out)
        self.given, self.held_out, self.synthetic = map(self._derivations, (given, held, synthetic))
        for reason, origins in self.skipped.items():
            where = "; ".join(origins[:3]) + ("; ..." if len(origins) > 3 else "")
            message = f"skipped {len(origins)} of {len(examples)} examples, each because {reason} ({where})"
            logging.getLogger("scanner").warning(message)
        if not (self.given or (self.synthetic and not examples)):
            raise DataError("there are no examples that the parser can learn from")

        sources = [] if config.open_domain else self.given
        swaps = self._recombined(swapped, sources, config.swapped)
        sources = sources + swaps[: len(sources)]
        nests = self._recombined(nested, sources, config.nested)
        aligned = sources + nests[: len(sources) // 2] if len(self.given) >= _MIN_ALIGNED else []
        grafts = self._recombined(grafted, aligned, config.grafted)
        self._pool = swaps + nests + grafts
        # Real examples count for more than synthesised ones: they are repeated to make a fifth of an epoch.
        self._repeats = min(max(len(self.synthetic) // (4 * len(self.given) or 1), 1), _MAX_REPEATS)

    @property
    def attested(self) -> list[Derivation]:
        """All but the recombined examples, whose wording may be wrong."""
        return [*self.given, *self.held_out, *self.synthetic]

    def epoch(self) -> list[Derivation]:
        drawn = self._random.sample(self._pool, len(self._pool) // _POOLED_EPOCHS)
        return [*self.given * self._repeats, *self.synthetic, *drawn]

    def _search(
        self, kb: KnowledgeBase, examples: Sequence[Example], config: TrainingConfig, progress: bool
    ) -> dict[int, Likely]:
        """The forms of each example that has only an answer, by the example's `id`."""
        found: dict[int, Likely] = {id(example): [] for example in examples if example.form is None}
        if not found:
            return found
        questions = {}
        known: list[Pair] = []
        for example in examples:
            with suppress(LimitError):
                if example.form is None:
                    questions[id(example)] = self._linked(example), example.answer or []
                elif len(known) < _MAX_KNOWN:
                    known.append(Pair(self._linker.link(example.question), [example.form]))
        finder = Finder(kb, self._linker, self._reach, config)
        likely = finder.likely_forms(list(questions.values()), known, progress)
        return found | dict(zip(questions, likely, strict=True))

    def _linked(self, example: Example) -> Utterance:
        """With no form to check against, a name that went unlinked would be learned as a filler."""
        if example.form is not None or self._reach:
            return self._linker.link(example.question)
        names = {word.lower() for word in re.findall(r"\w+", example.question)[1:] if word.istitle()}
        return self._linker.link(example.question, lambda word: word not in names)

    def _derivation(self, example: Example) -> Derivation | str:
        utterance = self._linked(example)
        scope = Scope(self.system, utterance, self._reach.paths(utterance)) if self._reach else None
        if example.form is not None:
            return derive(utterance, example.form, self.system, scope)
        tried = [
            (odds, derive(utterance, form, self.system, scope)) for odds, form in self._found[id(example)]
        ]
        derived = [(odds, derivation) for odds, derivation in tried if isinstance(derivation, Derivation)]
        if not derived:
            return tried[0][1] if tried else NO_FORM
        best, first = derived[0]
        return first._replace(rivals=tuple((odds - best, rival) for odds, rival in derived[1:]))

    def _derivations(self, examples: Iterable[Example]) -> list[Derivation]:
        found = []
        for example in examples:
            try:
                derivation = self._derivation(example)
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


def _check(example: Example, language: Language) -> None:
    if example.form is None:
        if example.answer is None:
            raise DataError(f"{example.origin}: an example needs a funql or an answer")
        return
    try:
        lower(example.form, language)
    except ScannerError as problem:
        raise DataError(f"{example.origin}: {problem}") from None


def _system(language: Language, forms: Sequence[Form], scoped: bool) -> TreeSystem:
    actions = (action for form in forms for action in oracle(form, language))
    used = dict.fromkeys(name_of(action.node, language) for action in actions if action.node is not None)
    names = sorted(used, key=lambda name: scoped and not is_general(name, language))
    return TreeSystem(language, inventory(language, names), scoped)
