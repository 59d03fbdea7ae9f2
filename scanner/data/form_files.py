"""Files with a question, a tab and a logical form on each line."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from scanner.data.examples import Example
from scanner.errors import DataError, ScannerError
from scanner.files import read_lines
from scanner.funql.tree import Form


def read_form_file(path: Path, read: Callable[[str], Form]) -> list[Example]:
    """Any further columns are ignored."""
    examples, read = [], cache(read)
    for number, line in enumerate(read_lines(path, DataError), start=1):
        if not line.strip():
            continue
        question, form, *_ = *line.split("\t"), ""
        try:
            examples.append(Example(question.strip(), read(form.strip()), origin=f"{path}, line {number}"))
        except ScannerError as problem:
            raise DataError(f"{path}, line {number}: {problem}") from None
    if not examples:
        raise DataError(f"{path} has no examples")
    return examples
