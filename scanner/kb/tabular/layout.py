"""Works out the part that each table plays, from what the domain file states and the data suggest."""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from scanner.errors import KBError
from scanner.kb.readers.sheet import Sheet
from scanner.kb.readers.values import Spelling
from scanner.kb.tabular import keys, links, vocabulary
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.fields import read_fields
from scanner.kb.tabular.vocabulary import Splitter
from scanner.schema.domain import expect_among
from scanner.schema.schema import Kind
from scanner.schema.tables import Column, Link, Table


def lay_out(
    sheets: Sequence[Sheet], stated: Mapping[str, Table], notes: list[str], strict: bool
) -> dict[str, Draft]:
    split = Splitter((sheet.name for sheet in sheets), (name for sheet in sheets for name in sheet.columns))
    drafts = {s.name: _draft(s, stated.get(s.name, Table()), split, notes, strict) for s in sheets}
    _settle_empty_columns(list(drafts.values()))
    for draft in drafts.values():
        given = draft.sheet.links if draft.stated.links is None else draft.stated.links
        draft.links = [found for link in given if (found := _checked(draft, link, drafts, stated))]
        draft.label = keys.named_label(draft) if draft.stated.label is None else draft.stated.label
    links.guess_links(drafts)
    for draft, link in links.twins(list(drafts.values())):
        draft.links.insert(0, link)

    referred = {link.to for draft in drafts.values() for link in draft.links}
    for draft in drafts.values():
        draft.role = draft.stated.role or _guess_role(draft, drafts, draft.name in referred)
    for draft in drafts.values():
        _check_role(draft, drafts)
        if draft.stated.key is None and draft.role == "class" and (not draft.key or _is_borrowed(draft)):
            draft.key = keys.guess_composite_key(draft) or draft.key
        if draft.stated.label is None:
            draft.label = keys.guess_label(draft) if draft.role == "class" else ()
        draft.aliases = keys.guess_aliases(draft) if draft.stated.aliases is None else draft.stated.aliases
    return drafts


def _draft(sheet: Sheet, stated: Table, split: Splitter, notes: list[str], strict: bool) -> Draft:
    if stated.facts:
        raise KBError(f"{sheet.name} is a table, and templates of facts are for Prolog predicates")
    claim = f"for the table {sheet.name}, the domain file names the column"
    for column in (*stated.column, *(stated.aliases or ())):
        expect_among(column, sheet.columns, claim)
    words = {column: split(column) for column in sheet.columns}
    fields = read_fields(sheet, stated, words, notes, strict)
    for column in (*(stated.key or ()), *(stated.label or ())):
        expect_among(column, sheet.columns, claim)
        if column not in fields:
            raise KBError(f"the column {column!r} of {sheet.name} is ignored, so it cannot be a key or label")
    stated = replace(stated, aliases=stated.aliases and tuple(c for c in stated.aliases if c in fields))
    things = vocabulary.things_of(split(sheet.name))
    draft = Draft(sheet, stated, split(sheet.name), things, fields)
    draft.key = keys.guess_key(draft) if stated.key is None else stated.key
    if draft.key and not draft.is_key(draft.key):
        raise KBError(f"{', '.join(draft.key)} is no key of {sheet.name}: values are missing or repeated")
    if not things:  # "data.csv": its first column may say what the rows are
        draft.things = (vocabulary.stem_of(fields[draft.key[0]].words) if draft.key else ()) or ("record",)
    return draft


def _settle_empty_columns(drafts: Sequence[Draft]) -> None:
    """A column with no values is of the kind that it has in the tables with the same columns."""
    kinds: defaultdict[tuple[str, ...], dict[str, Kind]] = defaultdict(dict)
    for draft in drafts:
        kinds[tuple(draft.fields)] |= {f.name: f.spelling.kind for f in draft.fields.values() if f.count}
    for draft in drafts:
        for name, kind in kinds[tuple(draft.fields)].items():
            if not (draft.fields[name].count or draft.stated.column.get(name, Column()).kind):
                draft.fields[name] = dataclasses.replace(draft.fields[name], spelling=Spelling(kind))


def _checked(
    draft: Draft, link: Link, drafts: Mapping[str, Draft], stated: Mapping[str, Table]
) -> Link | None:
    """A declared or stated link, with its target's columns; None if an end of it is left out."""
    if link.to in stated and link.to not in drafts:
        return None
    expect_among(link.to, drafts, f"a link of {draft.name} leads to the table")
    target = drafts[link.to]
    link = replace(link, on=link.on or target.key)
    if not link.columns or len(link.on) != len(link.columns):
        raise KBError(f"a link from {draft.name} to {link.to} needs as many columns in `on` as in `columns`")
    for end, columns in ((draft, link.columns), (target, link.on)):
        for column in columns if draft.stated.links else ():
            expect_among(column, end.sheet.columns, f"a link names, in {end.name}, the column")
        if not end.fields.keys() >= set(columns):
            return None
    return link


def _is_borrowed(draft: Draft) -> bool:
    """Whether the key is a foreign key that merely happens to be unique."""
    return len(draft.links) > 1 and draft.key[0] in draft.linked and not draft.sheet.key


def _guess_role(draft: Draft, drafts: Mapping[str, Draft], referred: bool) -> str:
    if len(draft.links) == 2 and draft.linked == draft.fields.keys() and not referred:
        complete = all(len(draft.partners(link, drafts[link.to])[0]) == draft.size for link in draft.links)
        if complete and draft.is_key(list(draft.fields)):
            return "relation"
    for link in draft.links:
        home = drafts[link.to]
        if link.columns != draft.key or link.on != home.key or home is draft or _is_child(home):
            continue
        if len(draft.partners(link, home)[0]) < draft.size:
            continue
        alike = draft.things[: len(home.things)] == home.things
        named_apart = keys.named_label(draft) and not alike
        if draft.sheet.key or (alike and len(draft.links) == 1) or draft.things == home.things:
            extends = True
        else:
            extends = len(draft.links) == 1 and draft.size == home.size > 5 and not named_apart
        if extends:
            draft.links.remove(link)
            draft.links.insert(0, link)
            return "extension"
    return "class"


def _is_child(draft: Draft) -> bool:
    return any(link.columns == draft.key for link in draft.links)


def _check_role(draft: Draft, drafts: Mapping[str, Draft]) -> None:
    targets = [drafts[link.to] for link in draft.links]
    if any(target.role == "relation" for target in targets):
        raise KBError(f'{draft.name} links to a table of role "relation", whose rows are not things')
    if draft.role == "class":
        return
    if not targets or (draft.role == "extension" and targets[0].role != "class"):
        raise KBError(f'{draft.name} has the role "{draft.role}", so its first link must lead to a "class"')
    rows = draft.partners(draft.links[0], targets[0])[0]
    if len(np.unique(rows)) < (draft.size if draft.role == "extension" else 0) or (np.diff(rows) == 0).any():
        raise KBError(
            f'{draft.name} has the role "{draft.role}", so a row must match one of {targets[0].name}'
        )
