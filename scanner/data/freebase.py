"""Reads the data sets that ask about Freebase: WebQuestions, Spades and GraphQuestions."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from scanner.data.examples import Example, Parts
from scanner.data.knowledge_bases import open_kb
from scanner.errors import DataError, KBError
from scanner.files import read_lines, read_text
from scanner.grounding.ranked_linker import EntityLink
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.domain import Domain
from scanner.schema.schema import Property

NAMESPACE = "http://rdf.freebase.com/ns/"
SLICES = {"webquestions": ("slice", "placeholders"), "spades": ("independent",), "graphquestions": ()}
"""The parts of Freebase that a data set uses if $SCANNER_DATA has them."""
SLICE_WARNING = (
    "a slice of Freebase is partial, and WebQuestions' is built partly from gold answers: "
    "a score on one is not comparable with published scores"
)
_DESCRIPTION = re.compile(r'\(description ("?)(.*?)\1\)(?= \(description |\)$)')
"""Quotes inside a name are not escaped, so a name ends only where the next starts or the list ends."""


def slice_files(name: str) -> list[Path]:
    folder = Path(os.environ.get("SCANNER_DATA", ""), "freebase", "derived")
    files = [folder / f"freebase-{part}.nt.gz" for part in SLICES[name]]
    if not (os.environ.get("SCANNER_DATA") and files and all(file.is_file() for file in files)):
        raise KBError(f"{name} needs a copy of Freebase: give its files or its endpoint with --kb")
    return files


def slice_kb(name: str) -> KnowledgeBase:
    """Only the relations between entities: no placeholder is a literal, so an attribute is a real path."""
    kb = open_kb(slice_files(name))
    assert isinstance(kb.backend, LocalBackend)
    attributes = [name for name, entry in kb.schema.properties.items() if entry.kind != "entity"]
    domain = Domain(properties=dict.fromkeys(attributes, Property(ignore=True)))
    schema = domain.applied_to(kb.schema)
    return KnowledgeBase(schema, LocalBackend(schema, kb.backend.store), domain=domain)


def read_webquestions(folder: Path, split: str) -> Parts:
    """With S-MART's links."""
    with damage_named(folder):
        return Parts(_webquestions(folder, "train"), _webquestions(folder, "test"), [])


def read_spades(folder: Path, split: str) -> Parts:
    """Its dev part is for training. Answers are scored by identifier."""
    with damage_named(folder):
        train, test = (
            [
                _spades(json.loads(line), f"{name}, line {number}")
                for number, line in enumerate(read_lines(folder / name, DataError), start=1)
            ]
            for name in ("dev.json.gz", "test.json.gz")
        )
    return Parts(train, test, [])


def read_graphquestions(folder: Path, split: str) -> Parts:
    """The test questions that the later release kept, with the answers of the first."""
    with damage_named(folder):
        answers = {number: gold for number, gold, _ in read_results(folder / "sempre.res")}
        test = []
        for number, row in json.loads(read_text(folder / "graphq_el.json", DataError)).items():
            links = (EntityLink(e["start"], e["end"], _iri(mid)) for mid, e in row["entities"].items())
            test.append(Example(row["question"], None, answers[number], number, tuple(links)))
    return Parts([], test, [])


def read_results(path: Path) -> list[tuple[str, list[Any], list[Any]]]:
    """The number, gold answer and prediction of each question in a GraphQuestions results file."""
    rows = [line.split("\t") for line in read_lines(path, DataError) if not line.startswith("#")]
    return [(row[0], json.loads(row[2]), json.loads(row[3])) for row in rows]


@contextmanager
def damage_named(folder: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError) as problem:
        raise DataError(f"the files in {folder} are damaged: {problem!r}") from None


def _webquestions(folder: Path, part: str) -> list[Example]:
    links = defaultdict(list)
    linked = folder / "stagg" / f"webquestions.examples.{part}.e2e.top10.filter.tsv"
    for line in read_lines(linked, DataError):
        name, _, start, length, mid, _, score = line.split("\t")
        link = EntityLink(int(start), int(start) + int(length), _iri(mid), float(score))
        links[int(name.partition("-")[2])].append(link)
    rows = json.loads(read_text(folder / f"webquestions.examples.{part}.json", DataError))
    examples = [Example(row["utterance"], answer=_names(row["targetValue"])) for row in rows]
    return [replace(e, origin=f"{part} {n}", links=tuple(links[n])) for n, e in enumerate(examples)]


def _names(target: str) -> list[str]:
    return [name for _, name in _DESCRIPTION.findall(target)]


def _spades(row: dict[str, Any], origin: str) -> Example:
    words = [word["word"].replace("_", " ").strip() for word in row["words"]]
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    links = [
        EntityLink(starts[entity["index"]], starts[entity["index"] + 1] - 1, _iri(entity["entity"]))
        for entity in row["entities"]
    ]
    names = [name.replace("_", " ") for name in row["answerString"]]
    return Example(" ".join(words), None, names, origin, tuple(links), tuple(map(_iri, row["answerSubset"])))


def _iri(mid: str) -> str:
    return NAMESPACE + mid.strip("/").replace("/", ".")
