"""EUSP's training of the grammar parser: a mini-batch perceptron over all its features."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from scanner.data.examples import Example, hold_out
from scanner.errors import DataError, ScannerError
from scanner.evaluation.metrics import same_answer
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.grammar.reranker import Reading

EPOCHS = 4
BATCH = 8
LEARNING_RATE = 0.3
_HELD_OUT, _ENOUGH = 0.2, 50
_CANDIDATES = 16
_LEAD = 0.3
"""A right reading must beat every wrong one by this much, or the weights are moved."""


def train_grammar(parser: GrammarParser, examples: Sequence[Example], seed: int = 0) -> GrammarParser:
    """Trains `parser` in place, and returns it. A reading is right if it gives an example's answer.

    Of the weights after each epoch and those at the start, it keeps the ones that get most examples right,
    provided that they do no worse than the starting ones on the examples that are held out.
    """
    parts = hold_out(examples, _HELD_OUT if len(examples) >= _ENOUGH else 0)
    items, checks = ([(example.question, _answer(parser, example)) for example in part] for part in parts)
    weights, shuffler = parser.weights, random.Random(seed)
    floor = _correct(parser, checks)
    best, most = dict(weights), _correct(parser, items) + floor
    for _ in range(EPOCHS if most < len(examples) else 0):
        shuffler.shuffle(items)
        for start in range(0, len(items), BATCH):
            batch = items[start : start + BATCH]
            total: Counter[str] = Counter()
            for question, answer in batch:
                total.update(_gradient(parser.readings(question, _CANDIDATES), answer))
            for name, value in total.items():
                weights[name] -= LEARNING_RATE * value / len(batch)
        checked = _correct(parser, checks)
        if checked >= floor and (correct := _correct(parser, items) + checked) > most:
            best, most = dict(weights), correct
    weights.clear()
    weights.update(best)
    return parser


def _answer(parser: GrammarParser, example: Example) -> Sequence[Any]:
    if example.form is None:
        return example.answer or []
    try:
        return parser.kb.query(example.form).answer
    except ScannerError as problem:
        raise DataError(f"{example.origin or example.question}: {problem}") from None


def _gradient(readings: Sequence[Reading], answer: Sequence[Any]) -> Mapping[str, int]:
    """F(R) - F(T), for the best wrong reading R and the best right one T."""
    right = next((reading for reading in readings if same_answer(reading.answer, answer)), None)
    wrong = next((reading for reading in readings if not same_answer(reading.answer, answer)), None)
    if right is None or wrong is None or right.score > wrong.score + _LEAD:
        return {}
    gradient = Counter(wrong.features)
    gradient.subtract(right.features)
    return gradient


def _correct(parser: GrammarParser, items: Sequence[tuple[str, Sequence[Any]]]) -> int:
    chosen = ((parser.believed(parser.readings(question)), answer) for question, answer in items)
    return sum(bool(readings) and same_answer(readings[0].answer, answer) for readings, answer in chosen)
