"""Users' names and text as SQL. Nothing else in Scanner quotes for SQL."""

import re
from collections.abc import Iterable

_CONTROL = re.compile(r"([\x00-\x1f\x7f-\x9f\ud800-\udfff])")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Control characters are spelled out, since a NUL would end the statement."""
    parts = [
        f"char({ord(part)})" if number % 2 else "'" + part.replace("'", "''") + "'"
        for number, part in enumerate(_CONTROL.split(text))
        if part or not text
    ]
    return parts[0] if len(parts) == 1 else f"({' || '.join(parts)})"


def rowid_name(columns: Iterable[str]) -> str:
    """A name for a table's row number that none of its columns hides."""
    taken = {column.lower() for column in columns}
    return next((name for name in ("rowid", "oid") if name not in taken), "_rowid_")
