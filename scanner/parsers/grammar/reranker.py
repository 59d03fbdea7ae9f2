"""Ranks whole readings by global features, their answers among them, and says how sure it is."""

from __future__ import annotations

import math
from collections.abc import Sequence

from msgspec import Struct

from scanner.errors import ScannerError
from scanner.funql.tree import Form, call
from scanner.kb.denotation import QueryResult
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.output import outputs
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features, Weights

EXECUTED = 6
"""How many readings are run on the knowledge base."""
_WRITTEN = 24
_MARGIN = 3.0
_SHARPNESS = 2.5
"""Scores are multiplied by this to make probabilities."""
_TIES = 3


class Reading(Struct):
    form: Form
    state: State
    features: Features
    score: float
    result: QueryResult | None = None
    confidence: float = 0.0


def rerank(
    lexicon: Lexicon,
    weights: Weights,
    states: Sequence[State],
    count: int = EXECUTED,
    margin: float = _MARGIN,
) -> list[Reading]:
    """Readings with different forms, best first."""
    kb, found = lexicon.graph.kb, dict[Form, Reading]()
    best = -math.inf
    for state in states[:_WRITTEN]:
        if state.score < best - margin:
            break
        for body, features in outputs(lexicon, state):
            form, score = call("answer", body), state.score + weights.score(features)
            if (form not in found or score > found[form].score) and kb.language.type_of(form):
                found[form] = Reading(form, state, state.features + features, score)
                best = max(best, score)
    readings = []
    for reading in sorted(found.values(), key=lambda reading: -reading.score)[:count]:
        if reading.score < best - margin:
            break
        try:
            reading.result = kb.query(reading.form)
        except ScannerError:
            continue
        features = _of_answer(reading.state, reading.result)
        reading.features += features
        reading.score += weights.score(features)
        readings.append(reading)
    return sorted(readings, key=lambda reading: -reading.score)


def with_confidences(readings: Sequence[Reading], weights: Weights) -> list[Reading]:
    """One reading for each answer. Its confidence is that answer's share, with refusal as a rival."""
    if not readings:
        return []
    refusal = weights["refusal"] + weights["refusal_per_phrase"] * len(readings[0].state.used)
    top = max(readings[0].score, refusal)
    by_answer: dict[str, Reading] = {}
    for reading in readings:
        first = by_answer.setdefault(str(reading.result and reading.result.answer), reading)
        share = math.exp(_SHARPNESS * (reading.score - top))
        first.confidence = share if first is reading else first.confidence + share / 4
    total = math.exp(_SHARPNESS * (refusal - top)) + sum(reading.confidence for reading in by_answer.values())
    for reading in by_answer.values():
        reading.confidence /= total
    return sorted(by_answer.values(), key=lambda reading: -reading.confidence)


def _of_answer(state: State, result: QueryResult) -> Features:
    if result.answer in ([], [0], [False]):
        return ("empty",) if result.answer != [False] else ("denied",)
    is_ranked = any(m.role == "rank" and m.aggregate for m in state.marks) and all(
        m.role != "each" for m in state.marks
    )
    return ("tied",) if is_ranked and len(result.answer) >= _TIES + state.limit else ()
