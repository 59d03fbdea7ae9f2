"""Files whose graphs span several lines."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

from scanner.errors import DataError, LimitError
from scanner.extras import require
from scanner.graphs.graph import located

MAX_CHARACTERS = 5_000_000
_NAMED_EDS = re.compile(r"\s*#\S+\s+\{\w*:")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')


def blocks(lines: Iterable[str], brackets: str = "") -> Iterator[tuple[int, list[str]]]:
    """Each graph's first line number and its lines, without their ends.

    A blank line ends a graph. If graphs are in `brackets`, the line that closes them all does instead.
    """
    block: list[str] = []
    first = size = depth = 0
    for number, line in enumerate(lines, 1):
        line = line.rstrip(" \r\n")
        ended = not line.strip() and not brackets
        if line.strip() or (block and brackets):
            first, size = (first, size + len(line) + 1) if block else (number, len(line))
            if size > MAX_CHARACTERS:
                raise LimitError(f"line {first}: a graph may have at most {MAX_CHARACTERS:,} characters")
            block.append(line)
        if brackets and not is_comment(line):
            bare = _STRING.sub("", line)
            depth += bare.count(brackets[0]) - bare.count(brackets[1])
            ended = depth <= 0 and brackets[1] in bare
        if ended and block:
            yield first, block
            block, depth = [], 0
    if block:
        yield first, block


def records(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """JSON objects, in an array or one after another, each with its line number."""
    decoder, place, counted, line = json.JSONDecoder(), 0, 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, place)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        with located(f"line {line}"):
            try:
                record, place = decoder.raw_decode(text, gap.end())
                json.dumps(record, ensure_ascii=False, allow_nan=False).encode()  # Nor half a surrogate pair.
            except ValueError as problem:
                raise DataError(f"not JSON: {problem}") from None
            if not isinstance(record, dict):
                raise DataError("expected a JSON object")
        yield line, record


def begins_document(line: str) -> bool:
    """Whether a file's first line begins a JSON array or an indented object, and not JSON Lines."""
    return line.lstrip().startswith("[") or line.strip() == "{"


def is_comment(line: str) -> bool:
    """`#10 {e2: ...` is none: it begins an EDS, with its id."""
    return line.lstrip().startswith("#") and not _NAMED_EDS.match(line)


def library(name: str) -> Any:
    """A module that the extra `graph` installs."""
    require("graph", name.partition(".")[0])
    return import_module(name)
