"""Cuts a Chinese question into the words of a knowledge base, numbers, and the wording of operators."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from scanner.grounding.names import Names
from scanner.text.chinese import NUMERALS, WORDING, read_number
from scanner.text.numbers import plain_number
from scanner.text.tokens import Token, name_key

UNKNOWN = "unknown"
_LONGEST = 16
"""The most tokens in anything but an entity's name."""
_OPERATORS = {
    name_key(word): (kind, english)
    for kind, meanings in WORDING.items()
    for english, words in meanings.items()
    for word in words.split()
}


class Segment(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Segmenter:
    def __init__(self, names: Names) -> None:
        self._names = names

    def segments(self, question: str, tokens: Sequence[Token]) -> list[Segment]:
        """The cut with the fewest unknown tokens, and then the fewest words."""
        best: list[tuple[int, int, list[Segment]] | None] = [(0, 0, []), *[None] * len(tokens)]
        for start, (unknown, count, earlier) in enumerate(filter(None, islice(best, len(tokens)))):
            for end, kind, english in self._starting(tokens, start):
                first, last = tokens[start].start, tokens[end - 1].end
                cost, rival = (unknown + (kind == UNKNOWN), count + 1), best[end]
                if rival is None or cost < rival[:2]:
                    text = question[first:last] if english is None else english
                    best[end] = (*cost, [*earlier, Segment(kind, text, first, last)])
        return best[-1][2] if best[-1] else []

    def _starting(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, str, str | None]]:
        """The end and kind of each word that starts here, and its English unless it stays as it is."""
        for end in range(start + 1, len(tokens) + 1):
            words = [token.text for token in tokens[start:end]]
            key = " ".join(words)
            if len(words) > _LONGEST and not self._names.begins(key):
                break
            if key in self._own:
                yield end, self._own[key], None
            elif key in _OPERATORS:
                yield end, *_OPERATORS[key]
            elif NUMERALS.issuperset(words[1:]) and (value := read_number(words)) is not None:
                yield end, "number", str(plain_number(value))
            elif self._names.referents(key) or key in self._values:
                yield end, "name", None
        yield start + 1, UNKNOWN, None

    @cached_property
    def _own(self) -> dict[str, str]:
        schema = self._names.kb.schema
        kinds: dict[str, str] = {}
        for entry in schema.properties.values():
            kinds |= dict.fromkeys(entry.units, "unit") | dict.fromkeys(entry.verbs, "verb")
            kinds |= dict.fromkeys((*entry.high, *entry.low), "adjective")
        for kind, section in (
            ("name", schema.definitions),
            ("noun", schema.classes),
            ("noun", schema.properties),
        ):
            kinds |= {noun: kind for name, other in section.items() for noun in other.nouns(name)}
        return {name_key(word): kind for word, kind in kinds.items()}

    @cached_property
    def _values(self) -> frozenset[str]:
        kb = self._names.kb
        texts = (
            name
            for name, entry in kb.schema.properties.items()
            if (entry.kind, entry.role) == ("text", "value")
        )
        return frozenset(
            name_key(value) for name in texts for value in kb.texts(name) if len(value) <= _LONGEST
        )
