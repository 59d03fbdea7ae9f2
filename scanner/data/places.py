"""From whatever a user gives as a knowledge base to the places where its lessons and lexicons are."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from scanner.data import knowledge_bases
from scanner.data.knowledge_bases import KBSource
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.locations import DOMAIN_FILE, domain_path, is_url
from scanner.parsers.taught.lessons import Place
from scanner.parsers.taught.places import beside, named
from scanner.schema.domain import Domain

_OPENED: WeakKeyDictionary[KnowledgeBase, list[Place]] = WeakKeyDictionary()


def open_kb(kb: KBSource = None, domain: Domain | None = None) -> KnowledgeBase:
    """Open a knowledge base; by default, the bundled one about the world.

    `kb` is a file, a folder, a domain file, a list of those, a SPARQL endpoint's URL, an rdflib graph or
    the name of a data set. `domain` is applied if it has no domain file of its own.
    """
    opened = knowledge_bases.open_kb(kb, domain)
    _OPENED[opened] = kb_places(kb)
    return opened


def kb_places(kb: KBSource) -> list[Place]:
    """Beside each of its files; for a name or a URL, in the user's data folder. The last takes new ones."""
    if isinstance(kb, KnowledgeBase):
        return _OPENED.get(kb, [])
    given = (
        list(kb) if isinstance(kb, Sequence) and not isinstance(kb, str) else ["world" if kb is None else kb]
    )
    places = []
    for part in reversed([part for part in given if isinstance(part, str | os.PathLike)]):
        if is_url(part) or not Path(part).exists():
            places += named(os.fspath(part))
        else:
            file = domain_path(Path(part).resolve())
            prefix = file.name.removesuffix(DOMAIN_FILE).removesuffix("toml")
            places += beside(file.parent, prefix)
    return places


def lexicon_files(kb: KBSource) -> dict[str, bytes]:
    """The grammar parser's lexicons, which lie where lessons do: `lexicon.tsv`, or `sales.lexicon.tsv`."""
    paths = (place.folder / f"{place.prefix}lexicon.tsv" for place in kb_places(kb))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}
