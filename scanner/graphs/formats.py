"""Graph files: which format a file has, and its graphs."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import Path

from scanner.errors import DataError, LimitError
from scanner.files import read_lines
from scanner.graphs.blocks import is_comment
from scanner.graphs.eds import read_profile
from scanner.graphs.graph import Graph

MODULES = {
    "mrp": "mrp",
    "conllu": "conllu",
    "penman": "penman",
    "pgn": "pgn_text",
    "eds": "eds",
    "sbn": "sbn",
    "math": "arithmetic",
}
_SUFFIXES = {"amr": "penman", "conll": "conllu"} | {name: name for name in MODULES}


class _Unreadable(DataError):
    """An error that already names the file."""


def format_of(path: Path) -> str | None:
    """The format that a file's name says it has."""
    return _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix[1:])


def read_file(path: Path, format: str | None = None) -> Iterator[Graph]:
    """The graphs of a file, or of a folder that is an [incr tsdb()] profile."""
    try:
        if path.is_dir():
            yield from read_profile(path)
        else:
            yield from read(read_lines(path, _Unreadable), format or format_of(path))
    except _Unreadable:
        raise
    except (DataError, LimitError) as problem:
        raise type(problem)(f"{path}: {problem}") from None


def read(lines: Iterable[str], format: str | None = None) -> Iterator[Graph]:
    """Without a `format`, the first line that is no comment says which it is."""
    lines, head = iter(lines), []
    while format is None:
        if (line := next(lines, None)) is None:
            return
        head.append(line)
        if line.strip() and not is_comment(line):
            format = _format_of_line(line.strip())
    if format not in MODULES:
        raise DataError(f"unknown format {format!r}: choose from {', '.join(MODULES)}")
    yield from import_module(f"scanner.graphs.{MODULES[format]}").read(chain(head, lines))


def _format_of_line(line: str) -> str:
    if line.count("\t") > 1 and line[0].isdigit():
        return "conllu"
    if re.search(r"\t[^\t]*\.[nvarx]\.[0-9]{2}\b", line[:1000]) and not line.startswith("{"):
        return "sbn"
    if re.match(r"#|\{\w*:", line):
        return "eds"
    if line.startswith("("):
        return "pgn" if re.match(r"\(-?[0-9]+\b", line) else "penman"
    if line in ("{", "[") or ('"equation"' in line and '"nodes"' not in line and "}\t(" not in line):
        return "math"
    if line.startswith(('{"', '{ "')):
        return "pgn" if "}\t(" in line else "mrp"
    raise DataError(f"cannot tell its format: end its name in one of .{', .'.join(MODULES)}")
