"""SQLite expressions that read a user's cells as the table reader does. A missing value is NULL."""

import unicodedata
from collections.abc import Sequence

from scanner.errors import KBError
from scanner.export.sql_text import identifier, literal, rowid_name
from scanner.schema.tables import COUNTS, KEY_ESCAPES, Column, Table, id_prefix

ROW = "t"
"""The alias of the table that the cells are read from."""
_SIGNS = {"(": "-", "−": "-", "-": "-"}


def value(table: Table, name: str) -> str:
    """Text, a REAL, 1 or 0 for a truth value, or seconds since 1970."""
    column = table.column[name]
    if column.kind == "number":
        digits = _cell(name, column, as_text=bool(set(column.stored.absent) - {""}))
        sign = f" * iif({digits} LIKE '%-', -1, 1)" * ("-" in column.stored.marks)
        marks = column.stored.marks.replace("-", "").replace(" ", " \u00a0")
        for mark in sorted(marks, key=lambda mark: mark == column.decimal):
            plain = unicodedata.normalize("NFKC", mark)
            meant = "." if plain == (column.decimal or ".") else _SIGNS.get(plain, plain * plain.isdigit())
            digits = f"replace({digits}, {literal(mark)}, '{meant}')"
        return f"(CAST({digits} AS REAL){sign})" if sign else f"CAST({digits} AS REAL)"
    text = _cell(name, column)
    if column.kind == "boolean":
        return f"(lower(substr({text}, 1, 1)) IN ('t', 'y', '1'))"
    if column.kind == "date" and column.dates in COUNTS:
        start, seconds, places = COUNTS[column.dates]
        return f"round(({text} - {start}) * {seconds}, {places})"
    if column.kind == "date":
        return f"round((julianday({_iso(text, name, column)}) - 2440587.5) * 86400, 3)"
    return text


def items(cell: str, separator: str) -> str:
    """A table of the parts of a cell, by way of a JSON array."""
    return f"""json_each('[' || replace(json_quote({cell}), {literal(separator)}, '","') || ']')"""


def key(table: Table, name: str) -> str:
    """The text by which rows are matched and named."""
    column = table.column[name]
    return f"(CAST({value(table, name)} AS INTEGER) || '')" if column.stored.whole else _cell(name, column)


def entity(table: Table) -> str:
    """The identifier of a row's thing."""
    parts = _key_parts(table)
    for plain, escaped in KEY_ESCAPES.items() if len(parts) > 1 else ():
        parts = [f"replace({part}, '{plain}', '{escaped}')" for part in parts]
    return f"{literal(id_prefix(table))} || {_joined(parts, '/')}"


def label(table: Table) -> str:
    names = [key(table, column) for column in table.label or ()]
    if len(names) > 1:
        spaced = " || ".join(f"ifnull(' ' || {name}, '')" for name in names)
        names = [f"nullif(substr({spaced}, 2), '')"]
    fallback = _joined(_key_parts(table), " ")
    return f"coalesce({names[0]}, {fallback})" if names else fallback


def _key_parts(table: Table) -> list[str]:
    return [key(table, column) for column in table.key or ()] or [f"({ROW}.{rowid_name(table.column)} || '')"]


def _joined(parts: Sequence[str], mark: str) -> str:
    return f" || '{mark}' || ".join(parts)


def _cell(name: str, column: Column, as_text: bool = True) -> str:
    stored, cell = column.stored, f"{ROW}.{identifier(name)}"
    if stored.form == "blob":
        cell = f"hex({cell})"
    elif stored.form == "loose" and as_text:
        cell = f"({cell} || '')"  # Unlike a cast, this also sheds the column's collation.
    if stored.padding:
        cell = f"trim({cell}, {literal(stored.padding)})"
    if stored.respelled:
        cases = " ".join(f"WHEN {literal(odd)} THEN {literal(usual)}" for odd, usual in stored.respelled)
        cell = f"CASE {cell} {cases} ELSE {cell} END"
    if len(stored.absent) > 1:
        return f"CASE WHEN {cell} NOT IN ({', '.join(map(literal, stored.absent))}) THEN {cell} END"
    return f"nullif({cell}, {literal(stored.absent[0])})" if stored.absent else cell


def _iso(text: str, name: str, column: Column) -> str:
    shape = column.stored.shape
    if shape == "iso":
        return text
    if shape == "partial":
        day = f"substr({text} || '-01-01', 1, 10)"
        return f"CASE WHEN substr({text}, 11, 1) IN ('T', ' ') THEN {text} ELSE {day} END"
    if shape == "other":
        raise KBError(f"SQLite cannot read the dates in the column {name!r}: write them as 2010-03-28")
    if shape == "digits":
        return f"substr({text}, 1, 4) || '-' || substr({text}, 5, 2) || '-' || substr({text}, 7)"
    # A cast reads the digits that a text starts with, and printf casts.
    rest = f"substr({text}, instr({text}, '{shape}') + 1)"
    parts = dict(
        zip(column.dates or "ymd", (text, rest, f"substr({rest}, instr({rest}, '{shape}') + 1)"), strict=True)
    )
    return f"printf('%04d-%02d-%02d', {parts['y']}, {parts['m']}, {parts['d']})"
