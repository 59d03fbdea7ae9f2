"""When two answers are the same, and how close they are when not."""

import math
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from scanner.text.numbers import read_numeral

_RELATIVE_TOLERANCE = 1e-6
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_TRUTH = {"yes": "true", "no": "false"}

Row = tuple[str | float, ...]


def same_answer(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Answers are sets of items or of rows. Case does not matter, nor does a number's rounding error."""
    ours, theirs = _rows(first), _rows(second)
    return ours == theirs or (all(_found(ours - theirs, theirs)) and all(_found(theirs - ours, ours)))


def answer_f1(found: Sequence[Any], gold: Sequence[Any]) -> float:
    """From 0 to 1. Its mean over questions is the metric of WebQuestions and GraphQuestions."""
    ours, theirs = _rows(found), _rows(gold)
    if not (ours and theirs):
        return float(ours == theirs)
    shared = len(ours & theirs) + sum(_found(theirs - ours, ours - theirs))
    return 2 * min(shared, len(ours)) / (len(ours) + len(theirs))


def first_is_right(found: Sequence[Any], gold: Sequence[Any]) -> bool:
    """Hits@1: whether the first item of an answer is a gold one, or both answers are empty."""
    return all(_found(_rows(found[:1]), _rows(gold))) if found else not gold


def comparable(cell: Any) -> str | float:
    """What the ways of typing one cell of an answer have in common."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return cell
    return _comparable_text("" if cell is None else str(cell))


@lru_cache(maxsize=1 << 16)
def _comparable_text(text: str) -> str | float:
    text = " ".join(unicodedata.normalize("NFC", text).casefold().translate(_STRAIGHT).split())
    number = read_numeral(text)
    return _TRUTH.get(text, text) if number is None else number


def _rows(answer: Sequence[Any]) -> set[Row]:
    return {tuple(map(comparable, item if isinstance(item, list | tuple) else [item])) for item in answer}


def _found(rows: Iterable[Row], others: Iterable[Row]) -> Iterator[bool]:
    """For each row, whether one of the others is close. Only those of its texts and its size are tried."""
    alike: dict[tuple[str | None, ...], list[Row]] = defaultdict(list)
    for other in sorted(others, key=_size):
        alike[_texts(other)].append(other)
    for row in rows:
        near, size = alike[_texts(row)], _size(row)
        start = bisect_left(near, size * (1 - 2 * _RELATIVE_TOLERANCE), key=_size)
        end = bisect_right(near, size * (1 + 2 * _RELATIVE_TOLERANCE), key=_size)
        yield any(all(map(_close, row, other)) for other in near[start:end])


def _texts(row: Row) -> tuple[str | None, ...]:
    return tuple(cell if isinstance(cell, str) else None for cell in row)


def _size(row: Row) -> float:
    return sum(abs(cell) for cell in row if not isinstance(cell, str))


def _close(first: str | float, second: str | float) -> bool:
    if isinstance(first, str) or isinstance(second, str) or (first % 1 == 0 and second % 1 == 0):
        return first == second
    return math.isclose(first, second, rel_tol=_RELATIVE_TOLERANCE)
