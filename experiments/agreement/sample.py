"""A small, model-written knowledge base that is awkward on purpose.

It has labels that break naive quoting, namesakes, subclasses, ties, zeros and negative numbers, dates
before 1970, booleans, and cells that are missing (None) or hold several values (a list).
"""

from datetime import datetime
from typing import Any

from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Class, Definition, Kind, Property, Schema
from scanner.text.numbers import read_date

INJECTION = '" } ; DROP ALL #'

# The first row of a table has its headings. Every table starts with a key and a name.
TABLES: dict[str, list[tuple[Any, ...]]] = {
    "town": [
        ("id", "name", "height", "founded", "coastal", "near"),
        ("t1", "St. Mary's", 12, datetime(1850, 3, 1), True, ["t2", "t3"]),
        ("t2", "Fröbe", 340.5, datetime(1901, 12, 31), False, ["t1", "t4"]),
        ("t3", "back\\slash", 12, datetime(1901, 1, 1), True, ["t1", "t4"]),
        ("t4", "<script>", -4, None, False, ["t2", "t3", "t4"]),
        ("t5", "=1+1", 0, datetime(1970, 1, 1), None, None),
        ("t6", "Newport", None, datetime(1999, 7, 4), True, "t7"),
        ("t7", "Newport", 340.5, datetime(1850, 3, 1), False, None),
    ],
    "team": [
        ("id", "name", "budget", "motto", "base"),
        ("g1", "R\\u0026D", 1500000, "100% sure", "t1"),
        ("g2", INJECTION, 250000.25, "a_b", "t2"),
        ("g3", "Sales (EU), [north]", 1500000, "'); DROP TABLE team; --", ["t2", "t6"]),
        ("g4", "{0} ~w", 0, None, None),
        ("g5", "東京", None, "ÉCLAIR and éclair", "t4"),
    ],
    "person": [
        ("id", "name", "age", "score", "born", "active", "tag", "home", "member", "boss"),
        ("p1", "Ann O'Neil", 41, [7, 9.5], datetime(1983, 5, 17), True, ["red", "Blue"], "t1", "g1", None),
        ("p2", 'Bo "B" Li', 41, 7, datetime(1983, 5, 17, 13, 30), False, "red", "t1", ["g1", "g2"], "p1"),
        ("p3", "Chloé", 29, [9.5, -2], datetime(1995, 1, 1), True, "Red", "t2", "g2", "p1"),
        ("p4", "dev", 29, 0, datetime(1994, 12, 31, 23, 59, 59), None, "007", "t2", "g3", "p2"),
        ("p5", "Émile", 63, None, datetime(1961, 8, 9), True, None, "t3", ["g1", "g3"], "p2"),
        ("p6", "Fay", None, 7, None, False, ["blue", "two\nlines"], "t4", None, "p5"),
        ("p7", "Fay", 18, [1, 2, 3], datetime(2006, 2, 28), True, "7", None, "g3", "p5"),
        ("p8", "Gus; --", 63, 0.25, datetime(1961, 1, 30), False, "a.b*", "t6", "g5", "p8"),
        ("p9", "Hal $1 ?x", 35, 3, datetime(1989, 11, 9), True, "red", ["t6", "t7"], "g2", "p1"),
        ("p10", "Newport", 0, None, datetime(2024, 2, 29), None, None, "t1", None, None),
    ],
}
REFERENCES = {"near": "town", "base": "town", "home": "town", "member": "team", "boss": "person"}
"""The columns that hold keys, and the table that each refers to."""
SUBCLASSES = {"manager": ("person", ["p1", "p2", "p5", "p8"]), "director": ("manager", ["p1", "p8"])}

COMPUTED = {
    "share": Property(define="divide(budget_1(it), count(member_2(it)))", domain=("team",)),
    "colleague": Property(define="exclude(member_2(member_1(it)), it)"),
}
DEFINITIONS = {
    "senior": Definition(define="greater(age_1(X), 40)", reading="the senior ones among X"),
    "highest": Definition(define=("largest_one(height_1(X))", "max(X)")),
}

_KINDS: dict[type, Kind] = {bool: "boolean", int: "number", float: "number", str: "text", datetime: "date"}


def cell_values(cell: Any) -> list[Any]:
    return [] if cell is None else cell if isinstance(cell, list) else [cell]


def sample_kb() -> KnowledgeBase:
    builder = Builder()
    for table, (headings, *rows) in TABLES.items():
        for key, name, *cells in rows:
            entity = builder.entity(key)
            builder.label(entity, name)
            builder.member(table, entity)
            for heading, cell in zip(headings[2:], cells, strict=True):
                for value in cell_values(cell):
                    if heading in REFERENCES:
                        builder.fact(heading, entity, "entity", builder.entity(value))
                    else:
                        stored = read_date(value.isoformat()) if isinstance(value, datetime) else value
                        builder.fact(heading, entity, _KINDS[type(value)], stored)
    for name, (parent, keys) in SUBCLASSES.items():
        builder.classes[name] = Class(parents=(parent,))
        for key in keys:
            builder.member(name, builder.entity(key))
    schema, store = builder.build(Schema(builder.classes, builder.properties | COMPUTED, DEFINITIONS))
    return KnowledgeBase(schema, LocalBackend(schema, store))
