"""How tables become classes and properties.

A domain file states any part of a `Table`, and the rest is guessed. `Schema.tables` holds the outcome
with nothing left open, and is all that loading the rows, writing SQL and `scanner inspect` go by.
"""

from typing import Literal

from msgspec import Struct, field

Mark = Literal[".", ","]
Separator = Literal["", ",", ";", "|", "/", "+", "&", " "]
DateOrder = Literal["ymd", "dmy", "mdy", "excel", "unix", "unix_ms"]
"""The order of year, month and day; or days as spreadsheets count them; or (milli)seconds since 1970."""
COUNTS = {"excel": (25569, 86400, 0), "unix": (0, 1, 6), "unix_ms": (0, 0.001, 3)}
"""For dates that are numbers: that of 1970-01-01, the seconds in one, and the decimals of a second kept."""


class Storage(Struct, frozen=True, omit_defaults=True):
    """What was found in a column, most of it for SQL to undo. It is measured, never stated."""

    padding: str = ""
    """The white space found around values."""
    absent: tuple[str, ...] = ()
    """The texts found in place of a missing value."""
    marks: str = ""
    """The characters in numbers that SQL does not read: signs of currency, thousands marks."""
    shape: Literal["iso", "partial", "digits", "-", "/", ".", "other"] = "iso"
    """Dates are ISO 8601; that with parts left out; 20100328; or three numbers parted by this mark."""
    whole: bool = False
    """Whether it holds whole numbers only, so that "7" and "7.0" are one key."""
    form: Literal["text", "loose", "blob"] = "text"
    """Cells are "loose" if SQL would not compare them as Python does their text."""
    doubt: Literal["", "dates", "decimal"] = ""
    """The setting that must be stated before the column can be read."""
    respelled: tuple[tuple[str, str], ...] = ()
    """Texts that differ from a commoner one only in case, spacing or a last full stop, each with that one."""
    in_constants: bool = False
    """It is not the label, but a constant may name rows by it, as stored lessons and domain files do."""


class Column(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    property: str = ""
    kind: Literal["number", "date", "text", "boolean"] | None = None
    decimal: Mark | None = None
    dates: DateOrder | None = None
    missing: tuple[str, ...] = ()
    """Further texts that stand for no value."""
    separator: Separator | None = None
    """What parts the items of a cell that is a list; "" if cells are never lists."""
    fill: bool | None = None
    """Whether a blank stands for the value above it."""
    exact: bool = False
    """Whether cells stay as they are: no blank is filled, and no spelling merged or written out."""
    ignore: bool = False
    stored: Storage = Storage()


class Link(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A foreign key: `columns` hold values of the columns `on` (by default, the key) of the table `to`."""

    columns: tuple[str, ...]
    to: str
    on: tuple[str, ...] = ()
    property: str = ""


class Table(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table, or the facts of a Prolog predicate. What is None or empty is guessed."""

    role: Literal["class", "extension", "relation"] | None = None
    """A row is a thing; or the rest of the thing that its first link leads to; or one of many facts of it."""
    class_name: str = field(default="", name="class")
    within: str | None = None
    """A further class that has the rows of this table and of others like it; "" for none."""
    key: tuple[str, ...] | None = None
    """The columns that identify a row. With none, its number does."""
    label: tuple[str, ...] | None = None
    """The columns that, joined by spaces, name a row. With none, its key does."""
    aliases: tuple[str, ...] | None = None
    """Columns that each hold another name for the row."""
    links: tuple[Link, ...] | None = None
    column: dict[str, Column] = {}
    decimal: Mark | None = None
    dates: DateOrder | None = None
    ignore: bool = False
    header: int | None = None
    """The line of the file that names the columns."""
    columns: tuple[str, ...] = ()
    """The names of the columns, where the source has none."""
    facts: tuple[str, ...] = ()
    """Templates such as `loc(cityid(name, abbr), stateid(state))`, which take the place of all guessing."""


def home_of(tables: dict[str, Table], name: str) -> str:
    """The table whose rows are the things that the rows of `name` tell of."""
    table = tables[name]
    return table.links[0].to if table.role == "extension" and table.links else name


def id_prefix(table: Table) -> str:
    """What the key is appended to for an identifier. The slash keeps it from looking like an IRI."""
    return f"{table.class_name}/"


KEY_ESCAPES = {"%": "%25", "/": "%2F"}
"""Applied, in this order, to the parts of a key of several columns, which are then joined by slashes."""
