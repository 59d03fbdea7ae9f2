"""Lines of subject, relation and object, parted by tabs, bars, commas or semicolons."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from scanner.errors import KBError
from scanner.files import read_text
from scanner.kb.rdf.graph import IRI, STRING, Term
from scanner.kb.rdf.literals import read_literals
from scanner.kb.rdf.ontology import TYPE
from scanner.schema.rdf import BASE, RDFS
from scanner.text.english import words_of

_HEADINGS = (
    {"s", "subj", "subject", "head", "source"},
    {"p", "pred", "predicate", "rel", "relation", "property"},
    {"o", "obj", "object", "tail", "target"},
)
_STANDARD = dict.fromkeys(("type", "rdf type", "a", "is a", "isa", "instance of"), TYPE)
_STANDARD |= dict.fromkeys(("label", "rdfs label"), f"{RDFS}label")
_STANDARD |= dict.fromkeys(("subclass of", "sub class of", "rdfs sub class of"), f"{RDFS}subClassOf")
_TEXTUAL = re.compile(r"\b(label|name|title|alias|description|comment)$")
_SAMPLE_CHARACTERS = 1 << 18
_MAX_PREAMBLE = 10

Line = tuple[int, list[str]]
"""A line's number and its fields."""


def is_triples(path: Path) -> bool:
    """Whether the file is triples, and not a table that happens to have three columns."""
    try:
        text = read_text(path, KBError, _SAMPLE_CHARACTERS)
        sample = text if len(text) < _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS].rpartition("\n")[0]
        every = _lines(sample, path)
        lines, has_header = _body(every, path, [])
    except KBError:
        return False
    if has_header:
        return True
    if any(len(row) == 3 and not row[0] and all(row[1:]) for _, row in every[:1]):
        return False  # a header with no name for the first column, as pandas and R write it
    rows = [row for _, row in lines]
    whole = [row for row in rows if len(row) == 3]
    if len(whole) < max(2, 0.6 * len(rows)):
        return False
    subjects, relations, objects = (Counter(column) for column in zip(*whole, strict=True))
    first = whole[0]
    no_header = (
        (subjects + objects)[first[0]] > 1 or relations[first[1]] > 1 or (subjects + objects)[first[2]] > 1
    )
    connected = len(subjects) < len(whole) or not subjects.keys().isdisjoint(objects)
    worded = all(re.search(r"[^\W\d]", relation) for relation in relations)
    # A .txt file is never a table, so there its first line needs no proof.
    return (no_header or ".txt" in path.suffixes) and connected and worded and len(relations) < len(whole)


def read_triples(path: Path, notes: list[str]) -> Iterator[tuple[Term, Term, Term]]:
    """An object is an entity, unless its relation holds names, numbers, dates or truth values."""
    relations = defaultdict(list)
    for line, row in _body(_lines(read_text(path, KBError), path), path, notes)[0]:
        if len(row) != 3 or not (row[0] and row[1]):
            raise KBError(f"{path}, line {line}: expected a subject, a relation and an object")
        if row[2]:
            relations[row[1]].append((row[0], row[2]))
    subjects = {subject for pairs in relations.values() for subject, _ in pairs}
    for relation, pairs in relations.items():
        words = words_of(relation)
        iri = _STANDARD.get(words) or f"{BASE}property:{quote(relation, safe='')}"
        predicate, objects = Term(iri, IRI), list(dict.fromkeys(value for _, value in pairs))
        if iri in (TYPE, f"{RDFS}subClassOf"):
            for subject, value in pairs:
                yield Term(subject, IRI) if iri == TYPE else _class(subject), predicate, _class(value)
            continue
        described = 2 * sum(map(subjects.__contains__, objects)) > len(objects)
        holds_values = _TEXTUAL.search(words) or read_literals(objects, {STRING}, None, None).kind != "text"
        tag = STRING if holds_values and (not described or iri == f"{RDFS}label") else IRI
        yield from ((Term(subject, IRI), predicate, Term(value, tag)) for subject, value in pairs)


def heading_order(header: Sequence[str]) -> list[int] | None:
    """Where a header has the subject, the relation and the object, if it has each once."""
    found = [[at for at, cell in enumerate(header) if cell.lower() in names] for names in _HEADINGS]
    return [places[0] for places in found] if all(len(places) == 1 for places in found) else None


def _class(name: str) -> Term:
    return Term(f"{BASE}class:{quote(name, safe='')}", IRI)


def _body(lines: list[Line], path: Path, notes: list[str]) -> tuple[list[Line], bool]:
    """The lines below any title and header, with their fields in order; and if there is a header."""
    start, order = None, None
    relations = {row[1] for _, row in lines[:1000] if len(row) == 3 and all(row)}
    for place, (_, row) in enumerate(lines[:_MAX_PREAMBLE]):
        if len(row) == 3 and (found := heading_order(row)):
            start, order = place, found
            break
        # A title is skipped, but a first triple that lacks a part must not pass for one.
        if start is None and ((len(row) == 3 and all(row)) or not relations.isdisjoint(row[1:2])):
            start = place
    if start:
        notes.append(f"{path}: skipped what stands above line {lines[start][0]}, where the triples start")
    if order is None or start is None:
        return lines[start:], False
    body = [(line, [row[at] for at in order] if len(row) == 3 else row) for line, row in lines[start + 1 :]]
    return body, True


def _lines(text: str, path: Path) -> list[Line]:
    """Between tabs or bars, quotes that do not pair up as CSV's do are just text."""
    text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    head = text[: 1 << 14].split("\n")
    delimiter = max("\t|;,", key=lambda mark: sum(line.count(mark) in (2, 3) for line in head))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        lines = [(reader.line_num, row) for row in reader]
        if any("\n" in cell and cell.count(delimiter) > 1 for _, row in lines for cell in row):
            raise csv.Error("a quote is not closed")
    except csv.Error as problem:
        if delimiter in ",;":
            raise KBError(f"{path}, line {reader.line_num}: {problem}") from None
        lines = [(number, line.split(delimiter)) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, [cell.strip() for cell in row]) for number, row in lines]
    if all(row[3:] == ["."] for _, row in lines if any(row)):  # as N-Triples ends its lines
        lines = [(number, row[:3]) for number, row in lines]
    used = {at for _, row in lines[1:] or lines for at, cell in enumerate(row) if cell}
    # A title or header may reach into columns that are otherwise empty. A triple may not.
    first = [cell for _, row in lines[:1] for at, cell in enumerate(row) if at in used and cell]
    is_triple = len(first) == 3 and not heading_order(first)
    return [
        (number, [cell for at, cell in enumerate(row) if at in used or (cell and is_triple)])
        for number, row in lines
        if any(row) and not row[0].startswith("```")
    ]
