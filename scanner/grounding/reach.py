"""The relations within reach of a question's mentions: of thousands, the few that it can be about."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from scanner.funql.tree import Form
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.neighbours import Neighbours, Things

MAX_BRANCHINGS = 2_000
"""How many sets of things are looked into around one mention, nearest first."""


class Paths(NamedTuple):
    onward: dict[str | Form, list[str]]
    """For a constant or a step, the steps that lead somewhere from what it gives."""
    ends: set[str]
    """The steps that give more than mediators, and so may give an answer."""
    passes: set[str]
    """The steps that give mediators. Such a step and the next are one hop."""


class Limits(NamedTuple):
    hops: int
    backward: bool


class Reach:
    def __init__(self, kb: KnowledgeBase, limits: Limits) -> None:
        self.limits, self._neighbours = limits, Neighbours(kb, limits.backward)
        self._around = lru_cache(maxsize=1 << 12)(self._explore)

    def paths(self, utterance: Utterance) -> Paths:
        around = [self._around(referent.form) for word in utterance.words for referent in word.referents]
        if len(around) == 1:
            return around[0]
        merged = Paths({}, set(), set())
        for paths in around:
            for source, steps in paths.onward.items():
                known = merged.onward.get(source)
                merged.onward[source] = sorted({*known, *steps}) if known else steps
            merged.ends.update(paths.ends)
            merged.passes.update(paths.passes)
        return merged

    def _explore(self, constant: Form) -> Paths:
        onward: dict[str | Form, set[str]] = defaultdict(set)
        ends, passes = set(), set()
        pending: list[tuple[str | Form, Things, int, bool]] = [(constant, constant, self.limits.hops, False)]
        for source, things, hops, passing in pending:
            for step, reached, mediated, named in sorted(self._neighbours.branches(things), key=_step):
                if passing and not named:
                    continue
                onward[source].add(step)
                if named:
                    ends.add(step)
                if through := mediated and not passing:
                    passes.add(step)
                if reached is not None and (through or hops > 1) and len(pending) < MAX_BRANCHINGS:
                    pending.append((step, reached, hops - (not through), through))
        return Paths({source: sorted(steps) for source, steps in onward.items()}, ends, passes)


def _step(branch: tuple[str, Things | None, bool, bool]) -> str:
    return branch[0]
