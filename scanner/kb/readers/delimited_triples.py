"""Lines of subject, relation and object, parted by tabs, bars, commas or semicolons."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from scanner.errors import KBError
from scanner.files import read_text
from scanner.kb.rdf.graph import IRI, STRING, Term
from scanner.kb.rdf.literals import read_literals
from scanner.kb.rdf.ontology import TYPE
from scanner.schema.rdf import BASE, RDFS
from scanner.text.english import words_of

_HEADER = re.compile(
    "(s|subj|subject|head|source) (p|pred|predicate|rel|relation|property) (o|obj|object|tail|target)"
)
_STANDARD = dict.fromkeys(("type", "rdf type", "a", "is a", "isa", "instance of"), TYPE)
_STANDARD |= dict.fromkeys(("label", "rdfs label"), f"{RDFS}label")
_STANDARD |= dict.fromkeys(("subclass of", "sub class of", "rdfs sub class of"), f"{RDFS}subClassOf")
_TEXTUAL = re.compile(r"\b(label|name|title|alias|description|comment)$")
_SAMPLE = 5000


def is_triples(path: Path) -> bool:
    """Whether the file is triples, and not a table that happens to have three columns."""
    try:
        rows = [row for _, row in islice(_rows(path), _SAMPLE)]
    except KBError:
        return False
    if rows and _is_header(rows[0]):
        return True
    whole = [row for row in rows if len(row) == 3]
    if len(whole) < max(2, 0.9 * len(rows)) or len(rows[0]) != 3:
        return False
    subjects, relations, objects = (Counter(column) for column in zip(*whole, strict=True))
    first = whole[0]
    no_header = (
        (subjects + objects)[first[0]] > 1 or relations[first[1]] > 1 or (subjects + objects)[first[2]] > 1
    )
    connected = len(subjects) < len(whole) or not subjects.keys().isdisjoint(objects)
    worded = all(re.search(r"[^\W\d]", relation) for relation in relations)
    return no_header and connected and worded and len(relations) < len(whole)


def read_triples(path: Path) -> Iterator[tuple[Term, Term, Term]]:
    """An object is an entity, unless its relation holds names, numbers, dates or truth values."""
    relations = defaultdict(list)
    for number, (line, row) in enumerate(_rows(path)):
        if len(row) != 3 or not (row[0] and row[1]):
            raise KBError(f"{path}, line {line}: expected a subject, a relation and an object")
        if row[2] and not (number == 0 and _is_header(row)):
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


def _class(name: str) -> Term:
    return Term(f"{BASE}class:{quote(name, safe='')}", IRI)


def _is_header(row: list[str]) -> bool:
    return len(row) == 3 and bool(_HEADER.fullmatch(" ".join(row).lower()))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Only where commas or semicolons part the fields are quotes more than text."""
    text = read_text(path, KBError)
    head = text[: 1 << 14].split("\n")
    delimiter = max("\t|;,", key=lambda mark: sum(line.strip().count(mark) == 2 for line in head))
    quoted = delimiter in ",;" or text.startswith('"')
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells if any(cells[3:]) else cells[:3]
    except csv.Error as problem:
        raise KBError(f"{path}, line {reader.line_num}: {problem}") from None
