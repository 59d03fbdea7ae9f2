"""Opens whatever a user may give as a knowledge base."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from scanner.data import registry
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.sources import open_path, read_kb
from scanner.schema.domain import read_domain

if TYPE_CHECKING:
    import rdflib

Location: TypeAlias = "str | os.PathLike[str]"
KBSource: TypeAlias = "Location | Sequence[Location] | rdflib.Graph | KnowledgeBase | None"

WORLD = registry.HERE / "world" / "world.toml"


def open_kb(kb: KBSource = None) -> KnowledgeBase:
    """A file, a folder, a domain file or a data set's name; by default, the bundled world KB."""
    if isinstance(kb, KnowledgeBase):
        return kb
    if kb is None or (kb == "world" and not Path("world").exists()):
        return open_path(WORLD)
    if isinstance(kb, str) and not Path(kb).exists() and kb in registry.listings():
        return data_set_kb(kb)
    return open_path(Path(kb))  # type: ignore[arg-type]


def data_set_kb(name: str) -> KnowledgeBase:
    """A data set's facts under the domain file that Scanner has for them."""
    domain = read_domain(registry.HERE / f"{name}.toml")
    return read_kb([registry.folder_of(name) / source for source in domain.sources], domain)
