"""What `scanner inspect` tells of a knowledge base, and the files that it writes."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from scanner.errors import KBError
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.locations import Source, data_files
from scanner.kb.readers.sqlite import write_sqlite
from scanner.kb.sources import read_sheets, with_triples_found
from scanner.kb.store import Cells, Store
from scanner.schema.domain import Domain
from scanner.schema.domain_text import domain_text
from scanner.schema.schema import Kind
from scanner.text.numbers import plain_number, write_date

EXAMPLES = 3


def overview(kb: KnowledgeBase) -> dict[str, Any]:
    """The schema as plain data. Where the facts are local, each entry has a count and examples."""
    schema, store = kb.schema, kb.backend.store if isinstance(kb.backend, LocalBackend) else None
    found = {"classes": {}, "properties": {}, "definitions": {}, "tables": {}} | msgspec.to_builtins(schema)
    for name, entry in schema.classes.items():
        found["classes"][name] |= {"words": entry.nouns(name), "constructor": schema.constructor(name)}
        if store:
            found["classes"][name] |= _summary(store, "entity", store.members[name])
    for name, stored in schema.properties.items():
        found["properties"][name] |= {"words": stored.nouns(name), "kind": stored.kind, "links": stored.links}
        if store and not stored.define:
            found["properties"][name] |= _summary(store, stored.kind, store.indexes[name][1].sources)
    for table in found["tables"].values():
        for column in table.get("column", {}).values():
            column.pop("stored", None)
    return found | {"notes": list(kb.notes)}


def _summary(store: Store, kind: Kind, ordered: Cells) -> dict[str, Any]:
    """The examples are the first, the middle and the last, so that numbers show their range."""
    places = np.linspace(0, len(ordered) - 1, EXAMPLES if len(ordered) else 0).astype(np.intp)
    cells = dict.fromkeys(ordered[places].tolist())
    return {"count": len(ordered), "examples": [_shown(store, kind, cell) for cell in cells]}


def _shown(store: Store, kind: Kind, cell: float) -> object:
    if kind in ("entity", "text"):
        return store.entity(int(cell)).label if kind == "entity" else store.texts[int(cell)]
    return write_date(cell) if kind == "date" else bool(cell) if kind == "boolean" else plain_number(cell)


def domain_file(kb: KnowledgeBase, sources: Sequence[Source], domain: Domain, folder: Path) -> str:
    """The text of a domain file that is to lie in `folder`."""
    places = [
        Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()
        if isinstance(source, Path)
        else source
        for source in sources
    ]
    return domain_text(kb.schema, domain, [place for place in places if isinstance(place, str)])


def create(path: Path, text: str) -> None:
    """Write a new file. One that exists may hold the user's edits, so it is never replaced."""
    content = text.encode(errors="backslashreplace")
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise KBError(f"{path} exists, and is never overwritten: choose another file") from None


def copy_tables(sources: Sequence[Source], domain: Domain, path: Path) -> None:
    """Write the tables as they were read to a new SQLite file, less what the domain file ignores."""
    files = data_files([source for source in sources if isinstance(source, Path)], [])
    sheets = read_sheets(with_triples_found(files, domain), domain, [])
    for sheet in sheets:
        stated = domain.tables[sheet.name].column if sheet.name in domain.tables else {}
        for name in (name for name, column in stated.items() if column.ignore):
            del sheet.columns[name]
    if not any(sheet.columns for sheet in sheets):
        raise KBError("the knowledge base has no tables")
    create(path, "")
    try:
        with closing(sqlite3.connect(path)) as database:
            write_sqlite((sheet for sheet in sheets if sheet.columns), database)
    except sqlite3.Error as problem:
        path.unlink()
        raise KBError(f"cannot write {path}: {problem}") from None
