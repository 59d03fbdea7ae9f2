"""Cuts a request into words as tagged corpora do: at spaces, with punctuation apart."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

Extent = tuple[int, int]
"""Where something starts and ends in a text, in characters."""

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_CHUNK = re.compile(rf"[{_CJK}]|[^\s{_CJK}\u200b\ufeff]+")
_POSSESSIVE = ("'s", "’s", "'S", "’S")


def cut(text: str, knows: Callable[[str], bool] | None = None) -> list[Extent]:
    """The words of `text`. Each Chinese character is one.

    `knows` says which words a model was trained on, and so how its corpus was cut. A known word such as
    "a.m." stays whole. Punctuation that the corpus never had is left out.
    """
    extents: list[Extent] = []
    for match in _CHUNK.finditer(text):
        if match[0].isalnum():
            extents.append(match.span())
        else:
            extents += _parts(text, *match.span(), knows)
    return extents


def _parts(text: str, start: int, end: int, knows: Callable[[str], bool] | None) -> Iterator[Extent]:
    before: list[Extent] = []
    after: list[Extent] = []
    while end - start > 1 and not (knows and end - start < 100 and knows(text[start:end])):
        if _is_punctuation(text[end - 1]):
            after.append((end - 1, end))
            end -= 1
        elif end - start > 2 and text.endswith(_POSSESSIVE, start, end) and (not knows or knows("'s")):
            after.append((end - 2, end))
            end -= 2
        elif _is_punctuation(text[start]):
            before.append((start, start + 1))
            start += 1
        else:
            break
    for first, last in (*before, (start, end), *reversed(after)):
        if not knows or last - first > 1 or not _is_punctuation(text[first]) or knows(text[first]):
            yield first, last


def _is_punctuation(character: str) -> bool:
    """Signs such as "&" and "%" stand for words."""
    return unicodedata.category(character)[0] == "P" and character not in "&%#@"


def extents_of(words: Sequence[str], text: str) -> list[Extent]:
    """Where the words that were cut from `text` are in it."""
    extents, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        extents.append((start, end))
    return extents
