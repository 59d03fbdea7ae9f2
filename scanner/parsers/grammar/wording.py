"""The wording of operators, read from the tables in `scanner/data/languages`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from scanner.errors import DataError
from scanner.files import read_toml
from scanner.schema.naming import singular
from scanner.text.english import comparative, stem, superlative
from scanner.text.tokens import name_key

LANGUAGES = Path(__file__).parents[2] / "data" / "languages"
MAX_PHRASE = 8
"""The most tokens in a phrase of a table or a lexicon."""


class _Dimension(Struct, forbid_unknown_fields=True):
    nouns: str
    sizes: dict[str, float]


class _Table(Struct, forbid_unknown_fields=True):
    cues: dict[str, str] = {}
    operators: dict[str, str] = {}
    numbers: dict[str, float] = {}
    repeats: dict[str, float] = {}
    weekdays: dict[str, list[str]] = {}
    lists: dict[str, str] = {}
    adjectives: dict[str, str] = {}
    degrees: dict[str, str] = {}
    units: dict[str, _Dimension] = {}
    synonyms: list[str] = []
    names: list[str] = []
    hints: dict[str, str] = {}
    deeds: dict[str, str] = {}
    rows: dict[str, str] = {}
    opposites: dict[str, str] = {}


class Adjective(NamedTuple):
    degree: int
    """0 for "old", 1 for "older", 2 for "oldest"."""
    high: bool
    """Whether it is the upper end of its scale: "heavy", and not "light"."""
    nouns: tuple[str, ...]
    base: str


class Unit(NamedTuple):
    dimension: str
    size: float
    nouns: tuple[str, ...]


@lru_cache(maxsize=1 << 16)
def lemma(key: str) -> str:
    """What the inflections of a word, or of each word of a phrase, share."""
    return " ".join(stem(singular(word)) for word in key.split(" "))


def degrees_of(adjective: str) -> Iterator[tuple[int, str]]:
    """An adjective and its one-word comparative and superlative. Rules make those with "more" and "most"."""
    forms = (adjective, comparative(adjective), superlative(adjective))
    return ((degree, form) for degree, form in enumerate(forms) if not form.endswith(f" {adjective}"))


class Wording:
    """Operators, cues and adjectives are filed under their tokens; nouns, verbs and units under lemmas."""

    def __init__(self, tables: Iterable[_Table]) -> None:
        self.cues: dict[str, list[str]] = {}
        self.operators: dict[str, list[str]] = {}
        self.numbers: dict[str, float] = {}
        self.repeats: dict[str, float] = {}
        self.weekdays: dict[str, list[str]] = {}
        self.lists: dict[str, set[str]] = defaultdict(set)
        self.adjectives: dict[str, list[Adjective]] = {}
        self.units: dict[str, Unit] = {}
        self.synonyms: dict[str, list[str]] = {}
        self.hints: dict[str, list[str]] = {}
        self.deeds: dict[str, list[str]] = {}
        self.names: dict[str, list[str]] = {}
        self.opposites: dict[str, list[str]] = {}
        self.rows: list[tuple[list[str], set[str]]] = []
        for table in tables:
            self._add_operators(table)
            self._add_adjectives(table)
            self._add_nouns(table)

    def _add_operators(self, table: _Table) -> None:
        for index, section in ((self.cues, table.cues), (self.operators, table.operators)):
            for name, phrases in section.items():
                for key in _keys(phrases):
                    index.setdefault(key, []).append(name)
        self.numbers |= {name_key(phrase): value for phrase, value in table.numbers.items()}
        self.repeats |= {name_key(phrase): value for phrase, value in table.repeats.items()}
        self.weekdays |= {key: days for phrases, days in table.weekdays.items() for key in _keys(phrases)}
        for name, phrases in table.lists.items():
            self.lists[name].update(_lemmas(phrases))

    def _add_adjectives(self, table: _Table) -> None:
        for scale, measured in table.adjectives.items():
            nouns = tuple(noun.strip() for noun in measured.split(","))
            for high, side in zip((True, False), scale.split("|"), strict=False):
                for word in _keys(side):
                    irregular = enumerate(_keys(table.degrees.get(word, "")))
                    forms = [*degrees_of(word), *((min(at + 1, 2), form) for at, form in irregular)]
                    for degree, form in dict.fromkeys(forms):
                        self.adjectives.setdefault(form, []).append(Adjective(degree, high, nouns, word))

    def _add_nouns(self, table: _Table) -> None:
        for name, dimension in table.units.items():
            nouns = tuple(_keys(dimension.nouns))
            for phrases, size in dimension.sizes.items():
                self.units |= dict.fromkeys(_lemmas(phrases), Unit(name, size, nouns))
        for index, groups in (
            (self.synonyms, map(_lemmas, table.synonyms)),
            (self.names, map(_keys, table.names)),
        ):
            for group in groups:
                for member in group:
                    index.setdefault(member, []).extend(other for other in group if other != member)
        for word, other in table.opposites.items():
            self.opposites |= {word: [other], other: [word]}
        for index, section in ((self.hints, table.hints), (self.deeds, table.deeds)):
            for phrases, nouns_meant in section.items():
                for key in _lemmas(phrases):
                    index.setdefault(key, []).extend(_lemmas(nouns_meant))
        self.rows += [(_keys(nouns), set(_lemmas(signs))) for nouns, signs in table.rows.items()]
        self.lists["verbs"].update(key for phrases in table.deeds for key in _lemmas(phrases))


@cache
def wording() -> Wording:
    return Wording(read_toml(path, _Table, DataError) for path in sorted(LANGUAGES.glob("*.toml")))


def _keys(phrases: str) -> list[str]:
    return list(filter(None, map(name_key, phrases.split(","))))


def _lemmas(phrases: str) -> list[str]:
    return list(map(lemma, _keys(phrases)))
