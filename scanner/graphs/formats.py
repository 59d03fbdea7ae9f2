"""Graph files: which format a file has, and its graphs."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain, islice
from pathlib import Path

from scanner.errors import DataError, LimitError
from scanner.files import read_lines
from scanner.graphs.blocks import begins_document, is_comment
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
_LOOKAHEAD = 100
"""How many lines of a JSON document are read to tell what it holds."""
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
            head += (more := list(islice(lines, _LOOKAHEAD * begins_document(line))))
            format = _format_of_start("".join([line, *more]).strip())
    if format not in MODULES:
        raise DataError(f"unknown format {format!r}: choose from {', '.join(MODULES)}")
    yield from import_module(f"scanner.graphs.{MODULES[format]}").read(chain(head, lines))


def _format_of_start(text: str) -> str:
    if text.count("\t") > 1 and text[0].isdigit():
        return "conllu"
    if re.match(r'\[\s*[{\]]|\{\s*["}]', text):
        math = '"equation"' in text and '"nodes"' not in text
        return "pgn" if "}\t(" in text else "math" if math else "mrp"
    if re.match(r"[^\t]*\t[^\t]*\.[nvarx]\.[0-9]{2}\b", text):
        return "sbn"
    if re.match(r"#|\{\w*:", text):
        return "eds"
    if text.startswith("("):
        return "pgn" if re.match(r"\(-?[0-9]+\b", text) else "penman"
    raise DataError(f"{text[:20]!r} begins none of the known formats: {', '.join(MODULES)}")
