"""Examples files: JSON Lines, a JSON array, CSV or TSV with `question`, and `funql` or `answer`."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scanner.data.rows import read_rows
from scanner.errors import DataError, ScannerError
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, call
from scanner.grounding.ranked_linker import EntityLink
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.readers.dates import ISO, date_orders, parse_date
from scanner.text.numbers import write_date

A = TypeVar("A")
_FIELDS = ("question", "funql", "answer")
_ENOUGH_HELD_OUT = 500
_WHOLE_DAY = re.compile(r"^(?=.*(\d{4}|/))\w+\W+\w+\W+\w")
"""Not a year or a month, nor a code such as 10-11-12."""

Examples = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
"""A file of examples, or their rows."""


class Example(Struct, frozen=True):
    question: str
    form: Form | None = None
    answer: list[Any] | None = None
    origin: str = ""
    """Where it came from, for messages."""
    links: tuple[EntityLink, ...] | None = None
    """The entities of the question, if its data set gives them."""
    ids: tuple[str, ...] = ()
    """The identifiers of the answer's entities, if its data set scores by those."""

    def answer_on(self, kb: KnowledgeBase) -> list[Any]:
        """Its answer, or else its form's."""
        try:
            return kb.query(self.form).answer if self.form and self.answer is None else self.answer or []
        except ScannerError as problem:
            raise DataError(f"{self.origin}: {problem}") from None


class Parts(NamedTuple):
    """A data set's examples. `dev` is empty if it has no such part of its own."""

    train: list[Example]
    test: list[Example]
    dev: list[Example]


def hold_out(
    examples: Sequence[A], share: float, text: Callable[[A], str] = attrgetter("question")
) -> tuple[list[A], list[A]]:
    """The examples to train on and a fixed `share` to check with, whatever their order and the seed."""
    ranked = sorted(examples, key=lambda example: zlib.crc32(text(example).encode(errors="replace")))
    count = int(len(ranked) * share)
    return ranked[count:], ranked[:count]


def hold_out_few(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """As `hold_out`, but no more than are needed to choose weights."""
    return hold_out(examples, min(share, _ENOUGH_HELD_OUT / max(len(examples), 1)))


def links_of(examples: Sequence[Example]) -> dict[str, tuple[EntityLink, ...]]:
    """The links of the questions that come with theirs."""
    return {example.question: example.links for example in examples if example.links is not None}


def with_answer(form: Form) -> Form:
    """A form under `answer`, as parsers build it."""
    return form if isinstance(form, Call) and form.name == "answer" else call("answer", form)


def examples_of(examples: Examples) -> list[Example]:
    if isinstance(examples, str | os.PathLike):
        return read_examples(Path(examples))
    return _with_iso_dates([example_of(row, f"example {number}") for number, row in enumerate(examples, 1)])


def read_examples(path: Path) -> list[Example]:
    examples = [example_of(row, f"{path}, line {line}") for line, row in read_rows(path, _FIELDS[1:])]
    if not examples:
        raise DataError(f"{path} has no examples")
    return _with_iso_dates(examples)


def example_of(row: Mapping[str, Any], origin: str) -> Example:
    fields = {str(name).strip().lower(): value for name, value in row.items()}
    question, funql, answer = (fields.get(name) for name in _FIELDS)
    if not (isinstance(question, str) and question.strip()):
        raise DataError(f"{origin}: there is no question")
    if not funql and answer is None:
        raise DataError(f"{origin}: an example needs a funql or an answer")
    try:
        form = with_answer(parse(str(funql))) if funql else None
    except ScannerError as problem:
        raise DataError(f"{origin}: {problem}") from None
    return Example(
        question.strip(), form, answer if answer is None or isinstance(answer, list) else [answer], origin
    )


def _with_iso_dates(examples: list[Example]) -> list[Example]:
    """A spreadsheet respells the answers that are dates. Together they show whether the day comes first."""
    origins = {cell: e.origin for e in examples for cell in e.answer or () if _is_respelled_date(cell)}
    readings = [{text: parse_date(text, order) for text in origins} for order in date_orders(list(origins))]
    for text, origin in origins.items():
        if len({reading[text] for reading in readings}) != 1:
            raise DataError(f"{origin}: cannot tell the day from the month in {text}: write it as YYYY-MM-DD")

    def in_iso(cell: Any) -> Any:
        return write_date(readings[0][cell] or 0) if isinstance(cell, str) and cell in origins else cell

    return [replace(e, answer=e.answer and list(map(in_iso, e.answer))) for e in examples]


def _is_respelled_date(cell: Any) -> bool:
    if not isinstance(cell, str) or ISO.fullmatch(cell):
        return False
    return bool(_WHOLE_DAY.search(cell) and date_orders([cell]))
