"""The rows of a file of labelled questions: JSON Lines, a JSON array, CSV or TSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from scanner.errors import DataError
from scanner.files import read_text
from scanner.graphs.blocks import begins_document, records
from scanner.graphs.graph import located

_DELIMITERS = ",\t;|"


def read_rows(path: Path, labels: Sequence[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The rows of a file that has `question` and some of `labels`, each with its line number."""
    text = read_text(path, DataError)
    is_json = text.lstrip().startswith(("{", "[")) or {".json", ".jsonl"} & set(map(str.lower, path.suffixes))
    return _json_rows(text, path) if is_json else _table_rows(text, path, labels)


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
