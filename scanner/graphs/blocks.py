"""Files whose graphs span several lines."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

from scanner.errors import LimitError
from scanner.extras import require

MAX_CHARACTERS = 5_000_000
_NAMED_EDS = re.compile(r"\s*#\S+\s+\{\w*:")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')


def blocks(lines: Iterable[str], brackets: str = "") -> Iterator[tuple[int, list[str]]]:
    """Each graph's first line number and its lines, without their ends.

    A blank line ends a graph. If graphs are in `brackets`, the line that closes them all does instead.
    """
    block: list[str] = []
    first = size = depth = 0
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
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


def is_comment(line: str) -> bool:
    """`#10 {e2: ...` is none: it begins an EDS, with its id."""
    return line.lstrip().startswith("#") and not _NAMED_EDS.match(line)


def library(name: str) -> Any:
    """A module that the extra `graph` installs."""
    require("graph", name.partition(".")[0])
    return import_module(name)
