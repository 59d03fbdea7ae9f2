"""CSV and TSV, whatever the separator and the quotes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from scanner.errors import KBError
from scanner.files import read_text
from scanner.kb.readers.grid import SAMPLE, Grid
from scanner.kb.readers.sheet import Sheet
from scanner.kb.readers.spreadsheet import find_tables
from scanner.schema.tables import Mark, Table

MAX_CELL = 10_000_000
_SEPARATORS = ",\t;|"
_HEAD = 200_000
_FENCE = re.compile(r"\A```\w*$|^```\s*\Z", re.MULTILINE)
_DECIMALS: dict[str, dict[Mark, Mark]] = {",": {".": ".", ",": "."}, ";": {}}
"""Semicolons suggest decimal commas but do not prove them, so "1.234" needs other evidence there."""


def read_delimited(path: Path, name: str, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    if stated.get(name, Table()).ignore:
        return [Sheet.empty(name)]
    text = read_text(path, KBError)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    if text.startswith("```"):
        text = _FENCE.sub("", text)
    if declared := re.match(r'"?sep=(.)"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        head = text[:_HEAD]
        candidates = "\t" if ".tsv" in path.name.lower() and "\t" in head else _SEPARATORS
        separator = max(candidates, key=lambda candidate: _regularity(_requoted(head, candidate), candidate))
    origin = f"{path}, line"
    grid = Grid.of(origin, _rows(_requoted(text, separator), separator, origin))
    if not (sheets := find_tables(name, grid, stated, notes)):
        raise KBError(f"{path} is empty")
    return [replace(sheet, decimal=_DECIMALS.get(separator, {".": "."})) for sheet in sheets]


def _rows(text: str, separator: str, origin: str) -> Iterator[tuple[int, list[str]]]:
    if '" ' in text:
        text = _without_padding(text, separator)
    # Tab-separated files often leave quotes as they are: "Weird Al" Yankovic.
    plain = separator == "\t" and re.search(r'(?m)(?:^|\t)"[^"\t\n]*" ?[^"\t\n]', text)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
    reader = csv.reader(
        _lines(text), delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as problem:
        cause = (
            f"a cell has over {MAX_CELL:,} characters" if "limit" in str(problem) else "a quote is not closed"
        )
        raise KBError(f"{origin} {line}: {cause}, or text follows its closing quote") from None


def _lines(text: str) -> Iterator[str]:
    """A StringIO takes four bytes a character, so it gets a piece of the text at a time."""
    pieces = re.finditer(rf"(?s).{{1,{_HEAD}}}[^\n]*\n?", text)
    return chain.from_iterable(io.StringIO(piece[0]) for piece in pieces)


def _without_padding(text: str, separator: str) -> str:
    """Drops the spaces after a quoted cell, which the csv module refuses."""
    end = re.escape(separator)
    return re.sub(rf'(?m)(?:^|(?<={end})) *+("(?:[^"]++|"")*+") *+(?={end}|$)', r"\1", text)


def _regularity(head: str, separator: str) -> tuple[bool, float, int]:
    """How well a separator cuts the first rows into equal numbers of cells."""
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    widths = [len(cells) for cells in islice(reader, SAMPLE) if "".join(cells).strip()]
    if not widths:
        return False, 0, 0
    width, count = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))
    # A list of one column may have separators in a few of its values, but not in its header.
    return width > 1 or widths[0] > 1, round(count / len(widths), 2) * (width > 1), width


def _requoted(text: str, separator: str) -> str:
    """If cells are in single quotes, the text with them in double quotes."""
    end = rf" *(?:{re.escape(separator)}|$)"
    cell = re.compile(
        rf"(?m)(?:^|(?<={re.escape(separator)})) *+'((?:[^'\n]++|''(?!{end})|'(?!{end})){{0,99}}+)' *+"
    )
    lines = text[:_HEAD].splitlines()[:SAMPLE]
    single = sum(bool(cell.search(line)) for line in lines)
    double = sum(bool(re.search(rf'(?:^|{re.escape(separator)}) *"', line)) for line in lines)
    if single < max(len(lines) / 2, double + 1):
        return text
    return cell.sub(lambda match: '"' + re.sub(r"['\\]'", "'", match[1]).replace('"', '""') + '"', text)
