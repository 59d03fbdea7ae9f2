"""Ranks whole readings by global features, their answers among them, and says how sure it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from scanner.errors import FunQLError, ScannerError
from scanner.funql.tree import Form, call
from scanner.kb.denotation import QueryResult
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.output import completions, outputs
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features, Weights

EXECUTED = 6
"""How many readings are run on the knowledge base."""
_WRITTEN = 24
_MARGIN = 1.5
"""A reading that is further behind the best has too small a share to be worth writing or running."""
_BONUS = 0.3
_SETBACK = 0.6
"""About the most that a form's layout adds to its score, and that its answer takes away."""
_SHARPNESS = 4.0
"""Scores are multiplied by this to make probabilities."""
_CEILING = 0.98
"""Some questions are misread with no rival reading to show it."""
_ON_TRUST = frozenset(["skip_odd_verb", "vector_fair", "vector_far", "unstated_attribute", "join_fork"])
_TRUST = 0.85
"""What is left of the confidence after each guess that no rival reading can check."""
_TIES = 3


class Reading(Struct):
    form: Form
    state: State
    features: Features
    score: float
    result: QueryResult | None = None
    confidence: float = 0.0

    @property
    def answer(self) -> list[Any]:
        return self.result.answer if self.result else []


def rerank(
    lexicon: Lexicon, weights: Weights, states: Sequence[State], count: int = EXECUTED
) -> list[Reading]:
    """Readings with different forms, best first."""
    kb, found = lexicon.graph.kb, dict[Form, Reading]()
    best, margin = -math.inf, _MARGIN * (1 if count <= EXECUTED else 3)
    for state in states[: max(_WRITTEN, count)]:
        if state.score < best - margin:
            break
        for marks, features in completions(lexicon, state):
            if state.score + weights.score(features) + _BONUS < best - margin:
                continue
            for body, more in outputs(lexicon, state, marks):
                form, score = call("answer", body), state.score + weights.score(features + more)
                is_better = score >= best - margin and (form not in found or score > found[form].score)
                if is_better and kb.language.type_of(form):
                    found[form] = Reading(form, state, state.features + features + more, score)
                    best = max(best, score - _SETBACK)
    readings: list[Reading] = []
    for reading in sorted(found.values(), key=lambda reading: -reading.score)[:count]:
        if any(reading.score < other.score - margin for other in readings):
            break
        try:
            reading.result = kb.query(reading.form)
        except FunQLError:
            continue
        except ScannerError:  # A limit or an endpoint's fault is no reason to prefer another reading.
            readings.append(reading)
            continue
        features = _of_answer(reading.state, reading.answer)
        reading.features += features
        reading.score += weights.score(features)
        readings.append(reading)
    return sorted(readings, key=lambda reading: -reading.score)


def with_confidences(readings: Sequence[Reading], weights: Weights) -> list[Reading]:
    """One reading for each answer. Its confidence is that answer's share, with refusal as a rival."""
    if not readings:
        return []
    refusal = weights["refusal"] + weights["refusal_per_phrase"] * sum(
        sense is not None for _, sense in readings[0].state.used
    )
    top = max(readings[0].score, refusal)
    by_answer: dict[str, Reading] = {}
    for reading in readings:
        first = by_answer.setdefault(str(reading.answer if reading.result else reading.form), reading)
        share = math.exp(_SHARPNESS * (reading.score - top))
        first.confidence = share if first is reading else first.confidence + share / 4
    total = math.exp(_SHARPNESS * (refusal - top)) + sum(reading.confidence for reading in by_answer.values())
    for reading in by_answer.values():
        reading.confidence *= _CEILING * _TRUST ** sum(map(_ON_TRUST.__contains__, reading.features)) / total
    return sorted(by_answer.values(), key=lambda reading: -reading.confidence)


def _of_answer(state: State, answer: list[Any]) -> Features:
    if answer in ([], [0], [False]):
        return ("empty",) if answer != [False] else ("denied",)
    is_ranked = any(m.role == "rank" and m.aggregate for m in state.marks) and all(
        m.role != "each" for m in state.marks
    )
    return ("tied",) if is_ranked and len(answer) >= _TIES + state.limit else ()
