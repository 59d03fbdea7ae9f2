"""From questions with answers to the few forms that each most likely means."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from tqdm import tqdm

from scanner.config import TrainingConfig
from scanner.funql.tree import Form
from scanner.grounding.coverage import content_words
from scanner.grounding.linker import Linker
from scanner.grounding.reach import Reach
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.training.answers.agreement import Agreement, Pair
from scanner.training.answers.cache import SearchCache, digest
from scanner.training.answers.cues import Cues, Prices
from scanner.training.answers.denotations import Denotations, Target
from scanner.training.answers.moves import Moves
from scanner.training.answers.search import Search

Likely = list[tuple[float, Form]]
"""Forms with their log-odds against the first, which is the likeliest."""

_SEARCHES = 2
"""The first search is led by labels, and each later one by what those before it taught of the words."""
_MIN_ODDS = 0.1


class Finder:
    def __init__(
        self, kb: KnowledgeBase, linker: Linker, reach: Reach | None, config: TrainingConfig
    ) -> None:
        self._kb, self._linker, self._reach, self._config = kb, linker, reach, config
        self._denotations, self._moves = Denotations(kb), Moves(kb.language)
        self._cues, self._cache = Cues(kb.language), SearchCache(kb)

    def likely_forms(
        self, questions: Sequence[tuple[Utterance, Sequence[Any]]], known: Sequence[Pair], progress: bool
    ) -> list[Likely]:
        """`known` are questions whose forms are given: they show what the words mean."""
        found: list[list[Form]] = [[] for _ in questions]
        agreement = Agreement(known, self._cues, self._kb.language)
        # In an open domain one search tries every path.
        for _ in range(1 if self._reach else _SEARCHES):
            learned = {} if self._reach else agreement.translations()
            lessons = digest(
                {word: {s: round(p, 2) for s, p in row.items()} for word, row in learned.items()}
            )
            shown = tqdm(
                questions, "searching", unit="question", mininterval=5, delay=2, disable=not progress
            )
            for forms, (utterance, answer) in zip(found, shown, strict=True):
                settings = (self._config.search_steps, self._reach and self._reach.limits, lessons)
                search = partial(self._search, utterance, Target(answer), learned)
                forms[:] = dict.fromkeys([*forms, *self._cache.forms((utterance, answer, settings), search)])
            pairs = [Pair(utterance, forms) for (utterance, _), forms in zip(questions, found, strict=True)]
            agreement = Agreement([*(p for p in pairs if p.forms), *known], self._cues, self._kb.language)
        posteriors = iter(agreement.posteriors)
        return [self._likeliest(forms, next(posteriors).tolist()) if forms else [] for forms in found]

    def _search(
        self, utterance: Utterance, target: Target, learned: Mapping[str, Mapping[str, float]]
    ) -> list[Form]:
        if target.is_table or (self._reach and not target.items):
            return []
        self._denotations.tidy()
        prices = Prices(self._cues, content_words(utterance), learned)
        paths = self._reach.paths(utterance) if self._reach else None
        search = Search(self._denotations, self._moves, utterance, target, prices, paths, self._config.hops)
        return search.forms(self._config.search_steps, 0 if paths else self._conditions(utterance))

    def _conditions(self, utterance: Utterance) -> int:
        """A bit for each mention that a form must use: all but the name of a class's only member."""
        sole_member, classes = self._linker.names.sole_member, self._kb.schema.classes
        return sum(
            1 << at
            for at, word in enumerate(utterance.words)
            if word.referents
            and not any(sole_member(name) for r in word.referents for name in r.subjects if name in classes)
        )

    def _likeliest(self, forms: Sequence[Form], posterior: Sequence[float]) -> Likely:
        ranked = sorted(zip(posterior, forms, strict=True), key=lambda pair: -pair[0])
        best = ranked[0][0]
        kept = ranked[: self._config.forms_kept]
        return [(math.log(chance / best), form) for chance, form in kept if chance > _MIN_ODDS * best]
