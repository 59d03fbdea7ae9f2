"""When two answers are the same."""

import math
from collections.abc import Sequence
from typing import Any

from scanner.text.numbers import read_numeral

_RELATIVE_TOLERANCE = 1e-6


def same_answer(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Answers are sets of items or of rows. Case does not matter, nor does a number's rounding error."""
    ours, theirs = _rows(first), _rows(second)
    return _within(ours - theirs, theirs) and _within(theirs - ours, ours)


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
