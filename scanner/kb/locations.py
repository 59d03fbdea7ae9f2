"""Which files make up a knowledge base, in which formats, and where its domain file is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from scanner.errors import KBError, LimitError
from scanner.schema.domain import Domain, read_domain

if TYPE_CHECKING:
    import rdflib

Source: TypeAlias = "Path | str | rdflib.Graph"
"""A file or folder, the URL of an endpoint, or a graph."""
Format = Literal["delimited", "workbook", "sqlite", "prolog", "rdf", "text"]
"""A "text" file in a folder is read only if it turns out to hold triples."""

MAX_FILES = 10_000
DOMAIN_FILE = "domain.toml"
_SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm"), "workbook"),
    **dict.fromkeys((".pl", ".pro", ".prolog"), "prolog"),
    **dict.fromkeys((".sqlite", ".sqlite3"), "sqlite"),
    ".txt": "text",
}
_UNREAD = frozenset(
    ".xls .xlsb .ods .numbers .mdb .accdb .duckdb .parquet .feather .json .jsonl .ndjson .xml .sql .psv .dat"
    " .sav .dta .zip".split()
)
_OWN = re.compile(r"(.*\.)?(lexicon\.tsv|taught-\w+\.jsonl)")
"""Scanner's own files, which lie beside the data."""
FORMATS = "CSV, TSV, xlsx, SQLite, Prolog facts, RDF and delimited triples"


def is_url(location: object) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


def plain_name(path: Path) -> Path:
    """The name of a file without ".gz"."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def domain_path(path: Path) -> Path:
    """Where `--kb` looks for the domain file of a file or folder, and `scanner inspect` writes it."""
    if path.is_dir():
        return path / DOMAIN_FILE
    return (
        path if path.suffix.lower() == ".toml" else path.with_name(f"{plain_name(path).stem}.{DOMAIN_FILE}")
    )


def resolve(paths: Sequence[Path], others: Sequence[Source] = ()) -> tuple[list[Source], Domain | None]:
    """The sources that `paths` stand for, and their domain files as one. Those named outright hold."""
    sources = list(others)
    domains: list[Domain] = []
    named = [path for path in paths if domain_path(path) == path]
    for path in [*(path for path in paths if path not in named), *named]:
        file = domain_path(path)
        domains += map(read_domain, sorted(path.glob(f"[!.]*.{DOMAIN_FILE}")) if path.is_dir() else ())
        domain = read_domain(file) if path in named or file.is_file() else None
        domains += [domain] if domain else []
        listed = [s if is_url(s) else file.parent / s for s in (domain.sources if domain else ())]
        if path not in named:
            sources += listed if path.is_dir() and listed else [path]
        elif listed or sources:
            sources += listed
        elif file.name == DOMAIN_FILE:
            sources.append(file.parent)
        else:
            raise KBError(f'{file} names no facts: add sources = ["..."], or give them with another --kb')
    while len(domains) > 1:
        domains[:2] = [domains[0].joined(domains[1])]
    return sources, domains[0] if domains else None


def data_files(sources: Iterable[Path], notes: list[str]) -> dict[Path, Format]:
    """Each file once. Of a folder, the files directly in it that hold data."""
    files: dict[Path, tuple[Path, Format]] = {}
    for source in sources:
        if not source.exists():
            raise KBError(f"cannot read {source}: there is no such file or folder")
        found = _in_folder(source, notes) if source.is_dir() else {source: _named_format(source)}
        for path, kind in found.items():
            files.setdefault(path.resolve(), (path, kind))
    return dict(files.values())


def _in_folder(folder: Path, notes: list[str]) -> dict[Path, Format]:
    entries = sorted(
        p for p in folder.iterdir() if not (p.name.startswith((".", "~$")) or _OWN.fullmatch(p.name))
    )
    if len(entries) > MAX_FILES:
        raise LimitError(f"{folder} has more than {MAX_FILES:,} files")
    found = {path: kind for path in entries if path.is_file() and (kind := _format(path))}
    unread = [p.name for p in entries if p not in found and plain_name(p).suffix.lower() in _UNREAD]
    if unread:
        notes.append(f"{folder}: skipped {_listed(unread)}; save as CSV what should be read")
    if below := [p.name for p in entries if p.is_dir() and any(chain(p.glob("*.csv"), p.glob("*.xlsx")))]:
        notes.append(f"{folder}: skipped the tables in its folders {_listed(below)}; give each a --kb")
    if not found:
        only = f", only {_listed([*unread, *below])}" if unread or below else ""
        raise KBError(f"{folder} has no data files directly in it{only}: Scanner reads {FORMATS}")
    return found


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + f" and {len(names) - 10:,} more" * (len(names) > 10)


def _named_format(path: Path) -> Format:
    """A file that the user names is data, so plain text is taken for a table."""
    if not path.is_file():
        raise KBError(f"cannot read {path}: it is not a regular file")
    if (kind := _format(path)) and kind != "text":
        return kind
    if plain_name(path).suffix.lower() in (".txt", ".dat", ".psv", ""):
        return "delimited"
    raise KBError(f"cannot tell the format of {path}: Scanner reads {FORMATS}")


def _format(path: Path) -> Format | None:
    suffix = plain_name(path).suffix.lower()
    if suffix in (".db", ".db3", ".s3db", ""):
        with path.open("rb") as file:
            return "sqlite" if file.read(16) == b"SQLite format 3\0" else None
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    if suffix in (".toml", ".md"):
        return None
    from scanner.kb.readers.rdf import is_rdf

    return "rdf" if is_rdf(path) else None
