"""Queries labelled with a domain, an intent or both: users' files, SNIPS and SMP2017."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from scanner.data import registry
from scanner.data.rows import read_rows
from scanner.errors import DataError
from scanner.files import read_lines
from scanner.text.tokens import fold

Label = TypeVar("Label", bound=str | None)

NONE = "none"
"""The domain of queries that no parser should get."""


class Query(Struct, frozen=True):
    question: str
    domain: str | None = None
    intent: str | None = None


class Queries(NamedTuple):
    train: list[Query]
    dev: list[Query]
    test: list[Query]


def read_queries(path: Path) -> list[Query]:
    """JSON Lines, CSV or TSV with `question`, and `domain` or `intent`."""
    rows = read_rows(path, ("domain", "intent"))
    queries = [query_of(row, f"{path}, line {line}") for line, row in rows]
    if not queries:
        raise DataError(f"{path} has no queries")
    return queries


def query_of(row: Mapping[str, Any], origin: str) -> Query:
    fields = {
        str(name).strip().lower(): str(value).strip() for name, value in row.items() if value is not None
    }
    query = Query(fields.get("question", ""), fields.get("domain") or None, fields.get("intent") or None)
    if not (query.question and (query.domain or query.intent)):
        raise DataError(f"{origin}: a query needs a question, and a domain or an intent")
    return query


def label_key(label: str | None) -> str:
    """What the spellings of a label share."""
    return fold(label or "").rstrip(".")


def spelled_alike(queries: Sequence[Query], domains: Iterable[str]) -> list[Query]:
    """The queries with one spelling for each label: that among `domains`, or else the commonest."""
    domain_names = spellings([query.domain for query in queries]) | spellings([*domains, NONE])
    intents = spellings([query.intent for query in queries])
    return [
        Query(q.question, domain_names[label_key(q.domain)], intents[label_key(q.intent)]) for q in queries
    ]


def spellings(labels: Iterable[Label]) -> dict[str, Label]:
    """The commonest spelling for each `label_key`."""
    return {label_key(label): label for label, _ in reversed(Counter(labels).most_common())}


def read_query_set(spec: str) -> Queries:
    name, _ = registry.name_and_split(spec)
    if name not in _READERS:
        raise DataError(f"{name} has no domains or intents: choose from {', '.join(_READERS)}")
    return _READERS[name](registry.folder_of(name))


def _snips(folder: Path) -> Queries:
    def part(name: str) -> list[Query]:
        texts, labels = (
            read_lines(folder / "goo2018" / name / file, DataError) for file in ("seq.in", "label")
        )
        return [Query(text.strip(), intent=label.strip()) for text, label in zip(texts, labels, strict=True)]

    return Queries(part("train"), part("valid"), part("test"))


def _smp2017(folder: Path) -> Queries:
    """The archive has a file for each part and domain, such as `Task1data/develop/develop_bus.txt`."""
    parts: dict[str, list[Query]] = {"train": [], "develop": [], "test": []}
    with zipfile.ZipFile(folder / "smp2017-2018.zip") as archive:
        for path in map(PurePosixPath, sorted(archive.namelist())):
            if path.suffix == ".txt" and path.parent.name in parts:
                lines = map(str.strip, archive.read(str(path)).decode("utf-8-sig").splitlines())
                domain = path.stem.rpartition("_")[2]
                parts[path.parent.name] += [Query(line, domain) for line in lines if line]
    return Queries(*parts.values())


_READERS = {"snips": _snips, "zh-queries": _smp2017}
