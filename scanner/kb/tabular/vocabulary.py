"""What the names of tables and columns say, by the habits of people who make databases."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest

from scanner.schema.naming import singular
from scanner.text.english import MONTHS, words_of

Words = tuple[str, ...]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


KEYS = _set("id code key no nr num number ref fk pk uid uuid guid sku")
"""What ends the name of an identifier."""
NAMES = _set("name title label")
FIRST_NAMES = _set("firstname forename givenname first")
LAST_NAMES = _set("lastname surname familyname last")
ALIASES = _set("name nickname alias abbreviation abbr abbrev acronym")
NOT_NAMES = _set(
    "email mail url uri link phone fax address password hash comment note notes path image photo"
)
NOT_NAMES |= _set("type kind category class status result sex gender color colour")
DESCRIPTIONS = _set("description subject summary memo")
PARTIES = _set(
    "customer client patient guest buyer donor tenant member student employee vendor rep salesperson"
)
"""Columns of a log that say whom a row concerns."""
JOINERS = _set("in of to has have by for with and x link links map mapping rel xref junction bridge")
"""What the name of a link table has beside the names of its two ends."""
FILLERS = _set("data list names table tbl tb info information details detail master dim fact export ref")
"""What a table's name may have beside the name of its things."""
ANCESTORS = _set("parent manager mgr supervisor boss reports mentor superior predecessor successor")
ANCESTORS |= _set("mother father spouse prerequisite previous next")
"""Columns that lead to another row of the same table."""
AGENTS = ANCESTORS - {"previous", "next", "prerequisite"}
AGENTS |= _set("by rep representative owner author assignee sender recipient receiver buyer seller head lead")
AGENTS |= _set("leader advisor adviser creator follower followee friend captain chair director agent")
"""Columns that lead to a person."""
STAFF = _set("employee emp staff user person member account faculty")
ROLES = _set("home away winner loser source target origin destination from to start end src dst")
"""Columns that lead somewhere, and come in pairs."""
_COUNTS = _set("num number count total n qty quantity amount avg max min")
_CODES = _set("zip zipcode postcode postal phone telephone tel fax isbn issn ssn ean upc iban barcode")
_DATES = _set("at on timestamp datetime dob birthday birthdate born created updated modified published")
_DATES |= _set("released hired joined opened founded")
_FLAGS = _set("is if has can was flag yn active enabled deleted discontinued")
_GLUED = (
    KEYS - {"no"} | NAMES | _set("date time first last full type price unit order birth year hire start end")
)
_UNITS = _set("kg g mg km m cm mm mi ft lb lbs usd eur gbp kw kwh mph kmh ms sec mb gb km2 m2 pct")
_PARTS = _set("north south east west central").union(MONTHS)
_NUMBERED = _set("q h fy w wk week day month quarter year sheet") | {""}
"""What tells one part of a table from another: alone, and before a number."""
_LONGEST_WORD = 20
_ABBREVIATIONS = {"acct": "account", "addr": "address", "amt": "amount", "avg": "average", "cnt": "count"}
_ABBREVIATIONS |= {"cust": "customer", "dept": "department", "desc": "description", "dest": "destination"}
_ABBREVIATIONS |= {"dob": "date of birth", "emp": "employee", "lat": "latitude", "lng": "longitude"}
_ABBREVIATIONS |= {"loc": "location", "lon": "longitude", "mgr": "manager", "no": "number", "num": "number"}
_ABBREVIATIONS |= {"pct": "percent", "pop": "population", "qty": "quantity", "sal": "salary", "yr": "year"}
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]{1,12})[)\]]$")


class Splitter:
    """Cuts names into words, even where they are run together from words that the tables use."""

    def __init__(self, tables: Iterable[str], columns: Iterable[str]) -> None:
        self.things = {form for word in words_of(" ".join(tables)).split() for form in (word, singular(word))}
        self.known = self.things | set(words_of(" ".join(columns)).split()) | _GLUED

    def __call__(self, identifier: str) -> Words:
        """The words of a name, less a unit in brackets."""
        words = words_of(_BRACKETS.sub("", identifier) or identifier)
        if initial := re.fullmatch("([a-z]) ?name", words):
            words = {"f": "first name", "m": "middle name", "l": "last name"}.get(initial[1], "name")
        return tuple(part for word in words.split() for part in self._parts(word)) or ("unnamed",)

    def _parts(self, word: str) -> Words:
        for cut in range(min(len(word) - 2, _LONGEST_WORD), 2, -1):
            start, end = word[:cut], word[cut:]
            is_key = end in ("id", "no") and word not in self.things
            if (is_key and any(start == thing or abbreviates(start, thing) for thing in self.things)) or (
                start in self.known and end in self.known and (len(end) > 2 or end == "id")
            ):
                return start, end
        return (word,)


def spelled_out(words: Words) -> Words:
    return tuple(" ".join(_ABBREVIATIONS.get(word, word) for word in words).split())


def unit_of(identifier: str, words: Words) -> str:
    """The "kg" of "Weight (kg)" or "weight_kg"."""
    if match := _BRACKETS.search(identifier):
        return match[1].strip()
    return words[-1] if len(words) > 1 and words[-1] in _UNITS else ""


def topic_of(words: Words) -> Words:
    """A table's name less what tells the time or area that it covers: "jan", "2024", "week 3", "north"."""
    return tuple(
        word
        for word, following in zip_longest(words, words[1:], fillvalue="")
        for letters in [word.rstrip("0123456789")]
        if letters not in _PARTS and not (letters in _NUMBERED and (letters != word or following.isdigit()))
    )


def things_of(table: Words) -> Words:
    """What each row of a table is: ("cars", "data") gives ("car",). Empty if the name does not say."""
    words = [word for word in table if word not in FILLERS]
    return tuple(singular(" ".join(words)).split())


@lru_cache(maxsize=1 << 14)
def stem_of(column: Words) -> Words:
    """A column's name without what marks it as a reference: ("ship", "country", "code") loses the last."""
    words = [word for word in column if not word.isdigit()]
    words = [re.sub(r"(?<=[a-z]{2})\d$", "", word) for word in words]
    while words and words[-1] in KEYS | {"name"}:
        words.pop()
    return tuple(words[1:] if words and words[0] in ("id", "fk") else words)


@lru_cache(maxsize=1 << 14)
def is_key(column: Words) -> bool:
    words = [word.rstrip("0123456789") for word in column if not word.isdigit()]
    return bool(words) and (words[-1] in KEYS or words[0] in ("id", "fk")) and "of" not in words


def is_count(column: Words) -> bool:
    return not _COUNTS.isdisjoint(column[:-1]) or column[-1] in _COUNTS - KEYS


def is_code(column: Words) -> bool:
    """Whether digits in this column are no quantity, even with no zero in front."""
    stem = stem_of(column)
    return bool(stem) and stem[-1] in _CODES and column[-1] != "id" and not is_count(column)


def may_be_code(column: Words) -> bool:
    return is_key(column) or is_code(column) or column[-1] in NAMES | {"model", "version", "room", "size"}


def is_date(column: Words) -> bool:
    """Whether numbers in this column may be dates, counted in days or seconds."""
    return "date" in column or column[-1] in _DATES


def is_flag(column: Words) -> bool:
    return column[0] in _FLAGS or column[-1] in _FLAGS


def abbreviates(short: str, word: str) -> bool:
    """Whether `short` is the start of `word`, or its first letter and later consonants: "dept"."""
    if not 3 <= len(short) < len(word) or short[0] != word[0]:
        return False
    letters = iter(word)
    return word.startswith(short) or (all(c in letters for c in short) and not set(short[2:]) & set("aeiou"))


@lru_cache(maxsize=1 << 14)
def names_things(stem: Words, things: Words) -> int:
    """How surely a column's stem names a table's things: 3 exactly, 2 at its end, 1 loosely, or 0."""
    if not stem or not things:
        return 0
    if "".join(stem) == "".join(things) or singular(" ".join(stem)) == " ".join(things):
        return 3
    if tuple(stem[-len(things) :]) == things or tuple(stem) == things[-len(stem) :]:
        return 2
    return int(
        abbreviates(stem[-1], things[-1]) or abbreviates(things[-1], stem[-1]) or stem[0] == things[-1]
    )
