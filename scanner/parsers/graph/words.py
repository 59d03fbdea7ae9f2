"""A text as words, and each word as features. Punctuation is kept, since graphs may be anchored in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from scanner.errors import LimitError
from scanner.graphs.graph import Span

MAX_WORDS = 300
MAX_CHARACTERS = 10_000
_LETTER = r"(?:[^\W_\u3040-\u30ff\u3400-\u9fff]|[\u0300-\u036f\u0900-\u0dff])"
_WORD = rf"(?i:n['’]t\b|['’](?:s|m|d|ll|re|ve)\b|\d+(?:[.,]\d+)+|(?:(?!n['’]t\b){_LETTER})+)"
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MAX_RANK = 5


class Sentence(NamedTuple):
    text: str
    spans: list[Span]
    words: list[str]

    def span(self, first: int, last: int) -> Span:
        """The characters from one word to another, counting words from 1."""
        return self.spans[first - 1][0], self.spans[last - 1][1]

    def source(self, first: int, last: int) -> str:
        """The text that a node copies: its anchor's if it has a last word, or else its own word."""
        return self.text[slice(*self.span(first, last or first))] if first else ""


def cut(text: str, pattern: str = "") -> Sentence:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a text may have at most {MAX_CHARACTERS:,} characters")
    found = [match for match in re.finditer(rf"{pattern or _WORD}|\S", text) if match[0]]
    if len(found) > MAX_WORDS:
        raise LimitError(f"a text may have at most {MAX_WORDS} words and punctuation marks")
    return Sentence(text, [match.span() for match in found], [match[0] for match in found])


def features(sentence: Sentence, pairs: bool) -> list[Sequence[str]]:
    """The same number of names for each word, and for the places before and after the words."""
    words = [normalize("NFC", word) for word in sentence.words]
    lowered = [word.lower().replace("’", "'") for word in words]
    numbers = {word: float(word) for word in lowered if _NUMBER.fullmatch(word)}
    ranked = sorted(set(numbers.values()), reverse=True)
    shapes = [_shape(word) for word in words]
    plain = [shape if "0" in shape else word for word, shape in zip(lowered, shapes, strict=True)]
    rows: list[Sequence[str]] = []
    for word, shape, own, following, (_, end) in zip(
        lowered, shapes, plain, [*plain[1:], ""], sentence.spans, strict=True
    ):
        # How a number ranks among the text's numbers says more than its last digits do.
        detail = f"rank {min(ranked.index(numbers[word]), _MAX_RANK)}" if word in numbers else word[-3:]
        spaced = sentence.text[end : end + 1].isspace()
        rows.append([f"w {word}", f"s {shape} {spaced}", f"e {detail}", f"p {own} {following}"][: 3 + pairs])
    return [["start"] * (3 + pairs), *rows, ["end"] * (3 + pairs)]


def _shape(word: str) -> str:
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word[:20])
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))
