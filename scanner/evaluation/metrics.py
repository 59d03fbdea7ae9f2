"""When two answers are the same, and how close they are when not."""

import math
from collections.abc import Sequence
from typing import Any

from scanner.text.numbers import read_numeral

_RELATIVE_TOLERANCE = 1e-6


def same_answer(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Answers are sets of items or of rows. Case does not matter, nor does a number's rounding error."""
    ours, theirs = _rows(first), _rows(second)
    return _within(ours - theirs, theirs) and _within(theirs - ours, ours)


def answer_f1(found: Sequence[Any], gold: Sequence[Any]) -> float:
    """From 0 to 1. Its mean over questions is the metric of WebQuestions and GraphQuestions."""
    ours, theirs = _rows(found), _rows(gold)
    if not (ours and theirs):
        return float(ours == theirs)
    rounded = [row for row in theirs - ours if not all(isinstance(cell, str) for cell in row)]
    shared = len(ours & theirs) + sum(_within({row}, ours - theirs) for row in rounded)
    return 2 * min(shared, len(ours)) / (len(ours) + len(theirs))


def first_is_right(found: Sequence[Any], gold: Sequence[Any]) -> bool:
    """Hits@1: whether the first item of an answer is a gold one, or both answers are empty."""
    return _within(_rows(found[:1]), _rows(gold)) if found else not gold


def _rows(answer: Sequence[Any]) -> set[tuple[Any, ...]]:
    return {tuple(map(_cell, item if isinstance(item, list | tuple) else [item])) for item in answer}


def _cell(value: Any) -> str | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    text = "" if value is None else str(value).strip().casefold()
    number = read_numeral(text)
    return {"yes": "true", "no": "false"}.get(text, text) if number is None else number


def _within(rows: set[tuple[Any, ...]], others: set[tuple[Any, ...]]) -> bool:
    return all(
        any(len(row) == len(other) and all(map(_close, row, other)) for other in others) for row in rows
    )


def _close(first: str | float, second: str | float) -> bool:
    if isinstance(first, str) or isinstance(second, str) or (first % 1 == 0 and second % 1 == 0):
        return first == second
    return math.isclose(first, second, rel_tol=_RELATIVE_TOLERANCE)
