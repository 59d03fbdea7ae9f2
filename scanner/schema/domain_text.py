"""Writes what was guessed about a knowledge base as a domain file, to be corrected."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from scanner.schema.domain import FORMAT, Domain
from scanner.schema.schema import Class, Property, Schema
from scanner.schema.tables import Table, home_of
from scanner.text.toml import toml_key, toml_lines, toml_value

_OPENING = """\
# What Scanner guessed about this knowledge base. Correct what is wrong; Scanner never changes this file.
# Whatever you delete is guessed again. A line that starts with # shows a guess: remove the # to change it."""
_TABLES = """\
# role     "class": a row is a thing. "extension": a row is the rest of the thing that the first link
#          leads to. "relation": a row is one of many facts about that thing.
# key      identifies a row; label names it; each of aliases holds another name for it.
# links    foreign keys, as { columns = ["..."], to = "table", on = ["..."], property = "name" }.
# column   kind is "number", "date", "boolean" or "text". You may add decimal = ",", dates = "dmy" or
#          "mdy", missing = ["..."], and separator = ";" for lists. exact = true takes cells as they stand.
#          ignore = true leaves out a column, or a whole table."""
_PREDICATES = """\
# A Prolog predicate is read by its templates: class(entity), or property(entity, value)."""
_CLASSES = """\
# words are the nouns that questions use. You may add parents = ["..."], size = "property", ignore = true."""
_PROPERTIES = """\
# You may add verbs = ["are in"], high = ["heavy"], low = ["light"], units = ["kg"], ignore = true.
# A computed property: density = { define = "divide(population_1(it), area_1(it))" }"""
_DEFINITIONS = """\
# major = { define = "greater(population_1(X), 150000)", reading = "the major ones among X" }"""
_SYNONYMS = """\
# "cityid('New York')" = ["NYC"]"""
_TRAITS = ("parents", "mediator", "nameless", "units", "categorical", "role")
_CHOICES = {"dates": ("dmy", "mdy"), "decimal": (".", ",")}


def domain_text(schema: Schema, domain: Domain, sources: Sequence[str]) -> str:
    """The file that states all that `domain` does, and shows the rest of `schema`."""
    top = _fields(domain, ("namesakes", "unchecked_constants"))
    blocks = [[_OPENING, *toml_lines({"format": FORMAT, "sources": list(sources)} | top)]]
    if any(entry.rdf for entry in schema.classes.values()):
        stated = {"language": schema.rdf.language} | (msgspec.to_builtins(domain.rdf) or {})
        guessed = {"labels": schema.rdf.labels, "synonyms": schema.rdf.synonyms}
        hints = toml_lines({field: value for field, value in guessed.items() if field not in stated}, "# ")
        blocks.append(["[rdf]", *toml_lines(stated), *hints])
    blocks += [[_TABLES]] * any(table.role for table in schema.tables.values())
    blocks += [[_PREDICATES]] * any(table.facts for table in schema.tables.values())
    blocks += [list(_table(name, schema.tables, domain.tables.get(name, Table()))) for name in schema.tables]
    made = {fact.partition("(")[0] for table in schema.tables.values() for fact in table.facts}
    blocks += [
        ["[classes]", _CLASSES, *_entries("classes", schema.classes, domain.classes, domain, made)],
        [
            "[properties]",
            _PROPERTIES,
            *_entries("properties", schema.properties, domain.properties, domain, made),
        ],
        ["[definitions]", _DEFINITIONS, *toml_lines(msgspec.to_builtins(domain.definitions))],
        ["[synonyms]", _SYNONYMS, *toml_lines(domain.synonyms)],
    ]
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _table(name: str, tables: dict[str, Table], stated: Table) -> Iterator[str]:
    table = tables[name]
    fields = msgspec.to_builtins(table)
    columns, lists = fields.pop("column", {}), {key: fields.pop(key, None) for key in ("links", "facts")}
    if table.role in ("extension", "relation"):
        home = tables[home_of(tables, name)]
        unsaid = [
            "key",
            "label",
            *(["class"] if table.class_name == home.class_name != stated.class_name else []),
        ]
        fields = {field: value for field, value in fields.items() if field not in unsaid}
    yield f"[tables.{toml_key(name)}]"
    yield from toml_lines(fields)
    for field, items in lists.items():
        if items:
            yield from (f"{field} = [", *(f"    {toml_value(item)}," for item in items), "]")
        elif items is not None:
            # A lone file may yet be opened with the rest of its folder, and link to that.
            yield f"{'# ' * (len(tables) == 1 and stated.links is None)}{field} = []"
    for column, entry in columns.items():
        if doubt := entry.pop("stored", {}).get("doubt"):
            yield f"# {toml_key(column)} can be read in two ways. Choose one, and delete the other:"
            rest = {field: value for field, value in entry.items() if field not in ("kind", "property")}
            yield from (
                f"# column.{toml_key(column)} = {toml_value(rest | {doubt: c})}" for c in _CHOICES[doubt]
            )
        else:
            yield f"column.{toml_key(column)} = {toml_value(entry)}"


def _entries(
    section: str,
    found: Mapping[str, Class | Property],
    stated: Mapping[str, Class | Property],
    domain: Domain,
    templated: Collection[str],
) -> Iterator[str]:
    """Nothing is guessed of what a template makes, so the traits of the `templated` are stated."""
    for name, entry in {**found, **stated}.items():
        if name in stated:
            given = domain.stated.get(f"{section}.{name}") or msgspec.to_builtins(entry)
            yield from toml_lines(
                {name: {field: msgspec.to_builtins(getattr(entry, field)) for field in given}}
            )
            continue
        fields = {"words": entry.nouns(name)}
        fields |= (traits := _fields(entry, _TRAITS))
        if isinstance(entry, Property) and entry.rdf:
            fields |= {"kind": entry.kind, "rdf": {"iri": entry.rdf.iri}}  # type: ignore[dict-item]
        elif isinstance(entry, Class) and entry.rdf and entry.rdf.iris:
            fields |= {"rdf": {"iris": entry.rdf.iris[:1]}}  # type: ignore[dict-item]
        yield from (
            toml_lines({name: traits}) if traits and name in templated else toml_lines({name: fields}, "# ")
        )


def _fields(struct: msgspec.Struct, wanted: Sequence[str]) -> dict[str, Any]:
    """Those of the `wanted` fields that do not have their default."""
    return {field: value for field, value in msgspec.to_builtins(struct).items() if field in wanted}
