"""Loads tables into a builder, a column at a time."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from scanner.kb.builder import Builder
from scanner.kb.numbering import Numbers
from scanner.kb.readers.sheet import Sheet
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.layout import lay_out
from scanner.kb.tabular.lists import items_of
from scanner.kb.tabular.symbols import name_symbols
from scanner.schema.domain import Domain
from scanner.schema.tables import KEY_ESCAPES, Table, id_prefix

_ESCAPE = str.maketrans(KEY_ESCAPES)


def read_tables(sheets: Sequence[Sheet], builder: Builder, domain: Domain, strict: bool) -> dict[str, Table]:
    """Add the classes, properties and facts of `sheets`, and return their layout."""
    skipped = {s.name: domain.tables[s.name] for s in sheets if domain.tables.get(s.name, Table()).ignore}
    drafts = lay_out(
        [sheet for sheet in sheets if sheet.name not in skipped], domain.tables, builder.notes, strict
    )
    tables = name_symbols(drafts, builder)
    ignored = {name for name, entry in domain.properties.items() if entry.ignore} | {""}
    things = {name: _things(drafts[name], t, builder) for name, t in tables.items() if t.role == "class"}
    for role in ("extension", "relation"):
        for name in (name for name, table in tables.items() if table.role == role):
            rows, partners = drafts[name].partners(link := drafts[name].links[0], drafts[link.to])
            things[name] = np.full(drafts[name].size, -1)
            things[name][rows] = things[link.to][partners]
    for name, table in tables.items():
        draft, subjects = drafts[name], things[name]
        for class_name in filter(None, (table.class_name, table.within)):
            builder.members(class_name, subjects)
        for column in draft.aliases:
            if table.column[column].property not in domain.properties.keys() & ignored:
                builder.synonyms(*_filled(draft, column, subjects))
        for column, field in draft.fields.items():
            if (symbol := table.column[column].property) in ignored:
                continue
            if field.is_text:
                owners, texts = _filled(draft, column, subjects)
                if separator := table.column[column].separator:
                    lists = [items_of(text, separator) for text in texts]
                    owners, texts = owners.repeat(list(map(len, lists))), list(chain.from_iterable(lists))
                builder.facts(symbol, owners, "text", texts)
            else:
                rows = (field.present & (subjects >= 0)).nonzero()[0]
                builder.facts(
                    symbol, subjects[rows], field.spelling.kind, field.values[field.column.codes[rows]]
                )
        _add_links(draft, table, drafts, things, builder)
    return tables | skipped


def _things(draft: Draft, table: Table, builder: Builder) -> Numbers:
    """An entity for each row. Where the label is missing, the key stands in for it."""
    parts: list[list[str]] = [draft.fields[column].cells() for column in draft.key]  # type: ignore[misc]
    if len(parts) > 1:
        keys = ["/".join(part.translate(_ESCAPE) for part in row) for row in zip(*parts, strict=True)]
        labels = list(map(" ".join, zip(*parts, strict=True)))
    else:
        keys = labels = parts[0] if parts else list(map(str, draft.sheet.row_numbers().tolist()))
    if draft.label:
        names = zip(*(draft.fields[column].cells() for column in draft.label), strict=True)
        labels = [" ".join(filter(None, name)) or key for name, key in zip(names, labels, strict=True)]
    entities = builder.entities(map(id_prefix(table).__add__, keys))
    builder.labels(entities, labels)
    return entities


def _filled(draft: Draft, column: str, subjects: Numbers) -> tuple[Numbers, list[str]]:
    field = draft.fields[column]
    rows = (field.present & (subjects >= 0)).nonzero()[0]
    return subjects[rows], list(map(field.column.texts.__getitem__, field.column.codes[rows].tolist()))


def _add_links(
    draft: Draft, table: Table, drafts: Mapping[str, Draft], things: Mapping[str, Numbers], builder: Builder
) -> None:
    subjects = things[draft.name]
    for link in table.links or ():
        rows, partners = draft.partners(link, drafts[link.to])
        lost = np.logical_and.reduce([draft.fields[column].present for column in link.columns])
        lost[rows] = False
        if lost.any():
            builder.notes.append(
                f"{draft.sheet.origin} {draft.sheet.lines[lost.argmax()]}: {', '.join(link.columns)} matches"
                f" no row of {link.to} ({lost.sum():,} such)"
            )
        if link.property:
            known = subjects[rows] >= 0
            builder.facts(link.property, subjects[rows[known]], "entity", things[link.to][partners[known]])
