"""Classes and properties as named steps of a SQL query over the tables that they were read from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from scanner.errors import KBError
from scanner.export import sql_cells
from scanner.export.sql_cells import ROW
from scanner.export.sql_text import identifier
from scanner.schema.schema import Schema
from scanner.schema.tables import Link, home_of, id_prefix

Homes = frozenset[str]
"""The tables whose rows the entities in a column may be. Only those are searched for labels."""


class Pairs(NamedTuple):
    """A step with the columns "subject" and "object"."""

    name: str
    subjects: Homes
    objects: Homes


class Steps:
    """The WITH clause of a query. Asked twice for the same step, it gives the same name."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.tables = {name: table for name, table in schema.tables.items() if not table.ignore}
        from_rdf = any(entry.rdf for entry in schema.classes.values())
        if from_rdf or not self.tables or not all(table.role for table in self.tables.values()):
            raise KBError(
                "SQL needs a knowledge base that is all tables: CSV, xlsx or SQLite; try --to sparql"
            )
        self._names: dict[str, str] = {}
        self._taken = set(map(str.lower, schema.tables))
        self._numbers = count(1)

    def clause(self) -> str:
        return "WITH\n" + ",\n".join(f"  {name}{step}" for step, name in self._names.items())

    def add(self, columns: Iterable[str], select: str, stored: bool = False) -> str:
        """A step that is `stored` is worked out once, and SQLite indexes it for joins."""
        step = f"({', '.join(map(identifier, columns))}) AS {'MATERIALIZED ' * stored}({select})"
        if step not in self._names:
            self._names[step] = next(n for n in (f"s{i}" for i in self._numbers) if n not in self._taken)
        return self._names[step]

    def homes(self, identifiers: Sequence[object]) -> Homes:
        starts = {name: id_prefix(table) for name, table in self.tables.items() if table.role == "class"}
        return frozenset(
            n for n, start in starts.items() if any(str(i).startswith(start) for i in identifiers)
        )

    def members(self, classes: Sequence[str]) -> tuple[str, Homes]:
        """A step with the column "thing". The rows of an ignored class are mere things."""
        selects, homes = [], set()
        for name, table in self.tables.items():
            own = table.class_name if table.class_name in self.schema.classes else "thing"
            adds = (
                table.role == "class"
                or table.class_name != self.tables[home_of(self.tables, name)].class_name
            )
            if table.class_name and (own in classes or table.within in classes) and adds:
                selects.append("SELECT {} FROM {}".format(*self._rows(name)))
                homes.add(home_of(self.tables, name))
        return self._union(["thing"], selects), frozenset(homes)

    def labels(self, homes: Homes | None = None) -> Pairs:
        names = [n for n, t in self.tables.items() if t.role == "class" and (homes is None or n in homes)]
        selects = [
            "SELECT {0}, {2} FROM {1}".format(*self._rows(name), sql_cells.label(self.tables[name]))
            for name in names
        ]
        return Pairs(self._union(["subject", "object"], selects), frozenset(names), frozenset())

    def facts(self, symbol: str) -> Pairs:
        found = list(self._selects(symbol))
        name = self._union(["subject", "object"], [select for select, _, _ in found])
        return Pairs(name, frozenset(s for _, s, _ in found), frozenset(o for _, _, o in found if o))

    def _selects(self, symbol: str) -> Iterator[tuple[str, str, str]]:
        for name, table in self.tables.items():
            links = table.links or ()
            home = home_of(self.tables, links[0].to if table.role == "relation" else name)
            distinct = "DISTINCT " * (table.role != "class")
            for column in (column for column, entry in table.column.items() if entry.property == symbol):
                (subject, rows), cell = self._rows(name), sql_cells.value(table, column)
                present = f" WHERE {cell} IS NOT NULL" * bool(table.column[column].stored.absent)
                if separator := table.column[column].separator:
                    rows, cell = f"{rows}, {sql_cells.items(cell, separator)} AS item", "trim(item.value)"
                    distinct, present = "DISTINCT ", f" WHERE {cell} != ''"
                yield f"SELECT {distinct}{subject}, {cell} FROM {rows}{present}", home, ""
            for link in (link for link in links if link.property == symbol):
                subject, rows = self._rows(name)
                select = f"SELECT {distinct}{subject}, o.thing FROM {rows} {self._join(name, link, 'o')}"
                yield select, home, home_of(self.tables, link.to)

    def _rows(self, name: str) -> tuple[str, str]:
        """The thing that each row of a table tells of, and the FROM clause under which that can be read."""
        table, source = self.tables[name], f"{identifier(name)} AS {ROW}"
        if table.role == "class" or not table.links:
            return sql_cells.entity(table), source
        return "s.thing", f"{source} {self._join(name, table.links[0], 's')}"

    def _join(self, name: str, link: Link, alias: str) -> str:
        thing, rows = self._rows(link.to)
        keys = {f"key{n}": sql_cells.key(self.tables[link.to], column) for n, column in enumerate(link.on, 1)}
        target = self.add(["thing", *keys], f"SELECT {thing}, {', '.join(keys.values())} FROM {rows}", True)
        ours = (sql_cells.key(self.tables[name], column) for column in link.columns)
        matched = " AND ".join(f"{alias}.{key} = {cell}" for key, cell in zip(keys, ours, strict=True))
        return f"CROSS JOIN {target} AS {alias} ON {matched}"

    def _union(self, columns: list[str], selects: Sequence[str]) -> str:
        nothing = f"SELECT {', '.join(['NULL'] * len(columns))} WHERE 0"
        return self.add(columns, "\n    UNION ".join(selects) or nothing, stored=True)
