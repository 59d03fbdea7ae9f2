"""Files with a word and its tag on each line, as CoNLL has them or as a spreadsheet saves them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scanner.errors import DataError
from scanner.slots.spans import TAG

_WORD_COLUMN = re.compile(r"(word|token|text|form)s?")
_TAG_COLUMN = re.compile(r"(\w+[ _-])?(tag|label|slot|bio|iob|ner)s?")
_SENTENCE_COLUMN = re.compile(r"sent(ence)?(\W.*|_.*|id)?")
_DELIMITERS = (",", ";", "", "\t")
_MAX_TITLE = 10

Table = list[tuple[int, list[str]]]
"""Each line's number and cells."""


class Row(NamedTuple):
    """With neither a word nor a tag, it ends a sentence."""

    line: int
    word: str = ""
    tag: str = ""
    sentence: str = ""
    """What a column calls its sentence, if any does."""


def read_columns(lines: Sequence[str], path: Path) -> Iterator[list[Row]]:
    """Each sentence's rows. A sentence ends at a blank line, or where a column gives the next one."""
    sentence: list[Row] = []
    for row in [*(_under_header(lines) or _by_position(lines)), Row(0)]:
        if (row.word or row.tag) and not (row.word and TAG.fullmatch(row.tag)):
            raise DataError(
                f"{path}, line {row.line}: expected a word and a tag such as O, B-City or I-City,"
                f" but found {lines[row.line - 1].strip()[:60]!r}"
            )
        if sentence and not (row.word and row.sentence in ("", sentence[0].sentence)):
            yield sentence
            sentence = []
        sentence += [row] if row.word else []


def _under_header(lines: Sequence[str]) -> list[Row]:
    """No rows, unless one of the first lines names a column of words and one of tags."""
    for above, line in enumerate(lines[:_MAX_TITLE]):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            words, tags, sentences = (
                [at for at, name in enumerate(cells) if pattern.fullmatch(name.lower())]
                for pattern in (_WORD_COLUMN, _TAG_COLUMN, _SENTENCE_COLUMN)
            )
            if any(map(TAG.fullmatch, cells)):
                return []
            if words and tags:
                padding, columns = [""] * len(cells), (words[0], tags[-1], *sentences[:1])
                return [
                    Row(number, *([*row, *padding][at] for at in columns))
                    for number, row in _table(lines, delimiter)
                    if number > above and lines[number - 1].strip() != line.strip()
                ]
    return []


def _by_position(lines: Sequence[str]) -> list[Row]:
    """The words are the first column that is neither the tags nor a numbering, of words or of sentences."""
    table, tag = _tagged_table(lines)
    filled, word = [cells for _, cells in table if cells], 1 if tag == 0 else 0
    numbered = all(len(cells) > 2 and cells[word].isdecimal() for cells in filled)
    of_sentences = numbered and any(a and b and a[word] == b[word] for (_, a), (_, b) in pairwise(table))
    rows, last = [], -1
    for line, cells in table:
        if not _has_tag(cells, tag):
            rows.append(Row(line, "".join(cells)))
            continue
        if numbered:
            number = int(cells[word][-9:])
            rows += [Row(line)] * (number != last if of_sentences else number <= last)
            last = number
        rows.append(Row(line, cells[word + numbered], cells[tag]))
    return rows


def _tagged_table(lines: Sequence[str]) -> tuple[Table, int]:
    """The cells that are filled, and the column of the tags: by the first reading that most lines fit."""
    typed = [line for line in lines if line.strip() and not line.startswith("#")]
    for delimiter in [d for d in _DELIMITERS if 2 * sum(d in line for line in typed) >= len(typed)]:
        table = [(line, list(filter(None, cells))) for line, cells in _table(lines, delimiter)]
        filled = [cells for _, cells in table if cells]
        for column in (-1, 0, 1, 2):
            if 2 * sum(_has_tag(cells, column) for cells in filled) > len(filled):
                return table, column
    return _table(lines, ""), -1


def _table(lines: Sequence[str], delimiter: str) -> Table:
    split = ((number, line, _cells(line, delimiter)) for number, line in enumerate(lines, start=1))
    return [(number, cells) for number, line, cells in split if not _is_comment(line, cells)]


def _cells(line: str, delimiter: str) -> list[str]:
    """As a spreadsheet saves them; with no delimiter, as CoNLL files have them, where a quote is a word."""
    if "-DOCSTART-" in line or not line.strip():
        return []
    if not delimiter:
        return [cell.strip() for cell in line.split("\t" if "\t" in line.strip() else None)]
    cells = csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(cells)]


def _is_comment(line: str, cells: Sequence[str]) -> bool:
    return line.startswith("#") and (" = " in line or not any(map(TAG.fullmatch, cells)))


def _has_tag(cells: Sequence[str], column: int) -> bool:
    return len(cells) > max(column, 1) and bool(TAG.fullmatch(cells[column]))
