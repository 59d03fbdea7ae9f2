"""A slot's value as bounds on a number: "at least 4", "under $20", "between 10 and 20", ">= 4.5"."""

import re
from collections.abc import Callable

from scanner.slots.rules import Comparison
from scanner.text.numbers import CURRENCY_SIGNS, find_numbers
from scanner.text.tokens import tokenize
from scanner.text.wording import COMPARISONS

Bounds = tuple[tuple[str, float], ...]
"""Each is the name of a FunQL comparison, and a number."""

BEFORE = {phrase: name for name, phrases in COMPARISONS.items() for phrase in phrases}
BEFORE |= {"exactly": "equal", "=": "equal", "within": "at_most"}
AFTER = {
    f"{link} {word}": "at_least"
    for link in ("or", "and")
    for word in ("more", "above", "higher", "over", "up")
}
AFTER |= {
    f"{link} {word}": "at_most"
    for link in ("or", "and")
    for word in ("less", "fewer", "below", "lower", "under")
}
_PATTERNS = {f"{phrase} #": name for phrase, name in BEFORE.items()}
_PATTERNS |= {f"# {phrase}": name for phrase, name in AFTER.items()}
_RANGE = re.compile("between # and #|(from )?# to #")
_DASH = re.compile(rf"(?<=\d)(?:[-–]| [-–] )(?=[{CURRENCY_SIGNS}]?\d)")
_OWN_WORDS = {word for pattern in _PATTERNS for word in pattern.split()} | {"between", "from"}
_PLUS = re.compile(r"(?<=\d) ?\+(?!\d)")


def read_bounds(text: str, bare: Comparison, is_filler: Callable[[str], bool]) -> Bounds | None:
    """None unless every word is accounted for, since an unknown one may be a unit."""
    text = _DASH.sub(" to ", _PLUS.sub(" or more ", text))
    tokens = tokenize(text)
    numbers, words = find_numbers(text, tokens), [token.text for token in tokens]
    for number in reversed(numbers):
        words[number.start : number.end] = ["#"]
    pattern = " ".join(word for word in words if word in _OWN_WORDS or not is_filler(word))
    values = [float(number.value) for number in numbers]
    if _RANGE.fullmatch(pattern):
        return ("at_least", min(values)), ("at_most", max(values))
    comparison = bare if pattern == "#" else _PATTERNS.get(pattern)
    return ((comparison, values[0]),) if comparison else None
