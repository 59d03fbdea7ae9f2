"""Words that are made from one another."""

import re
from functools import lru_cache
from itertools import takewhile

_SUFFIX = re.compile(
    "(?<=...)(?:ability|ibility|ations?|ating|ated|ate|ions?|ments?|[ae]nc[ey]|[ae]nts?|[ai]ble|it(?:y|ies)|ness|ive|ous|ure|i?[eo]rs?|ists?|ing|i?e[ds]|al|[eys])$"
)
_DEMONYM = re.compile("(?<=...)(?:ian|ean|an|n|ese|ish|ic|i)s?$")
_PLACE_ENDINGS = ("", "a", "e", "y", "o", "ia", "ey", "on")


@lru_cache(maxsize=1 << 16)
def root(word: str) -> str:
    """What "directed", "director" and "direction" share."""
    return re.sub(r"(?<=..)([^aeiouls])\1$", r"\1", _SUFFIX.sub("", word, count=1))


def are_related(word: str, other: str) -> bool:
    shared = sum(takewhile(bool, map(str.__eq__, word, other)))
    if shared >= 6 and shared >= max(len(word), len(other)) - 4:
        return True
    return shared >= 3 and root(word) == root(other) and len(root(word)) >= 3 + (root(word) in (word, other))


def is_participle(word: str) -> bool:
    return len(word) > 4 and word.endswith(("ed", "ing")) and not word.endswith(("eed", "thing"))


def places_of(key: str) -> list[str]:
    """The names that an adjective such as "asian" or "italian" may come from."""
    bases = {_DEMONYM.sub("", key), re.sub("ns?$", "", key), re.sub("ans?$", "", key)} - {key}
    return [base + ending for base in sorted(bases) if len(base) > 3 for ending in _PLACE_ENDINGS]
