"""Keeps each search's result on disk as soon as it is known, so that an interrupted training resumes."""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from scanner.files import cache_folder
from scanner.funql.reader import parse
from scanner.funql.tree import Form
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase

_SOURCES = (
    "training/answers/*.py",
    "evaluation/metrics.py",
    "funql/*.py",
    "grounding/reach.py",
    "kb/neighbours.py",
)


class SearchCache:
    """One file for each knowledge base, with a line for each search. If it cannot be written, none."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._path = cache_folder() / "searches" / f"{_fingerprint(kb)}.jsonl"
        self._found: dict[str, list[str]] = {}
        with suppress(OSError), self._path.open("rb") as file:
            for line in file:
                with suppress(msgspec.DecodeError):  # A line that an interruption cut short.
                    key, forms = msgspec.json.decode(line, type=tuple[str, list[str]])
                    self._found[key] = forms

    def forms(self, given: object, search: Callable[[], list[Form]]) -> list[Form]:
        """What `search` gives. It depends on the knowledge base and on `given` alone."""
        key = digest(given)
        if key in self._found:
            return list(map(parse, self._found[key]))
        forms = search()
        self._found[key] = list(map(str, forms))
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"\n" + msgspec.json.encode([key, self._found[key]]))
        return forms


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def _fingerprint(kb: KnowledgeBase) -> str:
    """It changes with the facts and with the search. A server's facts are taken to last a day."""
    summary = hashlib.sha256(msgspec.json.encode(kb.schema))
    for path in sorted(path for part in _SOURCES for path in Path(__file__).parents[2].glob(part)):
        summary.update(path.read_bytes())
    if isinstance(kb.backend, LocalBackend):
        store = kb.backend.store
        facts = [cells for forward, _ in store.indexes.values() for cells in forward]
        summary.update(store.ids.data.tobytes() + store.texts.data.tobytes())
        for cells in (*store.members.values(), *facts):
            summary.update(cells.tobytes() + b"|")
    else:
        summary.update(ascii([getattr(kb.backend, "address", None), datetime.date.today()]).encode())
    return summary.hexdigest()[:32]
