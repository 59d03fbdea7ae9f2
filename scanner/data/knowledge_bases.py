"""Opens whatever a user may give as a knowledge base."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec.structs import replace

from scanner.data import registry
from scanner.errors import KBError
from scanner.funql.tree import Call, call
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.locations import Source, is_url, resolve
from scanner.kb.sources import read_kb
from scanner.schema.domain import Domain, read_domain

if TYPE_CHECKING:
    import rdflib

Location: TypeAlias = "str | os.PathLike[str]"
KBSource: TypeAlias = "Location | Sequence[Location] | rdflib.Graph | KnowledgeBase | None"

WORLD = registry.HERE / "world" / "world.toml"


def open_kb(kb: KBSource = None, domain: Domain | None = None) -> KnowledgeBase:
    """As `places.open_kb`, but it does not remember where the lessons are."""
    if isinstance(kb, KnowledgeBase):
        return kb
    sources, own = locate(kb)
    return read_kb(sources, own or domain or Domain())


def data_set_kb(name: str, names: Mapping[Call, Sequence[str]] | None = None) -> KnowledgeBase:
    """A data set's facts under the domain file that Scanner has for them, with more `names` for entities."""
    sources, domain = _data_set(name)
    kb = read_kb(sources, domain)
    if not names:
        return kb
    synonyms = dict(domain.synonyms)
    for constant, others in names.items():
        if constant.name in kb.language.constructors and kb.query(call("label", constant)).answer:
            synonyms[str(constant)] = (*synonyms.get(str(constant), ()), *others)
    return read_kb(sources, replace(domain, synonyms=synonyms))


def locate(kb: Location | Sequence[Location] | rdflib.Graph | None) -> tuple[list[Source], Domain | None]:
    """The files, folders, URL or graph that `kb` stands for, and its domain file if it has one."""
    if kb is None or (kb == "world" and not Path("world").exists()):
        kb = WORLD
    if isinstance(kb, str) and not is_url(kb) and not Path(kb).exists() and kb in registry.listings():
        return _data_set(kb)
    given = list(kb) if isinstance(kb, Sequence) and not isinstance(kb, str) else [kb]
    if not given or "" in given:
        raise KBError("the name of the knowledge base is empty")
    paths = [Path(part) for part in given if isinstance(part, str | os.PathLike) and not is_url(part)]
    graphs = [part for part in given if not isinstance(part, str | os.PathLike)]
    if strays := [part for part in graphs if not hasattr(part, "triples")]:
        raise KBError(
            f"a knowledge base is a path, a URL or an rdflib graph, not a {type(strays[0]).__name__}"
        )
    return resolve(paths, [*(str(part) for part in given if is_url(part)), *graphs])


def _data_set(name: str) -> tuple[list[Source], Domain]:
    file = registry.HERE / f"{name}.toml"
    if not file.is_file():
        from scanner.data import freebase

        if name in freebase.SLICES:
            return [*freebase.slice_files(name)], Domain()
        raise KBError(f"the data set {name} has no knowledge base")
    domain = read_domain(file)
    if name == "restaurants":
        from scanner.data.restaurants import table_files

        return [*table_files()], domain
    return [registry.folder_of(name) / source for source in domain.sources], domain
