"""FunQL names for what a knowledge base calls `Car-Makers`, `hasACValue` or `2020 count`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from scanner.text.english import words_of

_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "indices": "index"}
_IRREGULAR |= {"analyses": "analysis", "diagnoses": "diagnosis", "theses": "thesis", "quizzes": "quiz"}
_IRREGULAR |= {"criteria": "criterion", "shelves": "shelf", "wolves": "wolf", "knives": "knife"}
_UNCHANGED = re.compile(r"(ss|(?<!men)(?<!sk)us|(?<!tax)(?<!sk)is|ics|^news|^series|^species|^gas|^alias)$")
_DROPS_ES = re.compile(
    r"(ss|x|zz|sh|(?<!\ba)(?<!\bca)(?<!ni)ch|stat?us|^bus|campus|virus|bonus|alias|(her|potat|tomat|volcan)o)es$"
)
_ENDS_IN_IE = re.compile(r"^(mov|cook|calor|zomb|rook|self|smooth|brown|prair|p|t|l)ies$")


@lru_cache(maxsize=1 << 14)
def singular(noun: str) -> str:
    """The singular of a lower-case noun phrase: "heads of state" gives "head of state"."""
    head, of, rest = noun.partition(" of ")
    *before, last = head.split(" ")
    if last in _IRREGULAR:
        last = _IRREGULAR[last]
    elif last.endswith("ies") and not (_ENDS_IN_IE.search(last) or _UNCHANGED.search(last)):
        last = last[:-3] + "y"
    elif _DROPS_ES.search(last):
        last = last[:-2]
    elif len(last) > 2 and (not _UNCHANGED.search(last) or re.search("(top|clin|com|metr|mechan)ics$", last)):
        last = last.removesuffix("s")
    return " ".join([*before, last]) + of + rest


def funql_name(identifier: str) -> str:
    """The words of an identifier as one symbol. It never ends in `_1` or `_2`, which mark a direction."""
    name = words_of(unicodedata.normalize("NFC", identifier)).replace(" ", "_")
    name = re.sub(r"\W", "", re.sub(r"_+(?=\d+$)", "", name)) or "unnamed"
    return f"n{name}" if name[0].isdigit() else name


class Names:
    """Hands out names that clash neither with each other nor with the `reserved` operators.

    A class and a property may have the same name, as `capital(X)` and `capital_1(X)` do.
    """

    def __init__(self, reserved: Iterable[str]) -> None:
        self._reserved = frozenset(reserved)
        self._symbols: set[str] = set()
        self._properties: set[str] = set()

    def of_class(self, identifier: str) -> str:
        """A new name, whose constructor (the name and `id`) is new too."""
        base = funql_name(identifier)
        base = f"{base}_entity" if base in self._reserved else base
        name = next(n for n in _numbered(base) if self._symbols.isdisjoint((n, f"{n}id")))
        self._symbols |= {name, f"{name}id"}
        return name

    def of_property(self, identifier: str) -> str:
        """A new name. It may be an operator's, since `count_1` and `count_2` are not."""
        name = next(n for n in _numbered(funql_name(identifier)) if n not in self._properties)
        self._properties.add(name)
        return name

    def take(self, classes: Iterable[str] = (), properties: Iterable[str] = ()) -> None:
        """Keep clear of names that were given elsewhere."""
        self._symbols.update(symbol for name in classes for symbol in (name, f"{name}id"))
        self._properties.update(properties)


def _numbered(base: str) -> Iterable[str]:
    yield base
    yield from (f"{base}{number}" for number in range(2, 2**31))
