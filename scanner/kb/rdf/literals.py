"""What kind of value a predicate's literals hold.

Text is read as a number, date or truth value only through `REWRITES`, which SPARQL can apply too.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scanner.errors import KBError
from scanner.kb.readers.values import PLACEHOLDERS, AmbiguousError, Spelling, guess_spelling, read_values
from scanner.kb.store import Cells
from scanner.schema.rdf import CANONICAL, REWRITES, XSD, rewritten
from scanner.schema.schema import Kind
from scanner.text.numbers import read_date

MAJORITY = 0.8
"""The share of a predicate's text that must be of one kind for the rest to count as strays."""

_INTEGERS = "integer int long short byte nonNegativeInteger positiveInteger negativeInteger"
_INTEGERS += " nonPositiveInteger unsignedLong unsignedInt unsignedShort unsignedByte"
_CASTABLE = {f"{XSD}{name}" for name in [*_INTEGERS.split(), "decimal", "double", "boolean"]}
_DATATYPES: dict[Kind, set[str]] = {
    "date": {f"{XSD}{name}" for name in ("date", "dateTime", "dateTimeStamp", "gYearMonth")},
    "number": _CASTABLE - {f"{XSD}boolean"} | {f"{XSD}float", f"{XSD}gYear"},
    "boolean": {f"{XSD}boolean"},
}
ISO_DATE = (
    "slashes",
    "short_month",
    "short_day",
    "zone_of_day",
    "year",
    "month",
    "day",
    "space",
    "minute",
    "utc",
)
_USUAL = {"number": ("padding",), "boolean": ("padding", "yes", "no"), "date": ("padding", *ISO_DATE)}
_SHAPE = str.maketrans("23456789", "1" * 8)
_SAMPLE = 300


class Reading(NamedTuple):
    kind: Kind
    values: Cells = np.empty(0)
    """For each literal, unless they are text; NaN where it is not of the kind."""
    rewrites: tuple[str, ...] | None = None
    unit: str = ""
    note: str = ""


def read_literals(
    texts: Sequence[str], datatypes: set[str], kind: Kind | None, rewrites: Sequence[str] | None
) -> Reading:
    """`texts` are distinct literals. `kind` and `rewrites` are what a domain file states, if anything."""
    if unknown := set(rewrites or ()) - REWRITES.keys():
        raise KBError(f"there is no rewrite {min(unknown)!r}: choose from {', '.join(REWRITES)}")
    if kind == "text":
        return Reading("text")
    declared: Kind | None = next((each for each, iris in _DATATYPES.items() if iris & datatypes), None)
    declared = kind or declared
    if declared and datatypes <= _DATATYPES[declared] & _CASTABLE:
        reading = _read(texts, declared, () if declared == "number" else _USUAL[declared])
        if not np.isnan(reading.values).any():
            return reading._replace(rewrites=None)
    if declared and (rewrites or datatypes <= _DATATYPES[declared]):
        return _read(texts, declared, ("padding", *(rewrites or ()), *_USUAL[declared]))

    stripped = [text.strip() for text in texts]
    try:
        spelling = guess_spelling(stripped)
    except AmbiguousError as problem:
        advice = (
            'to compare it as a date, give it rewrites = ["day_first"] or ["month_first"] in a domain file'
        )
        return Reading("text", note=f"is kept as text, because {problem}: {advice}")
    if spelling.kind != "text" and declared in (None, spelling.kind):
        return _spelled(texts, stripped, spelling)
    if declared:
        return _read(texts, declared, _USUAL[declared])
    sample = [text for text in stripped[:: len(texts) // _SAMPLE + 1] if text not in PLACEHOLDERS]
    for guess in _DATATYPES:
        fits = np.isfinite(_read(sample, guess, _USUAL[guess]).values)
        fitting = [text for text, fit in zip(sample, fits, strict=True) if fit]
        if len(fitting) >= MAJORITY * len(sample) and guess_spelling(fitting, dates="ymd").kind == guess:
            return _read(texts, guess, _USUAL[guess])
    return Reading("text")


def _spelled(texts: Sequence[str], stripped: Sequence[str], spelling: Spelling) -> Reading:
    """The first rewrites that give the values which this spelling has in a table."""
    expected = read_values(stripped, spelling)
    special = {
        "number": ("decimal_point",) if spelling.decimal == "." else ("point_groups", "decimal_comma"),
        "date": ("month_first" if spelling.dates == "mdy" else "day_first",),
    }
    for extra in ((), special.get(spelling.kind, ())):
        reading = _read(texts, spelling.kind, ("padding", *extra, *_USUAL[spelling.kind][1:]))
        if np.array_equal(reading.values, expected, equal_nan=True):
            return reading._replace(unit=spelling.unit)
    return Reading(
        "text", note=f"is kept as text, because SPARQL cannot read its spelling of a {spelling.kind}"
    )


def _read(texts: Sequence[str], kind: Kind, rewrites: Sequence[str]) -> Reading:
    # The many values of a predicate have few shapes, which show quickly what rewrites they need.
    shapes = set("\0".join(texts).translate(_SHAPE).split("\0"))
    canonical, used = rewritten(texts, rewritten(shapes, dict.fromkeys(rewrites))[1])
    fits = re.compile(CANONICAL[kind]).fullmatch
    value = {"number": float, "date": _seconds, "boolean": "true".__eq__}[kind]
    values = np.array([value(text) if fits(text) else np.nan for text in canonical], np.float64)
    return Reading(kind, np.where(np.isfinite(values), values, np.nan), used)


def _seconds(text: str) -> float:
    seconds = read_date(text)
    return np.nan if seconds is None else seconds
