"""The questions of the own-kb collection, and its way of comparing answers.

Each folder under $SCANNER_DATA/own-kb has a knowledge base in kb/ and questions with their answers.
"""

import json
import math
import os
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from scanner.errors import DataError

DEVELOPMENT = ("world", "cars", "ck25")
MAX_ROWS = 200
"""Longer multi-column answers are cut off in the files, and so are not scored."""

Question = dict[str, Any]
Cell = str | float | bool


def folder(name: str) -> Path:
    path = Path(os.environ.get("SCANNER_DATA", "")) / "own-kb" / name
    if not path.is_dir():
        raise DataError(f"{path} is missing: set SCANNER_DATA to the folder that has own-kb")
    return path


def scorable(name: str, wide: bool = False) -> list[Question]:
    """The one-column questions on a knowledge base, or the multi-column ones, that count."""
    lines = (folder(name) / f"questions{'-wide' * wide}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if not row.get("suspect")]
    return [r for r in rows if not wide or (r["reason"] == "multi-column" and 1 <= r["n_rows"] <= MAX_ROWS)]


def is_right(answer: Sequence[Any], question: Question) -> bool:
    """Whether an `answer`, as `scanner ask --json` gives it, is the question's, with or without ties."""
    return any(
        same_answer(answer, question[key]) for key in ("answer", "answer_with_ties") if key in question
    )


def has_answer(answer: Sequence[Any], question: Question) -> bool:
    """Whether an `answer` is one of the question's, or would be without some of its columns."""
    rows = [item if isinstance(item, list) else [item] for item in answer]
    for given in (question["answer"], *question["others"]):
        wanted = {_plain(cell) for row in given for cell in row}
        kept = [
            column
            for column in zip(*rows, strict=True)
            if all(cell in wanted or any(_close(cell, w) for w in wanted) for cell in map(_plain, column))
        ]
        if same_answer(rows, given) or (
            kept and same_answer(list(map(list, zip(*kept, strict=True))), given)
        ):
            return True
    return False


def same_answer(ours: Sequence[Any], given: Sequence[Any]) -> bool:
    """An answer is a set of rows, and a row is the set of its cells that are not empty."""
    left, right = _rows(ours), _rows(given)
    return _covers(left, right) and _covers(right, left)


def _rows(answer: Iterable[Any]) -> set[frozenset[tuple[type, Cell]]]:
    rows = (map(_plain, item if isinstance(item, list) else [item]) for item in answer)
    return {frozenset((type(cell), cell) for cell in row if cell != "") for row in rows} - {frozenset()}


def _plain(cell: Any) -> Cell:
    """Text without case, spaces and punctuation. A number that is given as text is a number."""
    if cell is None or isinstance(cell, bool):
        return "" if cell is None else cell
    try:
        if math.isfinite(number := float(cell)):
            return number
    except ValueError:
        pass
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", str(cell)).casefold()))


def _covers(rows: set[frozenset[tuple[type, Cell]]], others: set[frozenset[tuple[type, Cell]]]) -> bool:
    return all(any(_within(row, other) and _within(other, row) for other in others) for row in rows - others)


def _within(row: frozenset[tuple[type, Cell]], other: frozenset[tuple[type, Cell]]) -> bool:
    return all(any(_close(cell, theirs) for _, theirs in other) for _, cell in row - other)


def _close(ours: Cell, theirs: Cell) -> bool:
    """Two integers must be equal; other numbers must agree to four significant digits."""
    if not (isinstance(ours, float) and isinstance(theirs, float)) or (
        ours.is_integer() and theirs.is_integer()
    ):
        return False
    return f"{ours:.3e}" == f"{theirs:.3e}" or math.isclose(ours, theirs, rel_tol=1e-9)
