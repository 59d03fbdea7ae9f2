"""More words for a schema's classes and properties, from the English tables that the grammar parser reads.

A word is given only to an entry that has it alone, and never if the schema or an operator uses it.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import DataError
from scanner.files import read_toml
from scanner.parsers.grammar.wording import LANGUAGES, lemma, wording
from scanner.schema.schema import Entry, Property, Schema
from scanner.text.english import plural
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS, OPERATOR_WORDS

_VAGUE = ("high", "low", "great", "good", "bad", "type", "kind", "sort")


class _Thesaurus(Struct):
    synonyms: list[str]
    hints: dict[str, str]


def with_more_words(schema: Schema) -> Schema:
    taken, claims = _taken(schema), defaultdict[str, set[str]](set)
    for name, entry in (*schema.classes.items(), *schema.properties.items()):
        for _, word in _offers(entry.nouns(name)):
            claims[word].add(min(entry.nouns(name), key=len))

    def more(name: str, entry: Entry, wanted: str) -> tuple[str, ...]:
        offered = dict.fromkeys(word for kind, word in _offers(entry.nouns(name)) if kind == wanted)
        return tuple(word for word in offered if len(claims[word]) == 1 and lemma(word) not in taken)

    def reworded(name: str, entry: Property) -> Property:
        nouns = (*entry.nouns(name), *more(name, entry, "noun"))
        if entry.kind != "number":
            # The tables do not say which way a verb goes. A category's value can only be its object.
            verbs = more(name, entry, "verb") if entry.categorical else ()
            return replace(entry, words=nouns, verbs=(*entry.verbs, *verbs))
        counted = tuple(noun for noun in nouns if plural(noun) == noun)
        return replace(
            entry,
            words=(nouns[0], *(noun for noun in nouns[1:] if noun not in counted)),
            units=(*entry.units, *counted),
            high=(*entry.high, *more(name, entry, "high")),
            low=(*entry.low, *more(name, entry, "low")),
        )

    return replace(
        schema,
        classes={n: replace(e, words=(*e.nouns(n), *more(n, e, "noun"))) for n, e in schema.classes.items()},
        properties={name: reworded(name, entry) for name, entry in schema.properties.items()},
    )


def _taken(schema: Schema) -> set[str]:
    """The lemmas that mean something already, alone or in a phrase."""
    entries = [*schema.classes.items(), *schema.properties.items(), *schema.definitions.items()]
    phrases = [noun for name, entry in entries for noun in entry.nouns(name)]
    phrases += [word for e in schema.properties.values() for word in (*e.verbs, *e.high, *e.low, *e.units)]
    keys = map(name_key, [*phrases, *FUNCTION_WORDS, *OPERATOR_WORDS, *_VAGUE])
    return {lemma(part) for key in keys for part in (key, *key.split())}


@lru_cache(maxsize=1 << 14)
def _offers(nouns: tuple[str, ...]) -> list[tuple[str, str]]:
    """The words for something that has these nouns, each after its kind: noun, verb, high or low."""
    tables, thesaurus, own = wording(), _thesaurus(), {lemma(name_key(noun)) for noun in nouns}

    def fits(others: Iterable[str]) -> bool:
        return not own.isdisjoint(map(lemma, others))

    # A noun's first line has its usual sense.
    offers = [("noun", word) for word in next(filter(fits, map(_listed, thesaurus.synonyms)), ())]
    for words, meant in thesaurus.hints.items():
        if fits(_listed(meant)):
            offers += [("verb", word) for word in _listed(words) if lemma(word) in tables.lists["verbs"]]
    for word, senses in tables.adjectives.items():
        offers += [
            ("high" if s.high else "low", word) for s in senses if word == s.base and fits(s.nouns[:2])
        ]
    return offers


@cache
def _listed(phrases: str) -> tuple[str, ...]:
    return tuple(map(name_key, phrases.split(",")))


@cache
def _thesaurus() -> _Thesaurus:
    """As it is spelled, where `wording` has only lemmas."""
    return read_toml(LANGUAGES / "en-thesaurus.toml", _Thesaurus, DataError)
