"""Examples files: JSON Lines, a JSON array, CSV or TSV with `question`, and `funql` or `answer`."""

import csv
import io
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from scanner.errors import DataError, ScannerError
from scanner.files import read_text
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, call
from scanner.graphs.blocks import begins_document, records
from scanner.graphs.graph import located
from scanner.grounding.ranked_linker import EntityLink
from scanner.kb.knowledge_base import KnowledgeBase

A = TypeVar("A")
_FIELDS = ("question", "funql", "answer")
_ENOUGH_HELD_OUT = 500
_DELIMITERS = ",\t;|"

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


def read_rows(path: Path, labels: Sequence[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The rows of a file that has `question` and some of `labels`, each with its line number."""
    text = read_text(path, DataError)
    return _json_rows(text, path) if text.lstrip().startswith(("{", "[")) else _table_rows(text, path, labels)


def read_examples(path: Path) -> list[Example]:
    examples = [example_of(row, f"{path}, line {line}") for line, row in read_rows(path, _FIELDS[1:])]
    if not examples:
        raise DataError(f"{path} has no examples")
    return examples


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


def _json_rows(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """JSON Lines, or else an array or indented objects."""
    if begins_document(text.lstrip().partition("\n")[0]):
        with located(str(path)):
            yield from records(text)
        return
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise DataError(f"{path}, line {number}: expected one JSON object on each line")
            yield number, row


def _table_rows(text: str, path: Path, labels: Sequence[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The header is the first line that has a cell `question`, and the delimiter is the one in it."""
    header = re.search(rf"(?im)^(?:.*[{_DELIMITERS}])?[ \"']*question[ \"']*(?:[{_DELIMITERS}].*)?$", text)
    if header is None:
        raise DataError(f"{path} has no header with the columns question, and {' or '.join(labels)}")
    above = text.count("\n", 0, header.start())
    delimiter = max(_DELIMITERS, key=header[0].count)
    reader = csv.reader(
        io.StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        names = [name.strip(" '").lower() for name in next(reader)]
        if repeated := [name for name in ("question", *labels) if names.count(name) > 1]:
            raise DataError(f"{path} has two columns called {repeated[0]}")
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]):
                raise csv.Error(
                    f"more cells than columns; put quotes round a cell that has {delimiter!r} in it"
                )
            if any(cells) and [cell.lower() for cell in cells] != names:
                fields: dict[str, Any] = {
                    name: cell for name, cell in zip(names, cells, strict=False) if cell
                }
                if fields.get("answer", "").startswith("["):
                    fields["answer"] = json.loads(fields["answer"])
                yield above + reader.line_num, fields
    except (csv.Error, ValueError, RecursionError) as problem:
        raise DataError(f"{path}, line {above + reader.line_num}: {problem}") from None


def examples_of(examples: Examples) -> list[Example]:
    if isinstance(examples, str | os.PathLike):
        return read_examples(Path(examples))
    return [example_of(row, f"example {number}") for number, row in enumerate(examples, start=1)]
