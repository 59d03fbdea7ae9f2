"""Thai is written with no spaces between words, so a run of its letters is cut into words that are known."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from scanner.text.tokens import Token, fold

_THAI = re.compile("[\u0e01-\u0e4e]{2}")
_CLUSTER = re.compile("[\u0e40-\u0e44]?.[\u0e30-\u0e3a\u0e45\u0e47-\u0e4e]*")
"""A consonant with the vowels and marks written round it. No word ends inside one."""
_MAX_CLUSTERS = 16


def segmented(text: str, tokens: Sequence[Token], is_word: Callable[[str], bool]) -> Iterator[Token]:
    """Each Thai token as the fewest words that spell it; whole, if none do."""
    for token in tokens:
        if not _THAI.search(token.text) or is_word(token.text):
            yield token
            continue
        edges = [token.start, *(match.end() for match in _CLUSTER.finditer(text, token.start, token.end))]
        cuts = {token.start: [token.start]}
        for at, start in enumerate(edges):
            for end in edges[at + 1 : at + 1 + _MAX_CLUSTERS] if start in cuts else ():
                shorter = end not in cuts or len(cuts[start]) + 1 < len(cuts[end])
                if shorter and is_word(fold(text[start:end])):
                    cuts[end] = [*cuts[start], end]
        for start, end in pairwise(cuts.get(token.end, [token.start, token.end])):
            yield Token(fold(text[start:end]), start, end)
