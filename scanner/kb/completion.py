"""Completes a schema with what only the stored facts tell."""

from itertools import product

import numpy as np
from msgspec.structs import replace

from scanner.errors import KBError
from scanner.kb.numbering import distinct
from scanner.kb.readers.values import sorts_wrongly
from scanner.kb.store import Store
from scanner.kb.tabular.vocabulary import is_code
from scanner.schema.schema import Schema

_SAMPLE = 200


def completed(schema: Schema, store: Store) -> Schema:
    return _with_order(_with_links(schema, store), store)


def _with_order(schema: Schema, store: Store) -> Schema:
    """Mark the text that would be ranked wrongly, whichever reader it came from."""
    properties = dict(schema.properties)
    for name, entry in schema.properties.items():
        guessed = entry.kind == "text" and entry.ordered is None and not entry.define
        if guessed and not is_code(tuple(name.split("_"))):
            cells = distinct([store.indexes[name][1].sources.astype(np.intp)])
            spread = np.linspace(0, len(cells) - 1, min(len(cells), _SAMPLE), dtype=np.intp)
            if sorts_wrongly(store.texts.take(cells[spread].astype(float))):
                properties[name] = replace(entry, ordered=False)
    return replace(schema, properties=properties)


def _with_links(schema: Schema, store: Store) -> Schema:
    """Give each stored property that has none the pairs of classes that it holds between."""
    for name in schema.classes:
        if unknown := set(schema.classes[name].parents) - schema.classes.keys():
            raise KBError(f"the class {name} has a parent that is not a class: {min(unknown)}")
    # An entity's profile is the set of its classes; there are few distinct ones.
    profile_of = np.zeros(len(store.ids), np.intp)
    profiles: list[tuple[str, ...]] = [()]
    for name, members in store.members.items():
        positions = members.astype(np.intp)
        before, which = np.unique(profile_of[positions], return_inverse=True)
        profile_of[positions] = len(profiles) + which
        profiles += [(*profiles[old], name) for old in before]
    above = {name: set(schema.lineage(name)[1:]) for name in schema.classes}
    general = [tuple(c for c in p if above[c].isdisjoint(p)) or p for p in profiles]
    specific = [tuple(c for c in p if not any(c in above[other] for other in p)) or p for p in profiles]

    properties = dict(schema.properties)
    for name, entry in schema.properties.items():
        if entry.define or entry.links:
            continue
        subjects, objects = store.indexes[name][0]
        pairs = profile_of[subjects.astype(np.intp)] * len(profiles)
        if entry.kind == "entity":
            pairs += profile_of[objects.astype(np.intp)]
        # An ontology's upper classes are abstract: a weight belongs to hardware, not to any product.
        classes = specific if entry.rdf else general
        links = {
            (subject, target)
            for pair in distinct([pairs]).tolist()
            for subject in classes[pair // len(profiles)]
            for target in classes[pair % len(profiles)] or ("",)
        }
        if entry.rdf:
            links = {link for link in links if not _is_implied(link, links, above)}
        properties[name] = replace(entry, links=tuple(sorted(links)))
    return replace(schema, properties=properties)


def _is_implied(link: tuple[str, str], links: set[tuple[str, str]], above: dict[str, set[str]]) -> bool:
    wider = product(*[{name, *above.get(name, ())} for name in link])
    return any(other != link and other in links for other in wider)
